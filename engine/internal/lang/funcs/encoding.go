package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

var errNotBase64 = errors.New("the text is not padded, standard Base64")

func base64Encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func base64Decode(s string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", errNotBase64
	}
	if !utf8.Valid(data) {
		return "", errors.New("the decoded bytes are not UTF-8")
	}
	return string(data), nil
}

func base64Gzip(s string) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(s))
	// Flushing adds an empty block, which Terraform's result has too.
	if err := errors.Join(err, w.Flush(), w.Close()); err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes()), nil
}

func namedEncoding(name string) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, function.NewArgErrorf(1, "must be the IANA name of a supported encoding, such as UTF-16LE")
	}
	return found, nil
}

func textEncodeBase64(s, name string) (string, error) {
	target, err := namedEncoding(name)
	if err != nil {
		return "", err
	}
	data, err := target.NewEncoder().Bytes([]byte(s))
	if err != nil {
		return "", function.NewArgErrorf(0, "holds a character that the encoding lacks")
	}
	return base64.StdEncoding.EncodeToString(data), nil
}

func textDecodeBase64(s, name string) (string, error) {
	source, err := namedEncoding(name)
	if err != nil {
		return "", err
	}
	data, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", function.NewArgError(0, errNotBase64)
	}
	// Decoders put U+FFFD in place of what they cannot read.
	decoded, err := source.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return "", function.NewArgErrorf(0, "holds bytes that mean nothing in the encoding")
	}
	return string(decoded), nil
}

func base64Gunzip(s string) (string, error) {
	packed, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", errNotBase64
	}
	var data []byte
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, limits.StringBytes+1))
	}
	if err != nil {
		return "", fmt.Errorf("cannot unpack the data: %w", err)
	}
	return string(data), nil
}

func urlDecode(s string) (string, error) {
	decoded, err := url.QueryUnescape(s)
	if err != nil {
		return "", errors.New("every % must be followed by two hexadecimal digits")
	}
	return decoded, nil
}

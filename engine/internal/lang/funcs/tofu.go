package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/limits"
)

// The functions here are those that only OpenTofu has.

func base64Gunzip(s string) (string, error) {
	packed, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", errNotBase64
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", fmt.Errorf("cannot unpack the data: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(r, limits.StringBytes+1))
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

func cidrContains(args []cty.Value) (cty.Value, error) {
	outer, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	first, ok := parseAddress(args[1].AsString())
	last := first
	if !ok {
		inner, err := parseNetwork(args[1].AsString())
		if err != nil {
			return cty.NilVal, errors.New("the second argument is neither an address nor a prefix")
		}
		first, last = inner.address(inner.start), inner.address(inner.last())
	}
	container := outer.ipNet()
	if (first.To4() == nil) != (container.IP.To4() == nil) {
		return cty.NilVal, errors.New("one argument is IPv4 and the other IPv6")
	}
	return cty.BoolVal(container.Contains(first) && container.Contains(last)), nil
}

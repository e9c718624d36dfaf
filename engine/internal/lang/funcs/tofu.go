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

// tofuFuncs are those that only OpenTofu has, or has in another form.
func tofuFuncs() table {
	networks := params{param("containing_prefix", cty.String), param("contained_ip_or_prefix", cty.String)}
	return table{
		"base64gunzip": text("str", base64Gunzip),
		"cidrcontains": unrefined(networks, cty.Bool, cidrContains),
		"issensitive":  fixed(params{open(param("value", cty.DynamicPseudoType))}, cty.Bool, tofuIsSensitive),
		"urldecode":    text("str", urlDecode),
	}
}

// tofuIsSensitive does not answer for an unknown value, even a sensitive one.
func tofuIsSensitive(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() {
		return cty.UnknownVal(cty.Bool), nil
	}
	return isSensitive(args)
}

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

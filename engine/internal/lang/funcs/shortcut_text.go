package funcs

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// The shortcuts here build a string.

func quickCase(change func(string) string) Shortcut {
	return func(args []cty.Value) (cty.Value, bool) {
		if len(args) != 1 || !isPlainString(args[0]) {
			return cty.NilVal, false
		}
		return cty.StringVal(change(args[0].AsString())), true
	}
}

// asTexts is what a list, set or tuple of plain strings and numbers converts to.
func asTexts(v cty.Value) ([]string, bool) {
	if !isPlain(v) || !ctyval.IsListOrSet(v.Type()) {
		return nil, false
	}
	if texts, ok := fastcty.SetStrings(v); ok {
		return texts, true
	}
	// An empty collection has no element to show that it will not convert.
	if ty := v.Type(); ty.IsCollectionType() && !ty.ElementType().IsPrimitiveType() {
		return nil, false
	}
	texts := make([]string, 0, v.LengthInt())
	for _, elem := range v.Elements() {
		s, ok := asText(elem)
		if !ok {
			return nil, false
		}
		texts = append(texts, s)
	}
	return texts, true
}

func quickJoin(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isPlainString(args[0]) {
		return convertThenCall(joinFunc)(args)
	}
	texts, ok := asTexts(args[1])
	if !ok {
		return convertThenCall(joinFunc)(args)
	}
	separator := args[0].AsString()
	size := cappedProduct(len(texts), len(separator))
	for _, s := range texts {
		size += len(s)
	}
	if size > limits.StringBytes {
		return cty.NilVal, false
	}
	return cty.StringVal(strings.Join(texts, separator)), true
}

// quickFormat knows %s, %d, %0Nd and %%.
func quickFormat(args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 || !isPlainString(args[0]) {
		return cty.NilVal, false
	}
	format, values := args[0].AsString(), args[1:]
	var out strings.Builder
	written := 0
	for _, v := range scanVerbs(format) {
		out.WriteString(format[written:v.start])
		written = v.end
		spelling := format[v.start:v.end]
		if spelling == "%%" {
			out.WriteByte('%')
			continue
		}
		if len(values) == 0 {
			return cty.NilVal, false
		}
		piece, ok := formatVerb(spelling, values[0])
		if !ok || out.Len()+len(piece)+len(format) > limits.StringBytes {
			return cty.NilVal, false
		}
		out.WriteString(piece)
		values = values[1:]
	}
	out.WriteString(format[written:])
	return cty.StringVal(out.String()), len(values) == 0
}

func formatVerb(spelling string, v cty.Value) (string, bool) {
	if spelling == "%s" {
		return asText(v)
	}
	padded := len(spelling) == len("%02d") && spelling[1] == '0' && '1' <= spelling[2] && spelling[2] <= '9' && spelling[3] == 'd'
	n, ok := asInt(v)
	if !ok || spelling != "%d" && !padded {
		return "", false
	}
	return fmt.Sprintf(spelling, n), true
}

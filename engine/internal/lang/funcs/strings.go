package funcs

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

var maybeUnknownString = function.Parameter{Name: "str", Type: cty.String, AllowUnknown: true}

var replaceFunc = newFunc(stringParams("str", "substr", "replace"), cty.String, func(args []cty.Value) (cty.Value, error) {
	return stringResult(replace(args[0].AsString(), args[1].AsString(), args[2].AsString()))
})

func predicate(holds func(s, part string) bool) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}
}

// startsWith can answer for an unknown string if enough of its start is known.
func startsWith(args []cty.Value) (cty.Value, error) {
	prefix := args[1].AsString()
	if args[0].IsKnown() {
		return cty.BoolVal(strings.HasPrefix(args[0].AsString(), prefix)), nil
	}
	if start := args[0].Range().StringPrefix(); len(start) >= len(prefix) {
		return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
	}
	return cty.UnknownVal(cty.Bool), nil
}

func replace(s, old, replacement string) (string, error) {
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		growth := cappedProduct(strings.Count(s, old), max(len(replacement)-len(old), 0))
		if err := checkBytes(len(s) + growth); err != nil {
			return "", err
		}
		return strings.ReplaceAll(s, old, replacement), nil
	}
	re, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return "", err
	}
	if err := checkReplacement(re, s, replacement); err != nil {
		return "", err
	}
	return re.ReplaceAllString(s, replacement), nil
}

// checkReplacement bounds the result, taking each $ to copy a whole match.
func checkReplacement(re *regexp.Regexp, s, replacement string) error {
	copies := strings.Count(replacement, "$")
	size := func(matches, matched int) int {
		return len(s) - matched + cappedProduct(matches, len(replacement)) + cappedProduct(copies, matched)
	}
	if len(s)+size(len(s)+1, len(s)) <= limits.StringBytes {
		return nil
	}
	matches := 0
	rest := re.ReplaceAllStringFunc(s, func(string) string {
		matches++
		return ""
	})
	return checkBytes(size(matches, len(s)-len(rest)))
}

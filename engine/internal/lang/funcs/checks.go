package funcs

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// The checks here are for library functions whose results can dwarf their arguments.

var (
	concatFunc     = checked(stdlib.ConcatFunc, checkConcat)
	joinFunc       = checked(stdlib.JoinFunc, checkJoin)
	setProductFunc = checked(stdlib.SetProductFunc, checkSetProduct)
)

// sequenceLength is the length of a known list, set or tuple, and otherwise zero.
func sequenceLength(v cty.Value) int {
	if !ctyval.IsListOrSet(v.Type()) {
		return 0
	}
	return ctyval.Len(v)
}

func allHaveValues(args []cty.Value) bool {
	return !slices.ContainsFunc(args, func(v cty.Value) bool { return !ctyval.HasValue(v) })
}

func checkConcat(args []cty.Value) error {
	total := 0
	for _, arg := range args {
		total += sequenceLength(arg)
	}
	return checkElements(total)
}

func checkFlatten(args []cty.Value) error { return checkElements(countLeaves(args[0])) }

func countLeaves(v cty.Value) int {
	v, _ = v.Unmark()
	if !ctyval.HasValue(v) || !ctyval.IsListOrSet(v.Type()) {
		return 1
	}
	total := 0
	for _, elem := range v.Elements() {
		if total += countLeaves(elem); total > limits.Elements {
			break
		}
	}
	return total
}

func checkSetProduct(args []cty.Value) error {
	total := 1
	for _, arg := range args {
		total = cappedProduct(total, sequenceLength(arg))
	}
	return checkLimit(cappedProduct(total, 1+len(args)), limits.Elements, "elements in a collection and the lists in it")
}

func checkIndent(args []cty.Value) error {
	if !allHaveValues(args) {
		return nil
	}
	spaces, _ := args[0].AsBigFloat().Int64()
	if spaces < 0 && args[0].AsBigFloat().IsInt() {
		return errors.New("the number of spaces must not be negative")
	}
	s := args[1].AsString()
	// The padding is built even if there is no line to put it on.
	lines := max(strings.Count(s, "\n"), 1)
	return checkBytes(len(s) + cappedProduct(lines, int(spaces)))
}

func checkJoin(args []cty.Value) error {
	total := 0
	for _, list := range args[1:] {
		total += TextBytes(list) + cappedProduct(max(sequenceLength(list)-1, 0), TextBytes(args[0]))
	}
	return checkBytes(total)
}

func checkEncode(args []cty.Value) error { return checkBytes(TextBytes(args[0])) }

func checkSplit(args []cty.Value) error {
	if !allHaveValues(args) || len(args[1].AsString()) <= limits.Elements {
		return nil
	}
	return checkElements(strings.Count(args[1].AsString(), args[0].AsString()))
}

func checkRegexAll(args []cty.Value) error {
	if !allHaveValues(args) || len(args[1].AsString()) < limits.Elements {
		return nil
	}
	if re, err := regexp.Compile(args[0].AsString()); err == nil {
		return checkElements(len(re.FindAllStringIndex(args[1].AsString(), limits.Elements+1)))
	}
	return nil
}

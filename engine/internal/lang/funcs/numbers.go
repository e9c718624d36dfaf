package funcs

import (
	"cmp"
	"errors"
	"math"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// floatFunc computes in float64 as Terraform does, which also bounds the result.
func floatFunc(second string, impl func(a, b float64) float64) function.Function {
	ps := params{param("num", cty.Number), param(second, cty.Number)}
	return newFunc(ps, cty.Number, func(args []cty.Value) (cty.Value, error) {
		var a, b float64
		if err := cmp.Or(gocty.FromCtyValue(args[0], &a), gocty.FromCtyValue(args[1], &b)); err != nil {
			return cty.NilVal, err
		}
		result := impl(a, b)
		if math.IsNaN(result) {
			return cty.NilVal, errors.New("the result is not a real number")
		}
		return cty.NumberFloatVal(result), nil
	})
}

func checkParseInt(args []cty.Value) error {
	if !allHaveValues(args) || args[0].Type() != cty.String {
		return nil
	}
	digits := args[0].AsString()
	if err := checkDigits(len(digits)); err != nil {
		return err
	}
	if base, _ := args[1].AsBigFloat().Int64(); 2 <= base && base <= big.MaxBase {
		if n, ok := new(big.Int).SetString(digits, int(base)); ok {
			return checkExponent(cty.NumberVal(new(big.Float).SetInt(n)))
		}
	}
	return nil
}

// signum takes only what fits an int, unlike the library's.
func signum(args []cty.Value) (cty.Value, error) {
	var n int64
	if err := gocty.FromCtyValue(args[0], &n); err != nil {
		return cty.NilVal, err
	}
	return cty.NumberIntVal(max(-1, min(n, 1))), nil
}

func sum(args []cty.Value) (cty.Value, error) {
	list := args[0]
	switch {
	case !ctyval.IsListOrSet(list.Type()):
		return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple, not %s", list.Type().FriendlyName())
	case list.LengthInt() == 0:
		return cty.NilVal, function.NewArgErrorf(0, "there is nothing to add up")
	case !list.IsWhollyKnown():
		return cty.UnknownVal(cty.Number), nil
	}
	var total cty.Value
	for i, elem := range list.AsValueSlice() {
		if err := checkNumeric(elem); err != nil {
			return cty.NilVal, err
		}
		term, err := convert.Convert(elem, cty.Number)
		switch {
		case err != nil || term.IsNull():
			return cty.NilVal, function.NewArgErrorf(0, "element %d is not a number", i)
		case i == 0:
			total = term
		case total.AsBigFloat().IsInf() && total.AsBigFloat().Cmp(term.Negate().AsBigFloat()) == 0:
			return cty.NilVal, errors.New("opposite infinities have no sum")
		default:
			total = total.Add(term)
		}
	}
	return total, nil
}

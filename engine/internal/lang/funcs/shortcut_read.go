package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// The shortcuts here read a little of a value that may be large.

func quickLookup(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 && len(args) != 3 || !ctyval.HasValue(args[0]) {
		return cty.NilVal, false
	}
	key, err := fastcty.Convert(args[1], cty.String)
	if err != nil || !ctyval.HasValue(key) {
		return cty.NilVal, false
	}
	converted := append(append(make([]cty.Value, 0, 3), args[0], key), args[2:]...)
	ty, err := lookupType(converted)
	if err != nil {
		return cty.NilVal, false
	}
	out, err := lookup(converted, ty)
	return out, err == nil
}

func quickLength(args []cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !ctyval.HasValue(args[0]) {
		return cty.NilVal, false
	}
	v, marks := args[0].Unmark()
	switch ty := v.Type(); {
	case ctyval.IsList(ty) || ctyval.IsMap(ty) || fastcty.IsKnownStringSet(v):
		return cty.NumberIntVal(int64(v.LengthInt())).WithMarks(marks), true
	case ty.IsSetType():
		return args[0].Length(), true
	default:
		return cty.NilVal, false
	}
}

func quickElement(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !ctyval.IsList(args[0].Type()) {
		return cty.NilVal, false
	}
	at, ok := asInt(args[1])
	length := sequenceLength(args[0])
	if !ok || length == 0 {
		return cty.NilVal, false
	}
	return args[0].Index(cty.NumberIntVal(int64((at%length + length) % length))), true
}

func quickContains(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isPlainString(args[1]) {
		return cty.NilVal, false
	}
	if args[0].Type().IsSetType() {
		has, sure := fastcty.SetHas(args[0], args[1].AsString())
		return cty.BoolVal(has), sure
	}
	at, sure := fastcty.IndexOf(args[0], args[1].AsString())
	return cty.BoolVal(at >= 0), sure
}

func quickIndex(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isPlainString(args[1]) {
		return cty.NilVal, false
	}
	at, sure := fastcty.IndexOf(args[0], args[1].AsString())
	return cty.NumberIntVal(int64(at)), sure && at >= 0
}

// quickCoalesce takes primitives of one type, and untyped nulls.
func quickCoalesce(args []cty.Value) (cty.Value, bool) {
	ty, chosen := cty.DynamicPseudoType, -1
	for i, arg := range args {
		if arg.IsMarked() || !arg.IsKnown() {
			return cty.NilVal, false
		}
		if arg.Type() == cty.DynamicPseudoType {
			continue
		}
		if !arg.Type().IsPrimitiveType() || ty != cty.DynamicPseudoType && ty != arg.Type() {
			return cty.NilVal, false
		}
		ty = arg.Type()
		if chosen < 0 && !arg.IsNull() && (ty != cty.String || arg.AsString() != "") {
			chosen = i
		}
	}
	if chosen < 0 {
		return cty.NilVal, false
	}
	return args[chosen], true
}

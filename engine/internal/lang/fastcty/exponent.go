package fastcty

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// ErrExponent is the error for text such as "1e100000000" where a number is wanted.
var ErrExponent = fmt.Errorf("the number is past tfpeel's limit of %d on a binary exponent", limits.Exponent)

// MakesHugeNumber reports whether converting v to ty would read a string as a
// number that is too long to print.
func MakesHugeNumber(v cty.Value, ty cty.Type) bool {
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !readsText(v.Type(), ty) {
		return false
	}
	if ty == cty.Number {
		text := v.AsString()
		at := strings.IndexAny(text, "eEpP")
		exponent, err := strconv.ParseFloat(text[at+1:], 64)
		if at < 0 || err != nil || exponent*exponent < 1e6 {
			return false
		}
		number, err := cty.ParseNumberVal(text)
		return err == nil && OutOfRange(number)
	}
	i := 0
	for it := v.ElementIterator(); it.Next(); i++ {
		key, part := it.Element()
		name := ""
		if ctyval.IsMap(v.Type()) {
			name = key.AsString()
		}
		if MakesHugeNumber(part, PartType(ty, name, i)) {
			return true
		}
	}
	return false
}

// OutOfRange reports whether a value is a number that is too long to print.
func OutOfRange(v cty.Value) bool {
	if v.Type() != cty.Number || !v.IsKnown() || v.IsNull() {
		return false
	}
	v, _ = v.Unmark()
	exponent := v.AsBigFloat().MantExp(nil)
	return exponent > limits.Exponent || exponent < -limits.Exponent
}

// PartType is the type that ty wants for the part with a name, or at a position.
func PartType(ty cty.Type, name string, i int) cty.Type {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsObjectType() && ty.HasAttribute(name):
		return ty.AttributeType(name)
	case ty.IsTupleType() && i < ty.Length():
		return ty.TupleElementType(i)
	default:
		return cty.DynamicPseudoType
	}
}

// readsText tells from the types alone whether any string would become a number.
func readsText(from, to cty.Type) bool {
	switch {
	case to.IsPrimitiveType() || to == cty.DynamicPseudoType:
		return to == cty.Number && from == cty.String
	case to.IsCollectionType() && to.ElementType().IsPrimitiveType() && to.ElementType() != cty.Number:
		return false
	case from.IsCollectionType():
		return !to.IsCollectionType() || readsText(from.ElementType(), to.ElementType())
	case from.IsObjectType():
		for name, part := range from.AttributeTypes() {
			if readsText(part, PartType(to, name, 0)) {
				return true
			}
		}
	case from.IsTupleType():
		for i, part := range from.TupleElementTypes() {
			if readsText(part, PartType(to, "", i)) {
				return true
			}
		}
	}
	return false
}

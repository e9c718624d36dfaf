package fastcty

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Unify converts both branches of a conditional as hclsyntax.ConditionalExpr
// converts the one it takes. Each keeps its own marks; it is for the caller to
// add those of the condition and of the other branch.
//
// It reports false if the types have nothing in common or if either value
// fails to convert. HCL minds the second only in the branch that it takes.
func Unify(a, b cty.Value) (cty.Value, cty.Value, bool) {
	untypedNull := cty.NullVal(cty.DynamicPseudoType)
	switch {
	case a.RawEquals(untypedNull):
		a, ok := into(a, b.Type())
		return a, b, ok
	case b.RawEquals(untypedNull):
		b, ok := into(b, a.Type())
		return a, b, ok
	case a.Type() == cty.DynamicPseudoType, b.Type() == cty.DynamicPseudoType:
		return a, b, true
	}
	if ty, ok := branchType(a.Type(), b.Type()); ok {
		if pair := []cty.Value{a, b}; allInto(pair, ty) {
			return pair[0], pair[1], true
		}
	}
	return unifySlowly(a, b)
}

// branchType covers the pairs of types that can be wide.
func branchType(a, b cty.Type) (cty.Type, bool) {
	if a.IsCollectionType() {
		a, b = b, a
	}
	var inner []cty.Type
	switch {
	case a.Equals(b), a.IsTupleType() && b.IsTupleType(), a.IsObjectType() && b.IsObjectType():
		return commonType([]cty.Type{a, b})
	case a.IsTupleType() && b.IsListType():
		inner = a.TupleElementTypes()
	case a.IsObjectType() && b.IsMapType():
		inner = slices.Collect(maps.Values(a.AttributeTypes()))
	}
	elem, ok := commonType(inner)
	return b, ok && elem.Equals(b.ElementType())
}

func unifySlowly(a, b cty.Value) (cty.Value, cty.Value, bool) {
	ty, conversions := convert.UnifyUnsafe([]cty.Type{a.Type(), b.Type()})
	if ty == cty.NilType {
		return cty.NilVal, cty.NilVal, false
	}
	pair := [2]cty.Value{a, b}
	for i, conversion := range conversions {
		if conversion == nil {
			continue
		}
		bare, marks := pair[i].Unmark()
		out, err := conversion(bare)
		if err != nil {
			return cty.NilVal, cty.NilVal, false
		}
		pair[i] = out.WithMarks(marks)
	}
	return pair[0], pair[1], true
}

package fastcty

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// mostDistinct is the most distinct types worth giving to the library, which
// compares them pairwise.
const mostDistinct = 64

// commonType is the type that convert.UnifyUnsafe chooses, provided that a
// value of each type then converts to it; the caller finds that out by trying.
func commonType(types []cty.Type) (cty.Type, bool) {
	switch {
	case len(types) == 0:
		return cty.NilType, false
	case allEqual(types) && types[0].Equals(types[0].WithoutOptionalAttributesDeep()):
		return types[0], true
	case all(types, cty.Type.IsObjectType):
		return commonObjectType(types)
	case all(types, cty.Type.IsTupleType):
		return commonTupleType(types)
	}
	var distinct []cty.Type
	for _, ty := range types {
		if slices.ContainsFunc(distinct, ty.Equals) {
			continue
		}
		if distinct = append(distinct, ty); len(distinct) > mostDistinct {
			return cty.NilType, false
		}
	}
	ty, _ := convert.UnifyUnsafe(distinct)
	return ty, ty != cty.NilType
}

// commonObjectType is an object type if the attribute names agree, else a map.
func commonObjectType(types []cty.Type) (cty.Type, bool) {
	first := types[0].AttributeTypes()
	sameNames := func(ty cty.Type) bool {
		return maps.EqualFunc(first, ty.AttributeTypes(), func(_, _ cty.Type) bool { return true })
	}
	if !all(types, sameNames) {
		var inner []cty.Type
		for _, ty := range types {
			inner = slices.AppendSeq(inner, maps.Values(ty.AttributeTypes()))
		}
		elem, ok := commonType(inner)
		return cty.Map(elem), ok
	}
	attrs := make(map[string]cty.Type, len(first))
	column := make([]cty.Type, len(types))
	for name := range first {
		for i, ty := range types {
			column[i] = ty.AttributeTypes()[name]
		}
		var ok bool
		if attrs[name], ok = commonType(column); !ok {
			return cty.NilType, false
		}
	}
	return cty.Object(attrs), true
}

// commonTupleType is a tuple type if the lengths agree, else a list.
func commonTupleType(types []cty.Type) (cty.Type, bool) {
	length := types[0].Length()
	if !all(types, func(ty cty.Type) bool { return ty.Length() == length }) {
		var inner []cty.Type
		for _, ty := range types {
			inner = append(inner, ty.TupleElementTypes()...)
		}
		elem, ok := commonType(inner)
		return cty.List(elem), ok
	}
	elems := make([]cty.Type, length)
	column := make([]cty.Type, len(types))
	for at := range elems {
		for i, ty := range types {
			column[i] = ty.TupleElementType(at)
		}
		var ok bool
		if elems[at], ok = commonType(column); !ok {
			return cty.NilType, false
		}
	}
	return cty.Tuple(elems), true
}

func allEqual(types []cty.Type) bool {
	return all(types[1:], types[0].Equals)
}

func all(types []cty.Type, holds func(cty.Type) bool) bool {
	for _, ty := range types {
		if !holds(ty) {
			return false
		}
	}
	return true
}

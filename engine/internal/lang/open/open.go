// Package open owns objects that may have more attributes than are known.
//
// An open object surely lacks some names: a remote state's outputs, of which one
// is assumed. Its keys, length and encodings are unknown. An approximate object
// lists the names of a bundled schema, which may be of another version than the
// user's provider. Those are taken as its keys. In both, reading any other name
// gives an unknown and no error.
//
// Each carries one more attribute, of a type that no configuration can make. It
// is unknown in an open object, and null in an approximate one. Since that type
// converts to no other, a conversion that bypasses this package fails, and cannot
// invent a key.
package open

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/model"
)

var restType = cty.Capsule("dynamic", reflect.TypeFor[struct{}]())

// Object makes an open object. It takes over the map.
func Object(known map[string]cty.Value) cty.Value {
	known[model.RestKey] = cty.UnknownVal(restType)
	return cty.ObjectVal(known)
}

// Approximate makes an approximate object. It takes over the map.
func Approximate(listed map[string]cty.Value) cty.Value {
	listed[model.RestKey] = cty.NullVal(restType)
	return cty.ObjectVal(listed)
}

// ApproximateType is the type of an approximate object. It takes over the map.
func ApproximateType(listed map[string]cty.Type) cty.Type {
	listed[model.RestKey] = restType
	return cty.Object(listed)
}

// Is reports whether a value's keys are not all known.
func Is(v cty.Value) bool {
	if !MayHaveMore(v) || !v.IsKnown() {
		return false
	}
	return v.Type().IsMapType() || !v.GetAttr(model.RestKey).IsNull()
}

// MayHaveMore reports whether an attribute that v lacks might exist all the same.
func MayHaveMore(v cty.Value) bool {
	switch ty := v.Type(); {
	case ty.IsObjectType():
		return ty.AttributeTypes()[model.RestKey] == restType && !v.IsNull()
	case ty.IsMapType(): // HCL unified an object of unknowns with some other
		return ty.ElementType() == restType && !v.IsNull()
	}
	return false
}

// IsRest reports whether an element stands for its object's other attributes.
func IsRest(element cty.Value) bool { return element.Type() == restType }

// Listed gives a value whose keys can be counted and iterated: an unknown for an
// open object, and a plain object for an approximate one.
func Listed(v cty.Value) cty.Value {
	switch {
	case !MayHaveMore(v):
		return v
	case Is(v) || !v.IsKnown():
		return cty.DynamicVal.WithSameMarks(v)
	}
	return WithoutRest(v)
}

// WithoutRest gives a known open or approximate object just the attributes that it lists.
func WithoutRest(v cty.Value) cty.Value {
	plain, marks := v.Unmark()
	attrs := plain.AsValueMap()
	delete(attrs, model.RestKey)
	return cty.ObjectVal(attrs).WithMarks(marks)
}

// Holds reports whether a value has an open or approximate object at any depth.
// It gives up on a value that is over the size limit, which is refused anyway.
func Holds(v cty.Value) bool {
	budget := limits.ValueNodes
	return holds(v.Type(), &budget)
}

func holds(ty cty.Type, budget *int) bool {
	*budget--
	switch {
	case *budget < 0 || ty.IsPrimitiveType():
		return false
	case ty.IsObjectType():
		for _, part := range ty.AttributeTypes() {
			if holds(part, budget) {
				return true
			}
		}
	case ty.IsTupleType():
		return slices.ContainsFunc(ty.TupleElementTypes(), func(part cty.Type) bool { return holds(part, budget) })
	case ty.IsCollectionType():
		return holds(ty.ElementType(), budget)
	}
	return ty == restType
}

// Merged corrects the result of merging some maps. An open one may replace any
// key of those before it, so such a key's value is not known.
func Merged(result cty.Value, maps []cty.Value) cty.Value {
	last := len(maps) - 1
	for last >= 0 && !Is(maps[last]) {
		last--
	}
	if last < 0 || !result.IsKnown() {
		return result
	}
	plain, marks := result.Unmark()
	attrs := plain.AsValueMap()
	settled := map[string]bool{}
	for _, later := range maps[last:] {
		if later, _ = later.Unmark(); !later.IsNull() {
			for name := range later.AsValueMap() {
				settled[name] = true
			}
		}
	}
	for name, value := range attrs {
		if !settled[name] {
			attrs[name] = cty.DynamicVal.WithSameMarks(value)
		}
	}
	return Object(attrs).WithMarks(marks)
}

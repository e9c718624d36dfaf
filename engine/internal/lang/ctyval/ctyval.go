// Package ctyval holds the tests on cty values and types that the whole engine shares.
package ctyval

import "github.com/zclconf/go-cty/cty"

// IsList reports whether a type is a list or a tuple.
func IsList(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() }

// IsListOrSet is IsList, and true of a set too.
func IsListOrSet(ty cty.Type) bool { return IsList(ty) || ty.IsSetType() }

// IsMap reports whether a type is a map or an object.
func IsMap(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

// IsPresent is false only of cty.NilVal, which stands for a part that is not there.
func IsPresent(v cty.Value) bool { return v.Type() != cty.NilType }

// HasValue reports whether a value is known and not null.
func HasValue(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// IsScalar reports whether a value is a known string, number or bool.
func IsScalar(v cty.Value) bool { return HasValue(v) && v.Type().IsPrimitiveType() }

// Unmarked drops a value's own marks. Its parts keep theirs.
func Unmarked(v cty.Value) cty.Value {
	v, _ = v.Unmark()
	return v
}

// Len counts a collection's elements. It is 0 for any other value.
func Len(v cty.Value) int {
	if v = Unmarked(v); !HasValue(v) || !v.CanIterateElements() {
		return 0
	}
	return v.LengthInt()
}

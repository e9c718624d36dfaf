package fastcty

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// Convert is convert.Convert, except that it may fail with ErrExponent.
func Convert(v cty.Value, ty cty.Type) (cty.Value, error) {
	if ty == cty.DynamicPseudoType || v.Type().Equals(ty) || v.Type().Equals(ty.WithoutOptionalAttributesDeep()) {
		return v, nil
	}
	if MakesHugeNumber(v, ty) {
		return cty.NilVal, ErrExponent
	}
	if out, ok := into(v, ty); ok {
		return out, nil
	}
	if convert.GetConversionUnsafe(v.Type(), ty) == nil {
		return cty.NilVal, mismatch(v.Type(), ty, nil)
	}
	return convert.Convert(v, ty)
}

// into converts v, or reports false and leaves the reason to the library.
func into(v cty.Value, ty cty.Type) (cty.Value, bool) {
	from := v.Type()
	if ty == cty.DynamicPseudoType || from.Equals(ty) {
		return v, true
	}
	if v.IsMarked() {
		bare, marks := v.Unmark()
		out, ok := into(bare, ty)
		if !ok {
			return cty.NilVal, false
		}
		return out.WithMarks(marks), true
	}
	if v.IsKnown() && !v.IsNull() {
		switch {
		case from == cty.Number && ty == cty.String:
			return cty.StringVal(NumberText(v)), true
		case from.IsObjectType() && ty.IsObjectType():
			return intoObject(v, ty)
		case from.IsTupleType() && ty.IsTupleType():
			return intoTuple(v, ty)
		case from.IsTupleType() && ty.IsListType() && v.LengthInt() > 0:
			return intoList(v, ty.ElementType())
		case from.IsTupleType() && ty.IsSetType() && v.LengthInt() > 0:
			return intoSet(v, ty.ElementType())
		case ctyval.IsMap(from) && ty.IsMapType() && v.LengthInt() > 0:
			return intoMap(v, ty.ElementType())
		}
	}
	conversion := convert.GetConversionUnsafe(from, ty)
	if conversion == nil {
		return cty.NilVal, false
	}
	out, err := conversion(v)
	return out, err == nil
}

func intoObject(v cty.Value, ty cty.Type) (cty.Value, bool) {
	from := v.Type()
	attrs := make(map[string]cty.Value, len(ty.AttributeTypes()))
	for name, attrType := range ty.AttributeTypes() {
		if !from.HasAttribute(name) {
			if !ty.AttributeOptional(name) {
				return cty.NilVal, false
			}
			attrs[name] = cty.NullVal(attrType.WithoutOptionalAttributesDeep())
			continue
		}
		attr, ok := into(v.GetAttr(name), attrType)
		if !ok {
			return cty.NilVal, false
		}
		attrs[name] = bareIfNull(attr)
	}
	return cty.ObjectVal(attrs), true
}

func intoTuple(v cty.Value, ty cty.Type) (cty.Value, bool) {
	if v.LengthInt() != ty.Length() {
		return cty.NilVal, false
	}
	elems := v.AsValueSlice()
	for i, elemType := range ty.TupleElementTypes() {
		var ok bool
		if elems[i], ok = into(elems[i], elemType); !ok {
			return cty.NilVal, false
		}
	}
	return cty.TupleVal(elems), true
}

func intoList(tuple cty.Value, elemType cty.Type) (cty.Value, bool) {
	elems, ok := tupleElements(tuple, elemType)
	if !ok || !areAlike(elems) && (!makeAlike(elems) || !cty.CanListVal(elems)) {
		return cty.NilVal, false
	}
	return cty.ListVal(elems), true
}

func intoSet(tuple cty.Value, elemType cty.Type) (cty.Value, bool) {
	elems, ok := tupleElements(tuple, elemType)
	if !ok {
		return cty.NilVal, false
	}
	for i, elem := range elems {
		elems[i] = bareIfNull(elem)
	}
	if !cty.CanSetVal(elems) {
		return cty.NilVal, false
	}
	return cty.SetVal(elems), true
}

// tupleElements converts a tuple's elements to elemType, or to their common
// type if that is left open.
func tupleElements(tuple cty.Value, elemType cty.Type) ([]cty.Value, bool) {
	if elemType == cty.DynamicPseudoType {
		types := tuple.Type().TupleElementTypes()
		var ok bool
		if elemType, ok = commonType(types); !ok {
			return nil, false
		}
		if elemType == cty.DynamicPseudoType && !allEqual(types) {
			return nil, false
		}
	}
	elems := tuple.AsValueSlice()
	return elems, allInto(elems, elemType)
}

func intoMap(v cty.Value, elemType cty.Type) (cty.Value, bool) {
	keys, elems := entries(v)
	fromObject := v.Type().IsObjectType()
	if fromObject && elemType == cty.DynamicPseudoType {
		var ok bool
		if elemType, ok = commonType(typesOf(elems)); !ok {
			return cty.NilVal, false
		}
	}
	if !allInto(elems, elemType) {
		return cty.NilVal, false
	}
	if !areAlike(elems) {
		// A map's unlike elements are unified by stricter rules than an object's.
		unified := elemType.IsCollectionType() || elemType.IsObjectType()
		if unified && (!fromObject && !allEqual(typesOf(elems)) || !makeAlike(elems)) || !cty.CanListVal(elems) {
			return cty.NilVal, false
		}
	}
	return cty.MapVal(zip(keys, elems)), true
}

// allInto converts every value in place.
func allInto(values []cty.Value, ty cty.Type) bool {
	for i, v := range values {
		var ok bool
		if values[i], ok = into(v, ty); !ok {
			return false
		}
	}
	return true
}

// areAlike reports whether some values have one type already, so that makeAlike would change nothing.
func areAlike(values []cty.Value) bool {
	first := values[0].Type()
	return allEqual(typesOf(values)) && (first.IsPrimitiveType() || first.Equals(first.WithoutOptionalAttributesDeep()))
}

// makeAlike converts every value in place to the type that they share.
func makeAlike(values []cty.Value) bool {
	ty, ok := commonType(typesOf(values))
	return ok && allInto(values, ty)
}

// bareIfNull rebuilds a null as the library does, which loses its marks.
func bareIfNull(v cty.Value) cty.Value {
	if v.IsNull() {
		return cty.NullVal(v.Type().WithoutOptionalAttributesDeep())
	}
	return v
}

func typesOf(values []cty.Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

func zip(keys []string, elems []cty.Value) map[string]cty.Value {
	byKey := make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		byKey[key] = elems[i]
	}
	return byKey
}

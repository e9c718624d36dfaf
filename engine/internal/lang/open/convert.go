package open

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/model"
)

// Close is Listed at every depth. Its result is safe to give to any library.
func Close(v cty.Value) cty.Value {
	if !Holds(v) {
		return v
	}
	return MapParts(Listed(v), func(_ string, _ int, part cty.Value) cty.Value { return Close(part) })
}

// Convert fills in the defaults of optional attributes, if there are any, and
// converts a value to a type. An attribute that an object may have is unknown,
// and takes no default.
func Convert(v cty.Value, ty cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	if ty == cty.DynamicPseudoType || !Holds(v) {
		return fastcty.Conform(v, ty, defaults)
	}
	v = fit(v, ty)
	if converted, err := fastcty.Conform(v, ty, defaults); err == nil {
		return converted, nil
	}
	// Under list(any) and the like, the elements had no type in common.
	return fastcty.Conform(Close(v), ty, defaults)
}

// fit closes the objects for which the type is not any.
func fit(v cty.Value, ty cty.Type) cty.Value {
	if ty == cty.DynamicPseudoType || !Holds(v) {
		return v
	}
	if ty.IsObjectType() && MayHaveMore(v) && v.IsKnown() && v.Type().IsObjectType() {
		v = withAttributes(v, ty)
	}
	return MapParts(Listed(v), func(name string, i int, part cty.Value) cty.Value { return fit(part, fastcty.PartType(ty, name, i)) })
}

// withAttributes gives an object just the attributes of a type.
func withAttributes(v cty.Value, ty cty.Type) cty.Value {
	plain, marks := v.Unmark()
	attrs := map[string]cty.Value{}
	for name := range ty.AttributeTypes() {
		attrs[name] = cty.DynamicVal
		if name != model.RestKey && plain.Type().HasAttribute(name) {
			attrs[name] = plain.GetAttr(name)
		}
	}
	return cty.ObjectVal(attrs).WithMarks(marks)
}

// MapParts rebuilds a collection from changed elements. It keeps the kind of
// collection where the elements still have one type.
func MapParts(v cty.Value, change func(name string, i int, part cty.Value) cty.Value) cty.Value {
	plain, marks := v.Unmark()
	ty := plain.Type()
	switch {
	case !plain.IsKnown():
		return cty.DynamicVal.WithMarks(marks)
	case plain.IsNull() || !plain.CanIterateElements():
		return cty.NullVal(cty.DynamicPseudoType).WithMarks(marks)
	}
	var parts []cty.Value
	named := map[string]cty.Value{}
	for key, part := range plain.Elements() {
		name := ""
		if ctyval.IsMap(ty) {
			name = key.AsString()
		}
		part = change(name, len(parts), part)
		parts, named[name] = append(parts, part), part
	}
	alike := len(parts) > 0 && cty.CanListVal(parts)
	switch {
	case ty.IsMapType():
		plain = MapOf(named)
	case ty.IsObjectType():
		plain = cty.ObjectVal(named)
	case ty.IsListType() && alike:
		plain = cty.ListVal(parts)
	case ty.IsSetType() && alike:
		plain = cty.SetVal(parts)
	default:
		plain = cty.TupleVal(parts)
	}
	return plain.WithMarks(marks)
}

// MapOf makes a map if there are elements and they have one type, and otherwise an object.
func MapOf(named map[string]cty.Value) cty.Value {
	if len(named) > 0 && cty.CanMapVal(named) {
		return cty.MapVal(named)
	}
	return cty.ObjectVal(named)
}

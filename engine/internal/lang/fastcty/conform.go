package fastcty

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// Conform fills in the defaults of optional attributes, if d is not nil, and
// then converts v to ty, as is done with a variable's value.
func Conform(v cty.Value, ty cty.Type, d *typeexpr.Defaults) (cty.Value, error) {
	return Convert(withDefaults(v, d), ty)
}

// withDefaults is d.Apply, which is quadratic on every list, set and map.
func withDefaults(v cty.Value, d *typeexpr.Defaults) cty.Value {
	if needsNone(v, d) {
		return v
	}
	if len(d.Children) == 0 {
		return d.Apply(v)
	}
	bare, marks := v.Unmark()
	switch from := bare.Type(); {
	case from.IsObjectType() && d.Type.IsObjectType():
		return objectWithDefaults(bare, d).WithMarks(marks)
	case d.Type.IsCollectionType() && bare.CanIterateElements() && bare.LengthInt() > 0:
		if out, ok := elementsWithDefaults(bare, d.Children[""]); ok {
			return out.WithMarks(marks)
		}
	}
	return d.Apply(v)
}

// needsNone reports whether v is plainly left as it is by some defaults.
func needsNone(v cty.Value, d *typeexpr.Defaults) bool {
	if d == nil || !v.IsKnown() || v.IsNull() {
		return true
	}
	if len(d.Children) > 0 || !v.Type().IsObjectType() {
		return false
	}
	for name := range d.DefaultValues {
		if !v.Type().HasAttribute(name) || !ctyval.HasValue(v.GetAttr(name)) {
			return false
		}
	}
	return true
}

// objectWithDefaults goes into the attributes itself and leaves the object's
// own defaults to the library.
func objectWithDefaults(v cty.Value, d *typeexpr.Defaults) cty.Value {
	own := typeexpr.Defaults{Type: d.Type, DefaultValues: d.DefaultValues}
	attrs := v.AsValueMap()
	for name, child := range d.Children {
		if attr, ok := attrs[name]; ok && !attr.IsNull() {
			attrs[name] = withDefaults(attr, child)
			continue
		}
		// The default that will stand in here has defaults of its own.
		if own.Children == nil {
			own.Children = map[string]*typeexpr.Defaults{}
		}
		own.Children[name] = child
	}
	return own.Apply(cty.ObjectVal(attrs))
}

func elementsWithDefaults(v cty.Value, d *typeexpr.Defaults) (cty.Value, bool) {
	from := v.Type()
	keys, elems := entries(v)
	changed := false
	for i, elem := range elems {
		if !needsNone(elem, d) {
			elems[i], changed = withDefaults(elem, d), true
		}
	}
	switch {
	case !changed && !from.IsCollectionType():
		return v, true
	case from.IsObjectType():
		return cty.ObjectVal(zip(keys, elems)), true
	case from.IsTupleType():
		return cty.TupleVal(elems), true
	case from.ElementType() == cty.DynamicPseudoType || !makeAlike(elems) || !allEqual(typesOf(elems)):
		return cty.NilVal, false
	case from.IsMapType():
		return cty.MapVal(zip(keys, elems)), true
	case from.IsSetType():
		return cty.SetVal(elems), true
	default:
		return cty.ListVal(elems), true
	}
}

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
	if d == nil || !v.IsKnown() || v.IsNull() {
		return v
	}
	if len(d.Children) == 0 {
		if setsAll(v, d.DefaultValues) {
			return v
		}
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

// setsAll reports whether v is an object that needs none of some defaults.
func setsAll(v cty.Value, defaults map[string]cty.Value) bool {
	if !v.Type().IsObjectType() {
		return false
	}
	for name := range defaults {
		if !v.Type().HasAttribute(name) || !v.GetAttr(name).IsKnown() || v.GetAttr(name).IsNull() {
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
	var keys []string
	if ctyval.IsMap(from) {
		keys = Keys(v)
	}
	elems := v.AsValueSlice()
	for i, elem := range elems {
		elems[i] = withDefaults(elem, d)
	}
	switch {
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

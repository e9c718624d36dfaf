package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// attributes completes what is written from a stored object, which may be cty.NilVal.
func (i *Instance) attributes(stored cty.Value) cty.Value {
	return complete(i.Written, stored, i.Cell.Layout, []*expr.Body{i.Cell.Body})
}

func present(v cty.Value) bool { return v.Type() != cty.NilType }

// attribute gives a part of an object, or cty.NilVal.
func attribute(object cty.Value, name string) cty.Value {
	if !present(object) || !object.Type().IsObjectType() || !object.Type().HasAttribute(name) || object.IsNull() {
		return cty.NilVal
	}
	return object.GetAttr(name)
}

// complete adds to a written block the attributes that it leaves out. A written
// null is left out too, since the provider may then choose a value. With no
// schema the names are not known, and the object is left open.
func complete(written, stored cty.Value, layout expr.Layout, bodies []*expr.Body) cty.Value {
	attrs, block := map[string]cty.Value{}, layout.Schema
	switch {
	case block != nil:
		for name, attr := range block.Attributes {
			attrs[name] = unwritten(attribute(stored, name), attr.Type.WithoutOptionalAttributesDeep(), attr.Sensitive)
		}
		for name, nested := range block.Blocks {
			attrs[name] = unwritten(attribute(stored, name), block.ImpliedType().AttributeType(name), false)
			if !address.IsLeaf(attrs[name]) && holdsSensitive(nested.Block) { // stored blocks are masked as a whole
				attrs[name] = attrs[name].Mark(funcs.Sensitive)
			}
		}
	case present(stored) && stored.Type().IsObjectType() && !address.IsLeaf(stored):
		plain, marks := stored.Unmark()
		for name, value := range plain.AsValueMap() {
			attrs[name] = value.WithMarks(marks)
		}
	}
	for name := range written.Type().AttributeTypes() {
		value := written.GetAttr(name)
		switch group, inner := groupOf(bodies, name); {
		case group == nil || !value.IsKnown():
		case address.IsLeaf(value) && !group.IsSingle():
			value = cty.NullVal(cty.DynamicPseudoType) // with no block written, the provider may add one
		case !value.IsNull():
			value = completeGroup(group, layout.Exact, inner, value, attribute(stored, name))
		}
		if _, known := attrs[name]; !value.IsNull() {
			attrs[name] = value
		} else if !known {
			attrs[name] = cty.DynamicVal
		}
	}
	switch {
	case block == nil:
		return open.Object(attrs)
	case !layout.Exact:
		return open.Approximate(attrs)
	}
	return cty.ObjectVal(attrs)
}

func unwritten(stored cty.Value, ty cty.Type, sensitive bool) cty.Value {
	value := cty.UnknownVal(ty)
	if present(stored) {
		value = stored
		if converted, err := fastcty.Convert(stored, ty); err == nil {
			value = converted
		}
	}
	if sensitive {
		return value.Mark(funcs.Sensitive)
	}
	return value
}

func holdsSensitive(block *schema.Block) bool {
	for _, attr := range block.Attributes {
		if attr.Sensitive {
			return true
		}
	}
	for _, nested := range block.Blocks {
		if holdsSensitive(nested.Block) {
			return true
		}
	}
	return false
}

// groupOf finds the blocks of a type in any of the bodies.
func groupOf(bodies []*expr.Body, name string) (first *expr.Group, inner []*expr.Body) {
	for _, body := range bodies {
		if group := body.Group(name); group != nil {
			first = group
			for _, block := range group.Blocks {
				inner = append(inner, block.Body)
			}
		}
	}
	return first, inner
}

func completeGroup(group *expr.Group, exact bool, bodies []*expr.Body, written, stored cty.Value) cty.Value {
	one := func(written, stored cty.Value) cty.Value {
		plain, marks := written.Unmark()
		return complete(plain, stored, expr.Layout{Schema: group.Schema, Exact: exact}, bodies).WithMarks(marks)
	}
	if group.Nesting == schema.Single {
		return one(written, stored)
	}
	written, marks := written.Unmark()
	var list []cty.Value
	labelled := map[string]cty.Value{}
	for step, block := range address.Elements(written) {
		match := cty.NilVal
		if present(stored) && (group.Nesting != schema.Set || written.LengthInt() == 1) {
			match, _ = address.Follow(stored, address.Path{step}) // cty.NilVal if it is not there
		}
		list = append(list, one(block, match))
		labelled[step.Text()] = list[len(list)-1]
	}
	switch {
	case group.Nesting == schema.Map:
		return cty.ObjectVal(labelled).WithMarks(marks)
	case !cty.CanListVal(list):
		return cty.TupleVal(list).WithMarks(marks)
	default:
		// A set stays a list here: its order is already the set's, and members
		// with unknown parts would make even its length unknown.
		return cty.ListVal(list).WithMarks(marks)
	}
}

package eval

import (
	"cmp"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// attributes completes what is written from a stored object, which may be cty.NilVal.
func (i *Instance) attributes(stored cty.Value) cty.Value {
	written, bodies := i.rewritten(false), []*expr.Body{i.Cell.Body}
	if i.Cell.Kind == model.BlockData {
		written = i.withoutFilters(written, &blockShape{bodies, i.Cell.Layout.Schema, schema.Single}, ctyval.IsPresent(stored))
	}
	return complete(written, stored, i.Cell.Layout, bodies)
}

// attribute gives a part of an object, or cty.NilVal.
func attribute(object cty.Value, name string) cty.Value {
	if !ctyval.IsPresent(object) || !object.Type().IsObjectType() || !object.Type().HasAttribute(name) || object.IsNull() {
		return cty.NilVal
	}
	return object.GetAttr(name)
}

// complete adds to a written block the attributes that it leaves out. A written
// null is left out too, since the provider may then choose a value. With no
// schema the names are not known, and the object is left open.
func complete(written, stored cty.Value, layout expr.Layout, bodies []*expr.Body) cty.Value {
	attrs, block := map[string]cty.Value{}, layout.Schema
	if ctyval.IsPresent(stored) && stored.Type().IsObjectType() && !address.IsLeaf(stored) && (block == nil || !layout.Exact) {
		plain, marks := stored.Unmark()
		for name, value := range plain.AsValueMap() {
			attrs[name] = value.WithMarks(marks)
		}
	}
	if block != nil {
		for name, attr := range block.Attributes {
			attrs[name] = unwritten(attribute(stored, name), layout, name)
			if attr.WriteOnly { // the provider takes it, and gives back null
				attrs[name] = cty.NullVal(attrs[name].Type())
			}
			if attr.Sensitive {
				attrs[name] = attrs[name].Mark(funcs.Sensitive)
			}
		}
		for name := range block.Blocks {
			attrs[name] = unwritten(attribute(stored, name), layout, name)
		}
	}
	for name := range written.Type().AttributeTypes() {
		value := written.GetAttr(name)
		if block != nil && block.Attributes[name] != nil {
			attr := block.Attributes[name]
			if attr.WriteOnly {
				continue
			}
			value = completeNested(value, attribute(stored, name), attr.Nested, attr.Nesting, layout.Exact)
		}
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

func unwritten(stored cty.Value, layout expr.Layout, name string) cty.Value {
	if !ctyval.IsPresent(stored) {
		return cty.UnknownVal(layout.Schema.TypeOf(name, layout.Exact))
	}
	return typed(stored, layout.Schema.TypeOf(name, true))
}

// typed gives a stored value the types of a schema. Its objects keep their own
// attributes, which are those of the user's provider.
func typed(stored cty.Value, ty cty.Type) cty.Value {
	if !address.IsLeaf(stored) {
		stored = open.MapParts(stored, func(name string, i int, part cty.Value) cty.Value { return typed(part, fastcty.PartType(ty, name, i)) })
		switch {
		case ty.IsListType():
			ty = cty.List(cty.DynamicPseudoType)
		case ty.IsSetType():
			ty = cty.Set(cty.DynamicPseudoType)
		case ty.IsMapType():
			ty = cty.Map(cty.DynamicPseudoType)
		default:
			return stored
		}
	}
	if converted, err := fastcty.Convert(stored, ty); err == nil {
		return converted
	}
	return stored
}

// completeNested leaves to the provider the computed parts of a nested attribute that are not written.
func completeNested(written, stored cty.Value, block *schema.Block, nesting schema.Nesting, exact bool) cty.Value {
	if block == nil || address.IsLeaf(written) {
		return written
	}
	bare, _ := written.Unmark()
	ambiguous := nesting == schema.Set && bare.LengthInt() > 1
	completed := open.MapParts(written, func(name string, i int, part cty.Value) cty.Value {
		step, match := address.Step{Kind: address.Key, Name: cmp.Or(name, strconv.Itoa(i))}, cty.NilVal
		if ctyval.IsPresent(stored) && !ambiguous {
			match, _ = address.Follow(stored, address.Path{step}) // cty.NilVal if it is not there
		}
		switch attr := block.Attributes[name]; {
		case nesting != schema.Single:
			return completeNested(part, match, block, schema.Single, exact)
		case attr == nil:
			return part
		case attr.WriteOnly:
			return cty.NullVal(part.Type())
		case attr.Computed && part.IsNull():
			return unwritten(match, expr.Layout{Schema: block, Exact: exact}, name)
		default:
			return completeNested(part, match, attr.Nested, attr.Nesting, exact)
		}
	})
	if plain, marks := completed.Unmark(); !exact && nesting == schema.Single && plain.Type().IsObjectType() {
		return open.Approximate(plain.AsValueMap()).WithMarks(marks)
	}
	return completed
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
		if ctyval.IsPresent(stored) && (group.Nesting != schema.Set || written.LengthInt() == 1) {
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

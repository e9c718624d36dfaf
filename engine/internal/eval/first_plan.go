package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// FirstPlan gives a resource's attributes as a plan that creates it has them. Unlike Value, it has the provider's
// defaults and nulls. It also lists the dynamic blocks that Terraform would expand, and that are unknown here.
func (i *Instance) FirstPlan(run *expr.Run) (attrs cty.Value, waiting []address.Path) {
	p := firstPlan{instance: i, rules: i.Cell.Rules(), frame: expr.FrameOf(run.Scope(i.Cell.Module))}
	attrs = p.block(i.Planned(), i.Cell.Layout.Schema, []*expr.Body{i.Cell.Body}, nil)
	return attrs, p.waiting
}

type firstPlan struct {
	instance *Instance
	rules    *schema.Rules
	frame    *expr.Frame
	waiting  []address.Path
}

// block completes the written value of a resource or of a nested block. With no schema it has only what is written.
func (p *firstPlan) block(written cty.Value, block *schema.Block, bodies []*expr.Body, path address.Path) cty.Value {
	written, marks := written.Unmark()
	attrs := map[string]cty.Value{}
	for name, value := range written.AsValueMap() {
		at := path.Then(attrPath(name)...)
		switch group, inner := groupOf(bodies, name); {
		case value.IsNull():
		case group == nil:
			attrs[name] = value
		case !value.IsKnown():
			if attrs[name] = value; p.waitsOffline(bodies, name) {
				p.waiting = append(p.waiting, at)
			}
		case group.IsSingle():
			attrs[name] = p.block(value, group.Schema, inner, at)
		case !address.IsLeaf(value):
			attrs[name] = open.MapParts(value, func(_ string, n int, item cty.Value) cty.Value {
				return p.block(item, group.Schema, inner, at.Then(address.At(n)))
			})
		}
	}
	if block == nil {
		return cty.ObjectVal(attrs).WithMarks(marks)
	}
	for name := range block.ImpliedType().AttributeTypes() {
		value, isWritten := attrs[name]
		attr := block.Attributes[name]
		switch {
		case attr != nil && attr.WriteOnly:
			value = cty.NullVal(cty.DynamicPseudoType)
		case !isWritten:
			value = p.leftOut(block, name, path.Then(attrPath(name)...))
		case attr != nil:
			value = completeNested(value, cty.NilVal, attr.Nested, attr.Nesting, true)
		}
		if attr != nil && attr.Sensitive {
			value = value.Mark(funcs.Sensitive)
		}
		attrs[name] = value
	}
	return cty.ObjectVal(attrs).WithMarks(marks)
}

func (p *firstPlan) waitsOffline(bodies []*expr.Body, name string) bool {
	waits := func(b *expr.Block) bool { return b.Loop != nil && p.frame.Taint(b.Loop.Collection)&expr.Offline != 0 }
	return slices.ContainsFunc(bodies, func(b *expr.Body) bool {
		return b.Group(name) != nil && slices.ContainsFunc(b.Group(name).Blocks, waits)
	})
}

// leftOut gives what is planned for an argument or a type of block that is not written.
func (p *firstPlan) leftOut(block *schema.Block, name string, path address.Path) cty.Value {
	i, attr, nested := p.instance, block.Attributes[name], block.Blocks[name]
	rule, isProbed := p.rules.At(path)
	if len(path) == 1 {
		if supplied := attribute(i.Value(), name); ctyval.IsPresent(supplied) && supplied.IsKnown() {
			return supplied
		}
	}
	if i.Cell.Kind == model.BlockData { // Terraform plans a read by itself, with no defaults
		rule, isProbed = schema.Rule{}, true
	} else if value, ok := p.rules.Default(path); ok {
		return value
	}
	if rule.Inherited && len(path) == 1 {
		if _, value, ok := setting(name, i.provider()); ok {
			return value
		}
	}
	switch {
	case nested != nil && nested.Nesting == schema.Single:
	case !isProbed || rule.Computed || attr != nil && attr.Computed: // a schema does not say which arguments have defaults
		return cty.UnknownVal(block.TypeOf(name, true))
	case nested != nil && nested.Nesting == schema.Map:
		return cty.EmptyObjectVal
	case nested != nil:
		return cty.EmptyTupleVal
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

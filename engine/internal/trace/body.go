package trace

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

type groupKey struct {
	group *expr.Group
	scope expr.Scope
}

// Items gives the nested blocks of one type, in the order of the value.
func (t *Tracer) Items(group *expr.Group, scope expr.Scope) []expr.Item {
	return t.groups.get(groupKey{group, scope}, func() []expr.Item {
		items, _, _ := group.Items(scope) // the evaluation reported the errors
		return items
	})
}

func (c cursor) body(n Node, e *expr.Body, path address.Path) {
	if path.Whole() {
		c.origin(e.SrcRange, cty.NilVal)
		return
	}
	name, rest := path[0].Text(), path[1:]
	if group := e.Group(name); group != nil {
		c.group(n, group, rest)
	} else if argument := e.Argument(name); argument != nil && !isKeyOf(rest) {
		written := n.With(argument.Expr)
		if !c.Unmarked(n).GetAttr(name).IsKnown() && c.Value(written).IsWhollyKnown() {
			c.errorHole(argument.Expr.Range(), "")
			return
		}
		if argument.Schema != nil && (argument.Schema.Sensitive || argument.Schema.WriteOnly) {
			c = c.passMarking(c.Value(written), rest)
		}
		c.visit(written, rest)
	}
}

func (c cursor) group(n Node, group *expr.Group, path address.Path) {
	value, _ := c.Unmarked(n).GetAttr(group.Name).Unmark()
	items := c.Items(group, n.Scope)
	single := group.IsSingle() && len(items) > 0
	if isKeyOf(path) {
		return
	}
	if !value.IsKnown() || path.Whole() && !single {
		for _, block := range group.Blocks {
			if block.Loop != nil {
				c.dynamicBlock(block, n.With(block.Loop.Collection), value.IsKnown())
			} else if value.IsKnown() {
				c.computed().origin(block.Body.SrcRange, cty.NilVal)
			}
		}
		return
	}
	for i, item := range items {
		switch {
		case single && i == 0:
			c.item(item, path)
		case single || isKeyOf(path[1:]):
		case value.Type().IsObjectType() && item.Label == path[0].Text(),
			value.Type().IsTupleType() && address.At(i).Text() == path[0].Text():
			c.item(item, path[1:])
		}
	}
}

// dynamicBlock traces what decided how many blocks there are, or what left that unknown.
func (c cursor) dynamicBlock(block *expr.Block, forEach Node, known bool) {
	if value := c.Unmarked(forEach); known || !value.IsWhollyKnown() {
		c.via(TrailStep{Range: block.Body.SrcRange})
		c.computed().visit(forEach, address.Path{shape})
	} else if !value.CanIterateElements() || value.IsNull() {
		c.errorHole(forEach.Expr.Range(), "")
	}
}

func (c cursor) item(item expr.Item, path address.Path) {
	value, _ := item.Value.Unmark()
	c.visit(c.remember(Node{item.Block.Body, item.Scope}, value), path)
}

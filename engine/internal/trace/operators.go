package trace

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// Truth gives a node's value as a condition.
func (t *Tracer) Truth(n Node) (truth, known bool) {
	value, err := convert.Convert(t.Unmarked(n), cty.Bool)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return false, false
	}
	return value.True(), true
}

func (c cursor) conditional(n Node, e *expr.Conditional, path address.Path) {
	ops, condition := c.Operands(n), n.With(e.Condition)
	taken, other := ops[0].Node, ops[2].Node
	isKnownIn := func(n Node) bool {
		part, found := address.Follow(c.Value(n), path)
		return !found || part.IsKnown()
	}
	switch decided := ops[0].Use == Taken; {
	case decided && (isKnownIn(n) || !c.Value(taken).IsKnown() || c.Value(n).IsKnown() && !isKnownIn(taken)):
		note := "is false"
		if taken.Expr == e.TrueResult {
			note = "is true"
		}
		c.via(TrailStep{Range: e.Condition.Range(), Note: note})
		c.visit(taken, path)
		c.selectedBy(condition)
	case c.failed(n):
	case decided: // the branches' common type is unknown
		c.holesOf(taken)
		c.holesOf(other)
	default:
		c.via(TrailStep{Range: e.Condition.Range(), Note: "this condition is unknown"})
		c.computed().visit(condition, nil)
	}
}

func (c cursor) template(n Node, e *expr.Template) {
	operands := 0
	for _, part := range e.Parts {
		if text, ok := part.(*hclsyntax.LiteralValueExpr); !ok || !text.Val.IsKnown() {
			operands++
		}
	}
	if operands == 0 {
		c.origin(e.SrcRange, c.Unmarked(n))
		return
	}
	if c.failed(n) {
		return
	}
	c.via(TrailStep{Range: e.SrcRange})
	inner := c.oneOf(operands)
	for _, part := range e.Parts {
		if text, ok := part.(*hclsyntax.LiteralValueExpr); ok && text.Val.IsKnown() {
			inner.withoutSteps().origin(text.SrcRange, text.Val)
		} else {
			inner.visit(n.With(part), nil)
		}
	}
}

func (c cursor) binary(n Node, e *expr.Binary) {
	c.via(TrailStep{Range: e.SrcRange})
	left, right := n.With(e.LHS), n.With(e.RHS)
	var path address.Path
	if c.Value(left).IsNull() || c.Value(right).IsNull() {
		path = address.Path{shape} // a test for null reads no content
	}
	for _, operand := range []Node{left, right} {
		if c.Value(n).IsKnown() && !c.Value(operand).IsKnown() {
			continue // the other operand settled it
		}
		c.indented().operand(operand, path)
	}
}

// operand leaves a literal out of the steps, since the step above shows it.
func (c cursor) operand(n Node, path address.Path) {
	if _, literal := n.Expr.(*hclsyntax.LiteralValueExpr); literal {
		c.noSteps = true
	}
	c.visit(n, path)
}

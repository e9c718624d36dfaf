package findings

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// survey walks forward through expressions, in the very scopes that a trace will
// meet, so that a node found here is recognised there.
type survey struct {
	interests map[expr.Expr]interest
	// memos holds the loop-invariant nodes that have been walked.
	memos map[trace.Node]bool
}

// interest is what the rules make of an expression's syntax.
type interest struct {
	rules []*rule
	// within is set if any rule concerns the expression or a part of it.
	within bool
}

// position is the expression being surveyed.
type position struct {
	vertex
	cell *eval.Cell
	// block is the address of the instance or nested block that holds it.
	block string
}

func newSurvey() survey {
	return survey{interests: map[expr.Expr]interest{}, memos: map[trace.Node]bool{}}
}

func (c *check) interestIn(e expr.Expr) interest {
	found, known := c.interests[e]
	if known || e == nil {
		return found
	}
	for _, r := range c.rules {
		if r.concerns != nil && r.concerns(c, e) {
			found.rules = append(found.rules, r)
		}
	}
	found.within = len(found.rules) > 0 || callTo(e, "templatefile") != nil
	for _, child := range expr.Children(e) {
		found.within = found.within || c.interestIn(child).within
	}
	c.interests[e] = found
	return found
}

func (c *check) surveyAll() {
	c.EachCell(func(cell *eval.Cell) {
		if cell.HasEvalError && !cell.Value.IsKnown() || cell.Kind == model.BlockVariable {
			return
		}
		c.here = position{vertex: vertex{tree: cell.Module.Tree}, cell: cell}
		for _, root := range []expr.Expr{cell.Expr, cell.Repeat} {
			c.here.root = root
			c.walk(c.In(cell.Module, root))
		}
		if cell.Body == nil || !c.interestIn(cell.Body).within {
			return
		}
		for _, instance := range cell.Instances {
			c.here.block = instance.Address
			c.walk(trace.Node{Expr: cell.Body, Scope: c.Scope(instance)})
		}
	})
}

func (c *check) walk(n trace.Node) {
	found := c.interestIn(n.Expr)
	if !found.within {
		return
	}
	c.Run.Spend(1)
	for _, c.rule = range found.rules {
		c.rule.inspect(c, n)
	}
	switch e := n.Expr.(type) {
	case *expr.Memo:
		if inner := c.Inside(n, e); !c.memos[inner] {
			c.memos[inner] = true
			c.walk(inner)
		}
	case *expr.Body:
		c.walkBody(n, e)
	case *expr.For:
		c.walkLoop(n, e)
	case *expr.Splat:
		c.walk(n.With(e.Source))
	case *expr.Conditional:
		c.walk(n.With(e.Condition))
		if truth, known := c.Truth(n.With(e.Condition)); truth {
			c.walk(n.With(e.TrueResult))
		} else if known {
			c.walk(n.With(e.FalseResult))
		}
	case *expr.Call:
		c.walkCall(n, e)
	default:
		for _, child := range expr.Children(e) {
			c.walk(n.With(child))
		}
	}
}

func (c *check) walkBody(n trace.Node, body *expr.Body) {
	outer := c.here
	enter := func(root expr.Expr) {
		if c.here = outer; body == outer.cell.Body {
			c.here.root = root
		}
	}
	for _, argument := range body.Arguments {
		enter(argument.Expr)
		c.walk(n.With(argument.Expr))
	}
	for _, group := range body.Groups {
		wanted := false
		for _, block := range group.Blocks {
			if wanted = wanted || c.interestIn(block.Body).within; block.Loop != nil {
				enter(block.Loop.Collection)
				c.walk(n.With(block.Loop.Collection))
			}
		}
		if !wanted {
			continue
		}
		for i, item := range c.Items(group, n.Scope) {
			enter(item.Block.Body)
			switch c.here.block += "." + group.Name; {
			case item.Block.Label != nil:
				c.here.block += address.Step{Kind: address.Key, Name: item.Label}.String()
			case !group.IsSingle():
				c.here.block += address.At(i).String()
			}
			c.walk(trace.Node{Expr: item.Block.Body, Scope: item.Scope})
		}
	}
	c.here = outer
}

func (c *check) walkLoop(n trace.Node, e *expr.For) {
	c.walk(n.With(e.CollExpr))
	if !c.interestIn(e.KeyExpr).within && !c.interestIn(e.ValExpr).within && !c.interestIn(e.CondExpr).within {
		return
	}
	loop := c.Loop(n, e)
	for i := range loop.Iterations {
		if c.interestIn(e.CondExpr).within {
			c.walk(trace.Node{Expr: e.CondExpr, Scope: loop.Scope(i)})
		}
	}
	for _, i := range loop.Made {
		c.walk(trace.Node{Expr: e.KeyExpr, Scope: loop.Scope(i)})
		c.walk(trace.Node{Expr: e.ValExpr, Scope: loop.Scope(i)})
	}
}

func (c *check) walkCall(n trace.Node, e *expr.Call) {
	for _, operand := range e.Operands() {
		c.walk(n.With(operand))
		if e.Function == "try" && !c.fails(n.With(operand)) {
			break
		}
	}
	if e.Function == "templatefile" && expr.FrameOf(n.Scope).Caller == nil {
		if rendering := c.Rendering(n, e); rendering != nil {
			c.walk(trace.Node{Expr: rendering.Body, Scope: rendering.Scope})
		}
	}
}

func (c *check) fails(n trace.Node) bool {
	_, diags := c.Evaluate(n)
	return diags.HasErrors()
}

package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// Forward walks from an expression into its parts: operands, each iteration of
// a for, nested blocks and templates. It follows no reference. Its scopes are
// those that a trace meets, so a Node found here is recognised there.
//
// S is what a Visit hands down to the parts of its node, such as an address.
type Forward[S any] struct {
	// Follow is the set of uses to go into.
	Follow Use
	// Wanted, if set, spares the evaluation of syntax in which there is nothing to find.
	Wanted func(expr.Expr) bool
	// Seen, if not nil, makes the walk visit a loop-invariant expression once, outside its loop.
	Seen map[Node]bool
	// Visit sees a part before the parts inside it, and says whether to go into those.
	Visit func(part Part, outer S) (inner S, enter bool)
}

// Part is a node that a Forward walk has come to, without parentheses and other wrappers.
type Part struct {
	Operand
	// Parent is the node that it is a part of, and is zero at the start.
	Parent Node
	// Key is set for the value of an object's item, or of an iteration with a key.
	Key Node
	// Path leads from a Parent that is a body to its argument or nested block.
	// Argument or Block says which that is.
	Path     address.Path
	Argument *expr.Argument
	Block    *expr.Block
}

// Walk visits n and all that is in it.
func (f Forward[S]) Walk(t *Tracer, n Node, state S) {
	f.Follow |= Taken
	f.walk(t, Part{Operand: Operand{Node: n, Use: Taken}}, state)
}

func (f *Forward[S]) wants(e expr.Expr) bool { return e != nil && (f.Wanted == nil || f.Wanted(e)) }

func (f *Forward[S]) walk(t *Tracer, part Part, state S) {
	if part.Use&f.Follow == 0 || !f.wants(part.Node.Expr) {
		return
	}
	t.Run.Spend(1)
	for bare := expr.Unwrap(part.Node.Expr); part.Node.Expr != bare; {
		memo, invariant := part.Node.Expr.(*expr.Memo)
		if !invariant || f.Seen == nil {
			part.Node.Expr = expr.Children(part.Node.Expr)[0]
			continue
		}
		if part.Node = t.Inside(part.Node, memo); f.Seen[part.Node] {
			return
		}
		f.Seen[part.Node] = true
	}
	if state, enter := f.Visit(part, state); enter {
		f.enter(t, part.Node, state)
	}
}

func (f *Forward[S]) enter(t *Tracer, n Node, state S) {
	into := func(inner Node, use Use, part Part) {
		part.Operand, part.Parent = Operand{Node: inner, Use: use}, n
		f.walk(t, part, state)
	}
	switch e := n.Expr.(type) {
	case *expr.Body:
		f.body(t, n, e, into)
		return
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			into(n.With(item.KeyExpr), Names, Part{})
			into(n.With(item.ValueExpr), Taken, Part{Key: n.With(item.KeyExpr)})
		}
		return
	case *expr.For:
		f.iterations(t, n, e, into)
	case *expr.Call:
		if f.Follow&Rendered != 0 && e.Traits.Flow == funcs.Renders {
			if rendering := t.Rendering(n, e); rendering != nil {
				into(Node{rendering.Body, rendering.Scope}, Rendered, Part{})
			}
		}
	}
	if slices.ContainsFunc(expr.Children(n.Expr), f.wants) {
		for _, operand := range t.Operands(n) {
			f.walk(t, Part{Operand: operand, Parent: n}, state)
		}
	}
}

func (f *Forward[S]) iterations(t *Tracer, n Node, e *expr.For, into func(Node, Use, Part)) {
	if !f.wants(e.KeyExpr) && !f.wants(e.ValExpr) && !f.wants(e.CondExpr) {
		return
	}
	loop := t.Loop(n, e)
	if f.wants(e.CondExpr) {
		for i := range loop.Iterations {
			into(Node{e.CondExpr, loop.Scope(i)}, Repeats, Part{})
		}
	}
	for _, i := range loop.Made {
		key := Node{e.KeyExpr, loop.Scope(i)}
		into(key, Names, Part{})
		into(key.With(e.ValExpr), Taken, Part{Key: key})
	}
}

func (f *Forward[S]) body(t *Tracer, n Node, e *expr.Body, into func(Node, Use, Part)) {
	for _, argument := range e.Arguments {
		if f.wants(argument.Expr) {
			into(n.With(argument.Expr), Taken, Part{Argument: argument, Path: address.Path{address.Name(argument.Name, cty.EmptyObject)}})
		}
	}
	for _, group := range e.Groups {
		wanted := false
		for _, block := range group.Blocks {
			wanted = wanted || f.wants(block.Body)
			if block.Loop != nil {
				into(n.With(block.Loop.Collection), Repeats, Part{Block: block})
			}
		}
		if !wanted {
			continue
		}
		for i, item := range t.Items(group, n.Scope) {
			path := address.Path{address.Name(group.Name, cty.EmptyObject)}
			if group.Nesting == schema.Map {
				path = path.Then(address.Name(item.Label, cty.EmptyObject))
			} else if !group.IsSingle() {
				path = path.Then(address.At(i))
			}
			into(Node{item.Block.Body, item.Scope}, Taken, Part{Block: item.Block, Path: path})
		}
	}
}

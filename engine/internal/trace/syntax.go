package trace

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
)

// visit traces a part of a node's value.
func (c cursor) visit(n Node, path address.Path) {
	c.Run.Descend(4, n.Expr.Range())
	c.eachLeaf(sequenceKey{node: n}, c.Value(n), path, func(c cursor, path address.Path, part cty.Value) {
		holes := c.holes
		c.observeAndDispatch(n, path, part)
		if !part.IsKnown() && c.holes == holes && c.Observe == nil && c.role == InValue {
			hole := Source{Hole: Unwritten, Range: n.Expr.Range(), Note: "depends on what only the provider knows"}
			if c.inSecret && (c.Run.SecretsAsUnknown || c.Result.Guesses.Any()) {
				hole.Hole, hole.Name, hole.Note = LeftByError, "a secret", "a guest's expression cannot read it"
			}
			c.hole(hole)
		}
	})
	c.Run.Descend(-4, n.Expr.Range())
}

func (c cursor) dispatch(n Node, path address.Path, part cty.Value) {
	switch n.Expr.(type) {
	case *expr.Ref, *expr.Select, *expr.Index, *expr.For, *expr.Splat, *expr.Call, *expr.Binary, *link.Link:
		if c.failed(n) {
			return
		}
	}
	switch e := n.Expr.(type) {
	case *expr.Memo:
		c.observeAndDispatch(c.Inside(n, e), path, part)
	case *hclsyntax.ParenthesesExpr:
		c.visit(n.With(e.Expression), path)
	case *hclsyntax.TemplateWrapExpr:
		c.visit(n.With(e.Wrapped), path)
	case *expr.Override:
		c.visit(n.With(e.Expression), path)
		c.replaced(n.With(e.Replaced), path)
	case *hclsyntax.LiteralValueExpr:
		if part.IsKnown() {
			c.origin(e.SrcRange, part)
		} else if !c.generated(e.SrcRange, part) {
			c.errorHole(e.SrcRange, "")
		}
	case *expr.Ref:
		c.reference(n, e, path)
	case *eval.Derived:
		c.derived(e, path, part)
	case *link.Link:
		c.link(n, e, path)
	case *link.Term:
		c.term(e, path, part)
	case *expr.Select:
		c.visit(n.With(e.Source), path.Under(address.FromTraversal(e.Traversal)...))
	case *expr.Index:
		c.index(n.With(e.Collection), n.With(e.Key), path)
	case *hclsyntax.TupleConsExpr:
		c.tuple(n, e, path, part)
	case *hclsyntax.ObjectConsExpr:
		c.object(n, e, path, part)
	case *expr.Body:
		c.body(n, e, path)
	case *expr.For:
		c.loop(n, e, path)
	case *expr.Splat:
		c.splat(n, e, path)
	case *expr.Conditional:
		c.conditional(n, e, path)
	case *expr.Call:
		c.call(n, e, path)
	case *expr.Template:
		c.template(n, e)
	case *hclsyntax.TemplateJoinExpr:
		c.computed().visit(n.With(e.Tuple), nil)
	case *expr.Binary:
		c.binary(n, e)
	case *hclsyntax.UnaryOpExpr:
		if _, signed := e.Val.(*hclsyntax.LiteralValueExpr); signed {
			c.origin(e.SrcRange, part)
		} else {
			c.via(TrailStep{Range: e.SrcRange})
			c.computed().visit(n.With(e.Val), nil)
		}
	default:
		c.errorHole(n.Expr.Range(), "")
	}
}

// observeAndDispatch goes on at a node that has the same value.
func (c cursor) observeAndDispatch(n Node, path address.Path, part cty.Value) {
	if c.observe(Visit{Node: n, Path: path, Value: part}) {
		c.dispatch(n, path, part)
	}
}

// failed reports whether an error in the node itself left its whole value
// unknown, and if so ends the walk.
func (c cursor) failed(n Node) bool {
	if n == c.FollowFailed {
		return false
	}
	value, diags := c.Evaluate(n)
	if value.IsKnown() || !diags.HasErrors() {
		return false
	}
	c.errorHole(*cmp.Or(diags[0].Subject, n.Expr.Range().Ptr()), diags[0].Summary)
	return true
}

func (c cursor) index(collection, key Node, path address.Path) {
	plain := c.Unmarked(key)
	if !ctyval.IsScalar(plain) {
		c.computed().visit(key, nil)
		return
	}
	c.secretKeys = c.secretKeys || c.Value(key).IsMarked()
	c.visit(collection, path.Under(address.FromKey(plain)))
	c.selectedBy(key)
}

func (c cursor) tuple(n Node, e *hclsyntax.TupleConsExpr, path address.Path, part cty.Value) {
	if path.Whole() {
		c.origin(e.SrcRange, part)
		return
	}
	if _, step, ok := address.Pick(c.Unmarked(n), path[0]); ok && !isKeyOf(path[1:]) {
		c.visit(n.With(e.Exprs[step.Index]), path[1:])
	}
}

func isKeyOf(path address.Path) bool { return len(path) == 1 && path[0].Kind == address.KeyOf }

// text gives a node's value as a key.
func (t *Tracer) text(n Node) (string, bool) {
	key := t.Unmarked(n)
	if !ctyval.IsScalar(key) {
		return "", false
	}
	return expr.Text(key), true
}

// ItemsFor lists the items of an object that have a key, as written.
func (t *Tracer) ItemsFor(n Node, e *hclsyntax.ObjectConsExpr, name string) (items []int) {
	if len(e.Items) > 8 {
		return t.objects.get(n, func() map[string][]int {
			index := make(map[string][]int, len(e.Items))
			for i, item := range e.Items {
				if key, ok := t.text(n.With(item.KeyExpr)); ok {
					index[key] = append(index[key], i)
				}
			}
			return index
		})[name]
	}
	for i, item := range e.Items {
		if key, ok := t.text(n.With(item.KeyExpr)); ok && key == name {
			items = append(items, i)
		}
	}
	return items
}

func (c cursor) object(n Node, e *hclsyntax.ObjectConsExpr, path address.Path, part cty.Value) {
	if !c.Value(n).IsKnown() {
		if !c.failed(n) {
			for _, item := range e.Items {
				c.holesOf(n.With(item.KeyExpr))
			}
		}
		return
	}
	if path.Whole() {
		c.origin(e.SrcRange, part)
		return
	}
	items := c.ItemsFor(n, e, path[0].Text())
	if len(items) == 0 {
		return
	}
	last := e.Items[items[len(items)-1]]
	if isKeyOf(path[1:]) {
		c.visit(n.With(last.KeyExpr), nil)
		return
	}
	c.visit(n.With(last.ValueExpr), path[1:])
	for _, earlier := range items[:len(items)-1] {
		c.replaced(n.With(e.Items[earlier].ValueExpr), path[1:])
	}
}

// holesOf traces the unknown parts of an operand.
func (c cursor) holesOf(n Node) { c.holesAt(n, nil) }

func (c cursor) holesAt(n Node, under address.Path) {
	value, ok := address.Follow(c.Value(n), under)
	if !ok || value.IsWhollyKnown() {
		return
	}
	address.Leaves(value, under, func(path address.Path, leaf cty.Value) {
		if !leaf.IsKnown() {
			c.computed().visit(n, path)
		}
	})
}

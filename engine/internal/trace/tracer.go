package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Node is an expression in a scope.
type Node struct {
	Expr  expr.Expr
	Scope expr.Scope
}

// With gives another expression in the same scope.
func (n Node) With(e expr.Expr) Node { return Node{e, n.Scope} }

// Module gives the module instance that the node is evaluated in. It is nil for
// a constant.
func (n Node) Module() *eval.Module {
	module, _ := expr.FrameOf(n.Scope).Host.(*eval.Module) // a constant has no host
	return module
}

// Tracer walks one Result. It is not safe for concurrent use, and its methods
// must be called inside Run.Do.
type Tracer struct {
	Result *eval.Result
	Run    *expr.Run

	values     cache[Node, evaluated]
	scopes     cache[*eval.Instance, expr.Scope]
	loops      cache[Node, *Loop]
	objects    cache[Node, map[string][]int]
	arguments  cache[Node, []Argument]
	holders    cache[Node, map[string][]int]
	sources    cache[Node, []address.Path]
	groups     cache[groupKey, []expr.Item]
	renderings cache[Node, *expr.Rendering]
	textPieces cache[Node, []piece]
	sequences  cache[sequenceKey, *sequence]
	pieces     cache[string, []link.Piece]
	documents  cache[documentKey, datafile.Locator]
	wholeFiles cache[string, hcl.Range]
}

type evaluated struct {
	value cty.Value
	diags hcl.Diagnostics
}

// New returns a tracer that evaluates with run.
func New(result *eval.Result, run *expr.Run) *Tracer { return &Tracer{Result: result, Run: run} }

// cache is a map whose entries are built on first use. Its zero value is ready.
type cache[K comparable, V any] map[K]V

func (c *cache[K, V]) get(key K, build func() V) V {
	value, ok := (*c)[key]
	if !ok {
		if *c == nil {
			*c = cache[K, V]{}
		}
		value = build()
		(*c)[key] = value
	}
	return value
}

// Evaluate gives a node's value and errors.
func (t *Tracer) Evaluate(n Node) (cty.Value, hcl.Diagnostics) {
	switch n.Expr.(type) {
	case *hclsyntax.LiteralValueExpr, *expr.Ref, *expr.Memo: // evaluating these is as cheap as the cache
		return n.Expr.Value(n.Scope)
	}
	n = outsideLoops(n)
	result := t.values.get(n, func() evaluated {
		value, diags := n.Expr.Value(n.Scope)
		return evaluated{value, diags}
	})
	return result.value, result.diags
}

// Value gives a node's value.
func (t *Tracer) Value(n Node) cty.Value {
	value, _ := t.Evaluate(n) // an error leaves an unknown
	return value
}

// Unmarked gives a node's value without its outer marks.
func (t *Tracer) Unmarked(n Node) cty.Value {
	value, _ := t.Value(n).Unmark()
	return value
}

// remember notes a value that the evaluation already has, so that n is not evaluated again.
func (t *Tracer) remember(n Node, value cty.Value) Node {
	if value.IsKnown() {
		t.values.get(n, func() evaluated { return evaluated{value: value} })
	}
	return n
}

// Inside gives the node within a loop-invariant expression. It is the same in every iteration.
func (t *Tracer) Inside(n Node, e *expr.Memo) Node {
	return t.remember(Node{e.Expression, expr.FrameOf(n.Scope).Root}, t.Value(n))
}

// In gives an expression in a module instance's own scope.
func (t *Tracer) In(module *eval.Module, e expr.Expr) Node { return Node{e, t.Run.Scope(module)} }

// Constant gives an expression from a default or a layer.
func (t *Tracer) Constant(e expr.Expr) Node { return Node{e, t.Run.Scope(nil)} }

// Scope gives an instance's scope, the same one each time.
func (t *Tracer) Scope(instance *eval.Instance) expr.Scope {
	return t.scopes.get(instance, func() expr.Scope { return instance.Scope(t.Run) })
}

// Body gives the node of a resource instance's content, or of a call's inputs.
func (t *Tracer) Body(instance *eval.Instance) Node {
	n := Node{instance.Cell.Body, t.Scope(instance)}
	if instance.Child != nil || t.Run.SecretsAsUnknown { // Written is then not the body's value
		return n
	}
	return t.remember(n, instance.Written)
}

// Node traces a part of an expression's value.
func (t *Tracer) Node(n Node, path address.Path, query Query) *Trail {
	return t.start(query, func(c cursor) { c.visit(n, path) })
}

// Cell traces a part of what a reference to a declaration gives.
func (t *Tracer) Cell(cell *eval.Cell, path address.Path, query Query) *Trail {
	return t.start(query, func(c cursor) { c.cell(cell, path) })
}

// Written traces a part of what is written for an instance.
func (t *Tracer) Written(instance *eval.Instance, path address.Path, query Query) *Trail {
	return t.start(query, func(c cursor) {
		if instance.Child == nil {
			c.rewrite(instance, path)
			c.visit(t.Body(instance), path)
			return
		}
		c.eachLeaf(sequenceKey{instance: instance, written: true}, instance.Written, path, func(c cursor, path address.Path, _ cty.Value) {
			if path.Whole() {
				c.origin(instance.Cell.Range, cty.NilVal)
			} else {
				c.cell(instance.Child.Cell("var."+path[0].Text()), path[1:])
			}
		})
	})
}

func (t *Tracer) start(query Query, from func(cursor)) *Trail {
	w := &walk{Tracer: t, Query: query, cited: map[sourceKey]bool{}, visited: map[cellKey]bool{}}
	from(cursor{walk: w, copied: true, literalOrigin: literalOrigin{kind: model.FromFile, layer: model.NoLayer}})
	trail := &w.trail
	for _, sources := range [][]Source{trail.Origins, trail.SelectedBy} {
		slices.SortStableFunc(sources, func(a, b Source) int { return b.rank() - a.rank() })
	}
	trail.Overridden = slices.DeleteFunc(trail.Overridden, func(s Source) bool { return w.cited[s.key(InValue)] })
	return trail
}

// rank puts first the origin that a reader most wants to see.
func (s Source) rank() int {
	const aboveAnyLayer = 1 << 20
	switch s.Kind {
	case model.FromUnknown:
		return aboveAnyLayer + 1
	case model.FromAssumed, model.FromState, model.FromPlan, model.FromMock, model.FromRoot:
		return aboveAnyLayer
	default:
		return s.Layer
	}
}

package findings

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var (
	shape = address.Step{Kind: address.Shape}
	keyOf = address.Step{Kind: address.KeyOf}
)

// confirmer traces results backward, to see which candidates they pass.
type confirmer struct {
	*query.Query
	candidates map[anchor]map[string][]*candidate
	readers    config.Readers
	// shared keeps the hits behind a call such as jsonencode, which many results may read.
	shared map[trace.Node]*traceHits
	// unordered holds the operands whose order makes no difference.
	unordered map[expr.Expr]bool
}

// traceHits is the candidates that one trace passed.
type traceHits struct {
	hits []*candidate
	// orderLostAt is the length of the shortest path so far that starts with a
	// position that makes no difference: 2 for [0].name in toset(list). A shorter
	// path is inside one element, where order still counts.
	orderLostAt int
	// ofKey is set if what is traced is the key of an instance.
	ofKey bool
}

func pathKey(path address.Path) string {
	var key strings.Builder
	for _, step := range path {
		key.WriteString(step.Text())
		key.WriteByte(0)
	}
	return key.String()
}

// confirmAll counts the candidates that reach a result, and lists what they reach.
func confirmAll(q *query.Query, found *check) {
	if len(found.candidates) == 0 {
		return
	}
	c := &confirmer{q, found.candidates, q.Result.Config.ReadersOf(found.sites...), map[trace.Node]*traceHits{}, map[expr.Expr]bool{}}
	c.EachCell(func(cell *eval.Cell) {
		if cell.Repetition == model.ForEach && c.readers.HasExpr(cell.Module.Tree, cell.Repeat) {
			c.keys(cell)
		}
		if !isResult(cell) || !c.readers.HasDecl(cell.Module.Tree, cell.Decl) {
			return
		}
		if cell.Kind == model.BlockOutput {
			c.leaves(query.Target{Cell: cell}, cell.Value, nil)
		}
		for _, instance := range cell.Instances {
			for step, part := range children(instance.Written) {
				if c.readers.HasPart(cell.Module.Tree, cell.Body, step.Name) {
					c.leaves(query.Whole(instance), part, address.Path{step})
				}
			}
		}
	})
	for _, cause := range found.causes {
		if len(cause.byReference) > 0 && cause.first == nil {
			c.confirmByReference(cause)
		}
	}
}

// isResult picks resources, calls that are not loaded and the root's outputs.
func isResult(cell *eval.Cell) bool {
	if cell.Kind == model.BlockOutput {
		return cell.Module.Instance == nil
	}
	return cell.Body != nil && cell.Module.Children[cell.Decl] == nil
}

func (c *confirmer) leaves(target query.Target, value cty.Value, under address.Path) {
	ask := c.TraceFunc(target)
	c.Show.EachLeaf(value, under, func(path address.Path, _ cty.Value) {
		c.follow(&traceHits{}, ask, path, target.Base(), path.String())
	})
}

// keys traces the keys of a block's instances, which are a part of each.
func (c *confirmer) keys(cell *eval.Cell) {
	ask, isSet := c.NodeTraceFunc(c.Trace.In(cell.Module, cell.Repeat)), cell.Value.Type().IsSetType()
	for _, instance := range cell.Instances {
		c.follow(&traceHits{ofKey: !isSet}, ask, query.KeyPath(instance), instance.Address, "")
	}
}

func (c *confirmer) follow(t *traceHits, ask query.TraceFunc, path address.Path, result, part string) {
	t.orderLostAt = math.MaxInt
	ask(path, trace.Query{Observe: func(v trace.Visit) bool { return c.observe(t, v) }})
	for _, found := range t.hits {
		found.cause.count(found)
		found.cause.results[result] = true
		found.cause.list(result + part)
	}
}

func (c *confirmer) observe(t *traceHits, v trace.Visit) bool {
	// What comes through another resource is reported on that one.
	if v.Instance != nil || v.Cell != nil && !c.readers.HasDecl(v.Cell.Module.Tree, v.Cell.Decl) {
		return false
	}
	c.noteOrder(t, v)
	parts := v.Path.Parts()
	if byPath := c.candidates[anchor{v.Node, v.Cell}]; byPath != nil {
		for n := range len(parts) + 1 {
			for _, found := range byPath[pathKey(parts[:n])] {
				if t.reaches(found, v.Path, v.Path[n:]) {
					t.hits = append(t.hits, found)
				}
			}
		}
	}
	if v.Value.Type().IsPrimitiveType() && len(v.Path) == 0 && functionOf(v.Node.Expr).Has(funcs.Aggregates) {
		t.hits = append(t.hits, c.hitsBehind(v.Node).hits...)
		return false
	}
	if callOf(v.Node.Expr, funcs.PicksByKey, funcs.FirstValid) != nil {
		c.followMisses(t, v.Node)
	}
	return true
}

func (t *traceHits) reaches(found *candidate, path, below address.Path) bool {
	if found.confirmBy == byOrder && len(path.Parts()) >= t.orderLostAt {
		return false
	}
	return found.isWrong == nil || found.isWrong(below) || found.losesEntry && t.ofKey && !isValue(below)
}

// hitsBehind traces a call once, however many results read it.
func (c *confirmer) hitsBehind(n trace.Node) *traceHits {
	t := c.shared[n]
	if t == nil {
		t = &traceHits{orderLostAt: math.MaxInt}
		c.shared[n] = t
		c.Trace.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool { return v.Node == n || c.observe(t, v) }})
		seen := map[*cause]bool{}
		t.hits = slices.DeleteFunc(t.hits, func(hit *candidate) bool { // one of each cause is enough
			again := seen[hit.cause]
			seen[hit.cause] = true
			return again
		})
	}
	return t
}

// followMisses traces the map in which lookup or try did not find a key, since a
// candidate may be why it is not there.
func (c *confirmer) followMisses(t *traceHits, n trace.Node) {
	observe := func(v trace.Visit) bool { return c.observe(t, v) }
	for _, operand := range c.Trace.Operands(n) {
		switch operand.Node.Expr.(type) {
		case *expr.Ref, *expr.Select, *expr.Index:
			if operand.Use == trace.Failed {
				c.Trace.Node(operand.Node, nil, trace.Query{Observe: observe, FollowFailed: operand.Node})
			}
		}
		if operand.Use == trace.Empty {
			c.Trace.Node(operand.Node, address.Path{shape}, trace.Query{Observe: observe})
		}
	}
}

// confirmByReference is for a cause that no trace has come to.
func (c *confirmer) confirmByReference(found *cause) {
	var sites []config.Site
	for _, proposed := range found.byReference {
		sites = append(sites, proposed.site())
	}
	readers := c.Result.Config.ReadersOf(sites...)
	c.EachCell(func(cell *eval.Cell) {
		tree, exists := cell.Module.Tree, len(cell.Instances) > 0 || cell.Kind == model.BlockOutput
		if readers.HasExpr(tree, cell.Repeat) || isResult(cell) && exists && readers.HasDecl(tree, cell.Decl) {
			found.count(found.byReference[0])
			found.list(cell.Address())
		}
	})
}

// noteOrder records the positions on a trace that make no difference: those in a
// set, and in a list that is sorted, summed or turned into a map.
func (c *confirmer) noteOrder(t *traceHits, v trace.Visit) {
	parts := v.Path.Parts()
	for i, step := range parts {
		if step.Kind == address.Member {
			t.orderLostAt = min(t.orderLostAt, len(parts)-i)
		}
	}
	if c.unordered[v.Node.Expr] && len(parts) > 0 {
		t.orderLostAt = min(t.orderLostAt, len(parts))
	}
	switch e := v.Node.Expr.(type) {
	case *expr.For:
		if _, decided := c.unordered[e.CollExpr]; !decided {
			isKey := func(ref *expr.Ref) bool { return ref.Loop == e.Loop && ref.Name == e.KeyVar }
			c.unordered[e.CollExpr] = e.KeyExpr != nil && !e.Group && !slices.ContainsFunc(expr.LoopRefs(e), isKey)
		}
	case *expr.Call:
		if function := functionOf(e); function.Has(funcs.IgnoresOrder) {
			for _, arg := range e.Args {
				c.unordered[arg] = function.Flow != funcs.Merges || e.ExpandFinal && arg == e.Args[len(e.Args)-1]
			}
		}
	}
}

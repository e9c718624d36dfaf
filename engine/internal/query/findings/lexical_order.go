package findings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var lexicalOrder = rule{
	code: "lexical-order", severity: model.Note,
	description: "Keys that are numbers are ordered as text, so 10 comes before 2.",
	help:        "A map sorts its keys as text. Iterate over a list, or pad the keys with zeros.",
	concerns: func(_ *check, e expr.Expr) bool {
		body, isBody := e.(*expr.Body)
		return isBody && len(orderedDynamics(body)) > 0 || listedFrom(e) != nil
	},
	inspect: (*check).findTextOrder,
}

// listedFrom gives the collection that an expression makes a list of, or nil.
func listedFrom(e expr.Expr) expr.Expr {
	if loop, ok := e.(*expr.For); ok && loop.KeyExpr == nil {
		return loop.CollExpr
	}
	return nil
}

// mapBehind sees through the keys(m) or values(m) that a loop runs over.
func mapBehind(collection expr.Expr) expr.Expr {
	if call := callTo(expr.Unwrap(collection), "keys", "values"); call != nil && len(call.Args) == 1 && !call.ExpandFinal {
		return call.Args[0]
	}
	return collection
}

type dynamic struct {
	name       string
	collection expr.Expr
}

// orderedDynamics lists the dynamic blocks whose order the provider keeps.
func orderedDynamics(body *expr.Body) (all []dynamic) {
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			if block.Loop != nil && group.Nesting == schema.List {
				all = append(all, dynamic{group.Name, block.Loop.Collection})
			}
		}
	}
	return all
}

func (c *check) findTextOrder(n trace.Node) {
	if body, ok := n.Expr.(*expr.Body); ok {
		for _, d := range orderedDynamics(body) {
			collection := n.With(mapBehind(d.collection))
			if pair, found := misordered(c.Plain(collection), nil); found {
				describe := func() model.Diagnostic { return c.describeTextOrder(collection, pair, "The "+d.name+" blocks are") }
				c.report(d.collection.Range(), "", describe, c.here.block+"."+d.name)
			}
		}
		return
	}
	collection := n.With(mapBehind(listedFrom(n.Expr)))
	pair, found := misordered(c.Plain(collection), nil)
	if loop, ok := n.Expr.(*expr.For); ok && found && loop.CondExpr != nil {
		pair, found = misordered(c.Plain(collection), c.Loop(n, loop))
	}
	if found {
		c.suspect(suspect{
			at: n.Expr.Range(), anchor: anchor{node: n}, proof: byOrder, spoils: func(below address.Path) bool { return !below.Whole() },
			describe: func() model.Diagnostic { return c.describeTextOrder(collection, pair, "The list is") },
		})
	}
}

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// misordered finds two neighbours, in a map whose keys are all numbers, of which
// the greater comes first. A loop, if given, says which keys are kept.
func misordered(collection cty.Value, loop *trace.Loop) (pair [2]address.Step, found bool) {
	if !isMap(collection) || size(collection) < 2 {
		return pair, false
	}
	// One name that is no number settles it, without sorting them all.
	if collection.Type().IsObjectType() {
		for name := range collection.Type().AttributeTypes() {
			if !numeral.MatchString(name) {
				return pair, false
			}
		}
	}
	var previous address.Step
	position, greatest := -1, math.Inf(-1)
	address.Children(collection, func(step address.Step, _ cty.Value) bool {
		if !numeral.MatchString(step.Name) {
			found = false
			return false
		}
		if position++; loop != nil {
			if _, kept := slices.BinarySearch(loop.Made, position); !kept {
				return true
			}
		}
		number, _ := strconv.ParseFloat(step.Name, 64) // too great a number gives infinity
		if number < greatest && !found {
			pair, found = [2]address.Step{previous, step}, true
		}
		previous, greatest = step, max(greatest, number)
		return true
	})
	return pair, found
}

func (c *check) describeTextOrder(collection trace.Node, pair [2]address.Step, subject string) model.Diagnostic {
	source := part{node: collection}
	early, late := c.showKeys(source, pair[:1]), c.showKeys(source, pair[1:])
	return model.Diagnostic{
		Summary:   fmt.Sprintf("%s comes before %s, since keys sort as text", early, late),
		Detail:    fmt.Sprintf("%s in the order of the keys of %s. They look like numbers, but a map sorts its keys as text.", subject, c.nameOf(collection.Expr)),
		Mend:      `If the order matters, iterate over a list, or pad the keys with zeros, as format("%05d", key) does.`,
		Iteration: c.loopKeys(collection),
		Related: []model.Related{
			c.written(source.then(pair[0], keyOf), "%s comes first", early),
			c.written(source.then(pair[1], keyOf), "%s comes after it", late),
		},
	}
}

// noteOrder records the positions on a trace that make no difference: those in a
// set, and in a list that is sorted, summed or turned into a map.
func (r *reach) noteOrder(p *passage, v trace.Visit) {
	parts := v.Path.Parts()
	for i, step := range parts {
		if step.Kind == address.Member {
			p.forgets = min(p.forgets, len(parts)-i)
		}
	}
	if r.unordered[v.Node.Expr] && len(parts) > 0 {
		p.forgets = min(p.forgets, len(parts))
	}
	switch e := v.Node.Expr.(type) {
	case *expr.For:
		if _, decided := r.unordered[e.CollExpr]; !decided {
			r.unordered[e.CollExpr] = e.KeyExpr != nil && !e.Group && !readsKey(e)
		}
	case *expr.Call:
		if callTo(e, "sort", "sum", "min", "max", "merge", "zipmap", "contains", "alltrue", "anytrue", "one", "toset", "setunion", "setintersection", "setsubtract") != nil {
			for _, arg := range e.Args {
				r.unordered[arg] = e.Function != "merge" || e.ExpandFinal && arg == e.Args[len(e.Args)-1]
			}
		}
	}
}

func readsKey(e *expr.For) bool {
	return slices.ContainsFunc(expr.LoopRefs(e), func(ref *expr.Ref) bool { return ref.Loop == e.Loop && ref.Name == e.KeyVar })
}

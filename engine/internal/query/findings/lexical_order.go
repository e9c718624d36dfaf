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
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var lexicalOrder = &Rule{
	Code: "lexical-order", Severity: model.Note,
	Description: "Keys that are numbers are ordered as text, so 10 comes before 2.",
	Help:        "A map sorts its keys as text. Iterate over a list, or pad the keys with zeros.",
	Run: func(p *Pass) {
		p.Inspect(func(e expr.Expr) bool { return len(orderedDynamics(e)) > 0 }, findBlockOrder)
		p.Inspect(isListFor, findListOrder)
	},
}

func isListFor(e expr.Expr) bool {
	loop, ok := e.(*expr.For)
	return ok && loop.KeyExpr == nil
}

// mapBehind sees through the keys(m) or values(m) that a loop runs over.
func mapBehind(collection expr.Expr) expr.Expr {
	if call := callOf(expr.Unwrap(collection), funcs.ListsKeys, funcs.ListsValues); call != nil && len(call.Args) == 1 && !call.ExpandFinal {
		return call.Args[0]
	}
	return collection
}

type dynamic struct {
	name       string
	collection expr.Expr
}

// orderedDynamics lists the dynamic blocks whose order the provider keeps.
func orderedDynamics(e expr.Expr) (all []dynamic) {
	body, ok := e.(*expr.Body)
	if !ok {
		return nil
	}
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			if block.Loop != nil && group.Nesting == schema.List {
				all = append(all, dynamic{group.Name, block.Loop.Collection})
			}
		}
	}
	return all
}

func findBlockOrder(p *Pass, n occurrence) {
	for _, d := range orderedDynamics(n.Expr) {
		collection := n.With(mapBehind(d.collection))
		if pair, found := misordered(p.Trace.Plain(collection), nil); found {
			describe := func() model.Diagnostic { return describeTextOrder(p, collection, pair, "The "+d.name+" blocks are") }
			p.Report(d.collection.Range(), "", describe, n.block+"."+d.name)
		}
	}
}

func findListOrder(p *Pass, n occurrence) {
	loop := n.Expr.(*expr.For)
	collection := n.With(mapBehind(loop.CollExpr))
	pair, found := misordered(p.Trace.Plain(collection), nil)
	if found && loop.CondExpr != nil {
		pair, found = misordered(p.Trace.Plain(collection), p.Trace.Loop(n.Node, loop))
	}
	if found {
		p.Propose(candidate{
			in: n, confirmBy: byOrder, isWrong: func(below address.Path) bool { return !below.Whole() },
			describe: func() model.Diagnostic { return describeTextOrder(p, collection, pair, "The list is") },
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
		position++
		if loop != nil {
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

func describeTextOrder(p *Pass, collection trace.Node, pair [2]address.Step, subject string) model.Diagnostic {
	source := part{node: collection}
	early, late := p.showKeys(source, pair[:1]), p.showKeys(source, pair[1:])
	return model.Diagnostic{
		Summary:   fmt.Sprintf("%s comes before %s, since keys sort as text", early, late),
		Detail:    fmt.Sprintf("%s in the order of the keys of %s. They look like numbers, but a map sorts its keys as text.", subject, p.nameOf(collection.Expr)),
		Mend:      `If the order matters, iterate over a list, or pad the keys with zeros, as format("%05d", key) does.`,
		Iteration: p.loopKeys(collection),
		Related: []model.Related{
			p.written(source.then(pair[0], keyOf), "%s comes first", early),
			p.written(source.then(pair[1], keyOf), "%s comes after it", late),
		},
	}
}

package findings

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var lexicalOrder = &Rule{
	Code: "lexical-order", Severity: model.Note,
	Description: "Keys that are numbers are ordered as text, so 10 comes before 2.",
	Help:        "A map sorts its keys as text. Iterate over a list, or pad the keys with zeros.",
	Run: func(p *Pass) {
		p.Inspect(func(e expr.Expr) bool {
			body, ok := e.(*expr.Body)
			return ok && slices.ContainsFunc(body.Groups, keepsOrder)
		}, findBlockOrder)
		p.Inspect(isListFor, findListOrder)
	},
}

func isListFor(e expr.Expr) bool {
	loop, ok := e.(*expr.For)
	return ok && loop.KeyExpr == nil
}

// mapBehind sees through the keys(m) or values(m) that a loop runs over.
func mapBehind(collection expr.Expr) expr.Expr {
	call := callOf(expr.Unwrap(collection), funcs.ListsKeys, funcs.ListsValues)
	if call != nil && len(call.Args) == 1 && !call.ExpandFinal {
		return call.Args[0]
	}
	return collection
}

// keepsOrder picks the nested blocks that the provider keeps in a list, if any is dynamic.
func keepsOrder(group *expr.Group) bool {
	return group.Nesting == schema.List && slices.ContainsFunc(group.Blocks, func(b *expr.Block) bool { return b.Loop != nil })
}

func findBlockOrder(p *Pass, n occurrence) {
	for _, group := range n.Expr.(*expr.Body).Groups {
		for _, block := range group.Blocks {
			if block.Loop == nil || !keepsOrder(group) {
				continue
			}
			collection := n.With(mapBehind(block.Loop.Collection))
			if pair, found := misordered(p.Trace.Unmarked(collection), nil); found {
				describe := func() model.Diagnostic {
					return describeTextOrder(p, collection, pair, "The "+group.Name+" blocks are")
				}
				p.Report(block.Loop.Collection.Range(), "", describe, n.block+"."+group.Name)
			}
		}
	}
}

func findListOrder(p *Pass, n occurrence) {
	loop := n.Expr.(*expr.For)
	collection := n.With(mapBehind(loop.CollExpr))
	pair, found := misordered(p.Trace.Unmarked(collection), nil)
	if found && loop.CondExpr != nil {
		pair, found = misordered(p.Trace.Unmarked(collection), p.Trace.Loop(n.Node, loop))
	}
	if found {
		p.Propose(candidate{
			in: n, confirmBy: byOrder, isWrong: func(below address.Path) bool { return !below.Whole() },
			describe: func() model.Diagnostic { return describeTextOrder(p, collection, pair, "The list is") },
		})
	}
}

var numeral = lazy.Pattern(`^-?\d+(\.\d+)?$`)

// misordered finds two neighbours, in a map whose keys are all numbers, of which
// the greater comes first. A loop, if given, says which keys are kept.
func misordered(collection cty.Value, loop *trace.Loop) (pair [2]address.Step, found bool) {
	if !isMap(collection) || ctyval.Len(collection) < 2 {
		return pair, false
	}
	// One name that is no number settles it, without sorting them all.
	if collection.Type().IsObjectType() {
		for name := range collection.Type().AttributeTypes() {
			if !numeral().MatchString(name) {
				return pair, false
			}
		}
	}
	var previous address.Step
	position, greatest := -1, math.Inf(-1)
	for step := range children(collection) {
		if !numeral().MatchString(step.Name) {
			return pair, false
		}
		position++
		if loop != nil {
			if _, kept := slices.BinarySearch(loop.Made, position); !kept {
				continue
			}
		}
		number, _ := strconv.ParseFloat(step.Name, 64) // too great a number gives infinity
		if number < greatest && !found {
			pair, found = [2]address.Step{previous, step}, true
		}
		previous, greatest = step, max(greatest, number)
	}
	return pair, found
}

func describeTextOrder(p *Pass, collection trace.Node, pair [2]address.Step, subject string) model.Diagnostic {
	source := part{node: collection}
	early, late := p.showKeys(source, pair[:1]), p.showKeys(source, pair[1:])
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s comes before %s, since keys sort as text", early, late),
		Detail: fmt.Sprintf("%s in the order of the keys of %s. They look like numbers, but a map sorts its keys as text.",
			subject, p.nameOf(collection.Expr)),
		Mend:      `If the order matters, iterate over a list, or pad the keys with zeros, as format("%05d", key) does.`,
		Iteration: p.loopKeys(collection),
		Related: []model.Related{
			p.written(source.then(pair[0], keyOf), "%s comes first", early),
			p.written(source.then(pair[1], keyOf), "%s comes after it", late),
		},
	}
}

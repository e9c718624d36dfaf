package findings

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// overlap is a key that several arguments of a merge have.
type overlap struct {
	key address.Step
	// holders are in the order of the arguments, so the last one wins.
	holders []trace.Argument
}

func (o overlap) part(i int) part { return partOf(o.holders[i]).then(o.key) }

func (o overlap) value(i int) cty.Value {
	value, _ := child(o.holders[i].Value, o.key) // it is a holder
	return value
}

// mayOverlap picks the merges that can have more than one argument.
func mayOverlap(e expr.Expr) bool {
	call := callOf(e, funcs.Merges)
	return call != nil && (len(call.Args) > 1 || call.ExpandFinal)
}

// lastMerge keeps the overlaps of one merge, since several rules ask in turn.
type lastMerge struct {
	node     trace.Node
	overlaps []overlap
}

// overlaps lists the keys that a merge meets more than once, in order.
func (p *Pass) overlaps(n trace.Node) []overlap {
	if p.check.merge.node != n {
		p.check.merge = lastMerge{n, findOverlaps(p.Run, p.Trace.Arguments(n, callOf(n.Expr, funcs.Merges)))}
	}
	return p.check.merge.overlaps
}

func findOverlaps(run *expr.Run, args []trace.Argument) (all []overlap) {
	if slices.ContainsFunc(args, func(a trace.Argument) bool { return !a.Value.IsNull() && !isMap(a.Value) }) {
		return nil
	}
	// The largest argument is only asked, since a loop may merge into it again and again.
	largest, holders := 0, map[string][]int{}
	for i, arg := range args {
		if ctyval.Len(arg.Value) > ctyval.Len(args[largest].Value) {
			largest = i
		}
	}
	for i, arg := range args {
		if i != largest {
			run.Spend(ctyval.Len(arg.Value))
			for step := range children(arg.Value) {
				holders[step.Name] = append(holders[step.Name], i)
			}
		}
	}
	for name, positions := range holders {
		found := overlap{key: address.Name(name, cty.EmptyObject)}
		if _, held := child(args[largest].Value, found.key); held {
			positions = append(positions, largest)
		}
		if len(positions) > 1 {
			slices.Sort(positions)
			for _, i := range positions {
				found.holders = append(found.holders, args[i])
			}
			all = append(all, found)
		}
	}
	slices.SortFunc(all, func(a, b overlap) int { return strings.Compare(a.key.Name, b.key.Name) })
	return all
}

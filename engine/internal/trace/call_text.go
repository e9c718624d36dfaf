package trace

import (
	"sort"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// piece is the stretch of a text, in bytes, that an element is of a split or of a join.
type piece struct {
	start, end int
	// element is the way to it: the number of an argument of join, and a step into that list.
	element address.Path
}

// pieces lays the elements of some lists end to end, with a separator between them.
func (v invocation) pieces(lists ...cty.Value) []piece {
	return v.textPieces.get(v.node, func() (all []piece) {
		separator, _ := v.text(v.args[0].Node) // the call succeeded
		start := 0
		for i, list := range lists {
			v.Run.Spend(list.LengthInt())
			for step, element := range address.Elements(list) {
				element, _ = element.Unmark()
				end := start + len(expr.Text(element))
				all = append(all, piece{start, end, address.Path{address.At(i + 1), step}})
				start = end + len(separator)
			}
		}
		return all
	})
}

// split asks the text about one stretch of it, which a join further back can answer.
func (v invocation) split(path address.Path) {
	_, step, ok := address.Pick(v.result, path.Then(shape)[0])
	if !ok || len(path) > 1 {
		v.citeArguments()
		return
	}
	v.indented().operand(v.args[0].Node, v.args[0].Under)
	inner := v.indented()
	inner.piece = &v.pieces(v.result)[step.Index]
	inner.operand(v.args[1].Node, v.args[1].Under)
}

// join cites only the elements in the stretch that a split took, if there is one.
func (v invocation) join(address.Path) {
	if v.piece == nil {
		v.citeArguments()
		return
	}
	lists := make([]cty.Value, len(v.args)-1)
	for i := range lists {
		lists[i] = v.args[i+1].Value
	}
	all := v.pieces(lists...)
	if len(all) == 0 || all[len(all)-1].end != len(v.result.AsString()) { // Unicode normalisation moved the text
		v.citeArguments()
		return
	}
	v.indented().operand(v.args[0].Node, v.args[0].Under)
	first := sort.Search(len(all), func(i int) bool { return all[i].end >= v.piece.start })
	for _, p := range all[first:] {
		if p.start > v.piece.end {
			break
		}
		v.indented().argument(v.args[p.element[0].Index], p.element[1:])
	}
}

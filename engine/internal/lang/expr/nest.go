package expr

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// loopNest follows the for expressions that are open, one inside another.
type loopNest struct {
	loops int
	// tried and made count the rounds and the elements of the loops that have
	// ended inside the outermost one.
	tried, made int
	// rounds is the product of the open loops' lengths.
	rounds float64
}

// enter opens a loop, and gives what leave needs.
func (n *loopNest) enter(length int, at hcl.Range) (outer float64) {
	if n.loops == 0 {
		*n = loopNest{rounds: 1}
	}
	outer = n.rounds
	n.loops, n.rounds = n.loops+1, outer*float64(length)
	// Loops that are well under way, and set to go far past the limit, need not reach it.
	if n.tried > limits.ValueWork/100 && n.rounds > 25*limits.ValueWork {
		AbortOverLimit(at, "These nested loops would take more than the work limit of %d steps for one value.", limits.ValueWork)
	}
	return outer
}

func (n *loopNest) leave(outer float64, tried, made int, at hcl.Range) {
	n.loops, n.rounds, n.tried, n.made = n.loops-1, outer, n.tried+tried, n.made+made
	if n.made > limits.Elements {
		AbortOverLimit(at, "These nested loops make more than the limit of %d elements.", limits.Elements)
	}
}

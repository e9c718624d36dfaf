package trace

import "github.com/tfpeel/tfpeel/engine/internal/lang/expr"

// Inside gives the node that a walk goes on to from a loop-invariant expression.
// It is the same in every iteration.
func (t *Tracer) Inside(n Node, e *expr.Memo) Node {
	return t.known(Node{e.Expression, expr.FrameOf(n.Scope).Root}, t.Value(n))
}

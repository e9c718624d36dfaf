package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// Use says what became of an operand. Uses are bits, so that several make a set.
type Use uint16

// The uses. Only a Forward walk gives the last three.
const (
	Taken     Use = 1 << iota // it goes into the value, as all operands do where there is no choice
	Chose                     // it only picked among others: a condition, an index, the key of lookup
	Undecided                 // a branch whose condition is unknown
	Failed                    // try passed over it, since it has an error
	Empty                     // coalesce passed over it, or it is the map in which lookup found no such key
	Unneeded                  // another operand settled the value: a later argument of coalesce, a default, one side of &&
	Unreached                 // as Unneeded, but not even its errors count: the other branch, a later argument of try
	Names                     // the key of an item of an object, or of a for
	Repeats                   // it decides the iterations: the if of a for, or the for_each of a dynamic block
	Rendered                  // the template of a templatefile or templatestring

	// Evaluated is the set of operands whose errors would be the expression's own.
	Evaluated = Taken | Chose | Empty | Unneeded | Names | Repeats
)

// Operand is a direct part of an expression, and what became of it.
type Operand struct {
	Node Node
	Use  Use
	// Why says why it was passed over, if it Failed or is Empty.
	Why string
}

// Operands lists the operands that a node evaluates in its own scope. This file
// is the one place that works out which of them a choice takes. They are in the
// order written, except that the branch taken comes before its condition.
func (t *Tracer) Operands(n Node) []Operand {
	n.Expr = expr.Unwrap(n.Expr)
	switch e := n.Expr.(type) {
	case *expr.For:
		return []Operand{{Node: n.With(e.CollExpr), Use: Taken}}
	case *expr.Splat:
		return []Operand{{Node: n.With(e.Source), Use: Taken}}
	}
	children := expr.Children(n.Expr)
	ops := make([]Operand, len(children))
	for i, child := range children {
		ops[i] = Operand{Node: n.With(child), Use: Taken}
	}
	switch e := n.Expr.(type) {
	case *expr.Index:
		ops[1].Use = Chose
	case *expr.Conditional:
		t.chooseBranch(ops)
	case *expr.Binary:
		if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
			t.chooseSide(ops, e.Op == hclsyntax.OpLogicalOr)
		}
	case *expr.Call:
		if !e.ExpandFinal {
			t.chooseArgument(ops, n, e)
		}
	}
	return ops
}

// FirstTaken gives the position of the operand that a choice took, or -1 if there is none.
func FirstTaken(ops []Operand) int {
	return slices.IndexFunc(ops, func(op Operand) bool { return op.Use == Taken && op.Why == "" })
}

func (t *Tracer) chooseBranch(ops []Operand) {
	truth, known := t.Truth(ops[0].Node)
	ops[0].Use = Chose
	switch {
	case !known:
		ops[1].Use, ops[2].Use = Undecided, Undecided
	case truth:
		ops[0], ops[1], ops[2].Use = ops[1], ops[0], Unreached
	default:
		ops[0], ops[1], ops[2] = ops[2], ops[0], Operand{Node: ops[1].Node, Use: Unreached}
	}
}

// chooseSide finds the first side that settles the result alone: a false for &&, a true for ||.
func (t *Tracer) chooseSide(ops []Operand, settling bool) {
	for i, op := range ops {
		if truth, known := t.Truth(op.Node); known && truth == settling {
			ops[1-i].Use = Unneeded
			return
		}
	}
}

// chooseArgument takes one operand for each of the call's Arguments. Where no
// choice can be made, or every argument of a try fails, all stay Taken.
func (t *Tracer) chooseArgument(ops []Operand, n Node, e *expr.Call) {
	switch flow := e.Traits.Flow; flow {
	case funcs.FirstValid:
		chooseFirst(ops, Failed, Unreached, func(i int) string {
			if _, diags := t.Evaluate(ops[i].Node); diags.HasErrors() {
				return diags[0].Summary
			}
			return ""
		})
	case funcs.FirstNonBlank, funcs.FirstNonEmpty:
		args := t.Arguments(n, e)
		chooseFirst(ops, Empty, Unneeded, func(i int) string { return whyEmpty(args[i].Value, flow) })
	case funcs.PicksByKey:
		if args := t.Arguments(n, e); len(args) > 1 && ctyval.IsScalar(args[1].Value) {
			ops[1].Use = Chose
			_, found := address.Follow(args[0].Value, address.Path{address.FromKey(args[1].Value)})
			switch {
			case len(args) < 3:
			case found || !t.Value(n).IsKnown() && args[2].Value.IsKnown(): // the map may have more keys than are known
				ops[2].Use = Unneeded
			default:
				ops[0].Use, ops[0].Why = Empty, "no such key"
			}
		}
	}
}

// chooseFirst takes the first operand that there is no reason to pass over.
func chooseFirst(ops []Operand, before, after Use, reason func(i int) string) {
	for i := range ops {
		if ops[i].Why = reason(i); ops[i].Why != "" {
			continue
		}
		for j := range ops {
			if j < i {
				ops[j].Use = before
			} else if j > i {
				ops[j].Use = after
			}
		}
		return
	}
}

func whyEmpty(v cty.Value, flow funcs.Flow) string {
	switch {
	case v.IsNull():
		return "is null"
	case v.RawEquals(cty.StringVal("")), flow == funcs.FirstNonEmpty && v.IsKnown() && address.IsLeaf(v):
		return "is empty"
	}
	return ""
}

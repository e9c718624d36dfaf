package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// reason says why a condition has its truth, by the operands that settled it.
func (w *Walker) reason(n trace.Node, truth bool) string {
	var operands []expr.Expr
	switch e := expr.Unwrap(n.Expr).(type) {
	case *hclsyntax.UnaryOpExpr:
		return w.reason(n.With(e.Val), !truth)
	case *expr.Binary:
		if e.Op != hclsyntax.OpLogicalAnd && e.Op != hclsyntax.OpLogicalOr {
			operands = expr.Children(e)
			break
		}
		if truth == (e.Op == hclsyntax.OpLogicalAnd) {
			return w.reason(n.With(e.LHS), truth) + ", and " + w.reason(n.With(e.RHS), truth)
		}
		if left, known := w.Truth(n.With(e.LHS)); known && left == truth {
			return w.reason(n.With(e.LHS), truth)
		}
		return w.reason(n.With(e.RHS), truth)
	case *expr.Call:
		operands = e.Operands()
	}
	var facts []string
	for _, operand := range operands {
		value, diags := w.Evaluate(n.With(operand))
		switch {
		case diags.HasErrors():
			facts = append(facts, diags[0].Summary)
		case len(expr.LoopRefs(operand))+len(expr.OuterRefs(operand)) > 0:
			facts = append(facts, w.Snippet(operand.Range())+" = "+w.Brief(value))
		}
	}
	text := fmt.Sprintf("%s is %t", w.Snippet(expr.Unwrap(n.Expr).Range()), truth)
	if len(facts) > 0 {
		text += " (" + strings.Join(facts, ", ") + ")"
	}
	return text
}

func (w *Walker) waitsFor(n trace.Node) string {
	return "waits for " + explain.HoleName(w.Node(n, nil, trace.Query{HolesOnly: true}))
}

// whyEmpty says why a collection gives no iterations.
func (w *Walker) whyEmpty(n trace.Node) string {
	value, diags := w.Evaluate(n)
	name := w.Snippet(n.Expr.Range())
	switch {
	case diags.HasErrors():
		return ""
	case !value.IsKnown() || expr.IsOpen(value):
		return name + " is not known: it " + w.waitsFor(n) + "."
	}
	if e, ok := expr.Unwrap(n.Expr).(*expr.Conditional); ok {
		truth, _ := w.Truth(n.With(e.Condition)) // the value is known
		return "The collection is empty because " + w.reason(n.With(e.Condition), truth) + "."
	}
	return name + " is " + w.Brief(value) + "."
}

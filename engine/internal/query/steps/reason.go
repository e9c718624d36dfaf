package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// reason says why a condition has its truth, by the operands that settled it.
func (ls *Loops) reason(n trace.Node, truth bool) string {
	var operands []expr.Expr
	switch e := expr.Unwrap(n.Expr).(type) {
	case *hclsyntax.UnaryOpExpr:
		return ls.reason(n.With(e.Val), !truth)
	case *expr.Binary:
		if e.Op != hclsyntax.OpLogicalAnd && e.Op != hclsyntax.OpLogicalOr {
			operands = expr.Children(e)
			break
		}
		var reasons []string
		for _, side := range ls.Trace.Operands(n) {
			if side.Use == trace.Taken {
				reasons = append(reasons, ls.reason(side.Node, truth))
			}
		}
		return strings.Join(reasons, ", and ")
	case *expr.Call:
		operands = e.Operands()
	}
	var facts []string
	for _, operand := range operands {
		value, diags := ls.Trace.Evaluate(n.With(operand))
		switch {
		case diags.HasErrors():
			facts = append(facts, diags[0].Summary)
		case len(expr.LoopRefs(operand))+len(expr.OuterRefs(operand)) > 0:
			facts = append(facts, ls.Show.Snippet(operand.Range())+" = "+ls.Show.Brief(value))
		}
	}
	text := fmt.Sprintf("%s is %t", ls.Show.Snippet(expr.Unwrap(n.Expr).Range()), truth)
	if len(facts) > 0 {
		text += " (" + strings.Join(facts, ", ") + ")"
	}
	return text
}

func (ls *Loops) waitsFor(n trace.Node) string {
	return "waits for " + why.HoleName(ls.Trace.Node(n, nil, trace.Query{HolesOnly: true}))
}

// whyEmpty says why a collection gives no iterations.
func (ls *Loops) whyEmpty(n trace.Node) string {
	value, diags := ls.Trace.Evaluate(n)
	name := ls.Show.Snippet(n.Expr.Range())
	switch {
	case diags.HasErrors():
		return ""
	case !value.IsKnown() || open.Is(value):
		return name + " is not known: it " + ls.waitsFor(n) + "."
	}
	if e, ok := expr.Unwrap(n.Expr).(*expr.Conditional); ok {
		truth, _ := ls.Trace.Truth(n.With(e.Condition)) // the value is known
		return "The collection is empty because " + ls.reason(n.With(e.Condition), truth) + "."
	}
	return name + " is " + ls.Show.Brief(value) + "."
}

package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// maxAffected bounds the addresses kept for one problem.
const maxAffected = 1000

// Problem is a diagnostic, and everywhere that it was met.
type Problem struct {
	*hcl.Diagnostic
	// Cell is where it was first met, and nil for an error found before evaluating.
	Cell     *Cell
	Affected []string
	Count    int
}

type problemKey struct {
	summary, detail string
	at              hcl.Range
}

func (r *Result) report(cell *Cell, address string, diags hcl.Diagnostics) {
	if len(diags) == 0 || cell != nil && r.Config.IsUnusedProvider(cell.Decl) {
		return
	}
	for _, diag := range r.withAssumedAsNotes(diags) {
		key := problemKey{summary: diag.Summary}
		if diag.Subject != nil {
			key.at = *diag.Subject
		}
		if cell == nil || diag.Expression == nil {
			key.detail = diag.Detail
		}
		if expr.KindOf(diag) == expr.OverLimit && cell != nil {
			key.at = hcl.Range{} // once the budget is gone, every later cell meets it too
		}
		problem := r.problems[key]
		if problem == nil {
			problem = &Problem{Diagnostic: diag, Cell: cell}
			r.problems[key], r.Problems = problem, append(r.Problems, problem)
		}
		problem.Count++
		if n := len(problem.Affected); address != "" && n < maxAffected && (n == 0 || problem.Affected[n-1] != address) {
			problem.Affected = append(problem.Affected, address)
		}
	}
}

// blame ties a diagnostic to the expression whose value is wrong, so that it can be traced.
func blame(diag *hcl.Diagnostic, e expr.Expr, scope expr.Scope) *hcl.Diagnostic {
	diag.Expression, diag.EvalContext = e, scope
	return diag
}

package explain

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

const (
	// tracedProblems bounds the errors whose causes are looked into.
	tracedProblems = 100
	shownOrigins   = 3
	hiddenDetail   = "The detail is hidden, since it may quote a sensitive value. --show-sensitive shows it."
)

// Diagnostics gives the evaluation's errors, each with its cause, and then its notes.
func (x *Explainer) Diagnostics() []model.Diagnostic {
	var all []model.Diagnostic
	for i, problem := range append(slices.Clip(x.Result.Problems), x.unplannable()...) {
		all = append(all, x.diagnostic(problem, i < tracedProblems))
	}
	all = append(all, x.unusedAssumptions()...)
	slices.SortStableFunc(all, func(a, b model.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	return all
}

func (x *Explainer) diagnostic(problem *eval.Problem, traced bool) model.Diagnostic {
	d := model.Diagnostic{Severity: model.Error, Summary: problem.Summary, Detail: hiddenDetail, Affected: problem.Affected, Count: problem.Count}
	if problem.Severity != hcl.DiagError {
		d.Severity = model.Note
	}
	if problem.Subject != nil {
		d.Place = syntax.PlaceOf(*problem.Subject)
	}
	if len(d.Affected) > 0 {
		d.Address = d.Affected[0]
	}
	_ = x.Run.Guard(hcl.Range{}, func() { // the error stands without its cause
		if x.Reveal || !x.mayQuoteSecret(problem.Diagnostic) {
			d.Detail = problem.Detail
		}
		if traced {
			x.addCause(&d, problem.Diagnostic)
		}
		if _, inTemplate := problem.Extra.(expr.InsideTemplate); traced && (!inTemplate || d.Detail != hiddenDetail) {
			d.Mend = x.mend(problem)
		}
	})
	return d
}

// unplannable finds the blocks that wait for what Terraform's plan lacks too.
func (x *Explainer) unplannable() (problems []*eval.Problem) {
	byPlace := map[hcl.Range]*eval.Problem{}
	x.EachCell(func(cell *eval.Cell) {
		if cell.State != model.Waiting || cell.Repeat == nil {
			return
		}
		holes := x.Holes(cell)
		if len(holes) == 0 || slices.ContainsFunc(holes, func(s trace.Source) bool { return s.Hole != trace.Computed && s.Hole != trace.Impure }) {
			return
		}
		at := cell.Repeat.Range()
		if byPlace[at] == nil {
			diag := syntax.Errorf(at, "Invalid "+string(cell.Repetition)+" argument",
				"%s depends on %s, which is known only after apply, so Terraform cannot tell which instances to plan.", cell.Repetition, holes[0].Name)
			diag.Extra = afterApply{holes[0]}
			byPlace[at] = &eval.Problem{Diagnostic: diag, Cell: cell}
			problems = append(problems, byPlace[at])
		}
		byPlace[at].Count++
		byPlace[at].Affected = append(byPlace[at].Affected, cell.Address())
	})
	return problems
}

type afterApply struct{ trace.Source }

func (x *Explainer) unusedAssumptions() (notes []model.Diagnostic) {
	if len(x.Result.Assumptions) == 0 {
		return nil
	}
	used := map[string]bool{}
	x.EachCell(func(cell *eval.Cell) {
		for _, instance := range cell.Instances {
			for _, match := range instance.Assumptions() {
				used[match.Address] = true
			}
		}
	})
	for _, assumption := range x.Result.Assumptions {
		if !used[assumption.Address] {
			notes = append(notes, model.Diagnostic{
				Severity: model.Note, Summary: "Assumption not used", Place: syntax.PlaceOf(assumption.Range), Count: 1,
				Detail: assumption.Address + " matches no instance of a data source, a resource or a module that is not loaded.",
				Mend:   "tfpeel unknowns lists the addresses that can be assumed.",
			})
		}
	}
	return notes
}

// mayQuoteSecret picks the messages whose wording a library took from a value.
func (x *Explainer) mayQuoteSecret(diag *hcl.Diagnostic) bool {
	if inside, ok := diag.Extra.(expr.InsideTemplate); ok && inside.Missing != "" {
		if inside.Cause.Subject.Filename == expr.InlineTemplate { // the name is a part of the template's text
			n, _ := nodeOf(diag)
			return expr.FrameOf(n.Scope).Taint(inside.Call.Args[0])&expr.Secret != 0
		}
		return x.IsSecret(*inside.Cause.Subject)
	}
	switch diag.Summary {
	case "Invalid function argument", "Error in function call", "Duplicate object key", "Operation failed", expr.LimitSummary:
	case "Variables not allowed", "Invalid reference", "Function calls not allowed", "Invalid JSON keyword", "Invalid escape sequence":
		return diag.Subject != nil && x.IsSecret(*diag.Subject)
	default:
		return false
	}
	n, ok := nodeOf(diag)
	return ok && (expr.InSecret(n.Scope) || x.readsSecret(n))
}

func (x *Explainer) readsSecret(n trace.Node) bool {
	if x.Value(n).ContainsMarked() {
		return true
	}
	if call, ok := n.Expr.(*expr.Call); ok {
		if call.Function == "try" {
			return expr.FrameOf(n.Scope).Taint(call)&expr.Secret != 0
		}
		return slices.ContainsFunc(call.Operands(), func(arg expr.Expr) bool { return x.Value(n.With(arg)).ContainsMarked() })
	}
	return false
}

// nodeOf gives the expression that a diagnostic blames.
func nodeOf(diag *hcl.Diagnostic) (trace.Node, bool) {
	e, ok := diag.Expression.(expr.Expr)
	if !ok || diag.EvalContext == nil {
		return trace.Node{}, false
	}
	return trace.Node{Expr: expr.Operand(e), Scope: diag.EvalContext}, true
}

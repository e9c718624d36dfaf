// Package diagnose words the errors of an evaluation, each with its cause and a fix.
package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

const (
	// tracedProblems bounds the errors whose causes are looked into.
	tracedProblems = 100
	shownOrigins   = 3
	valueLength    = 40
)

// All gives the evaluation's errors, each with its cause, and then its notes.
func All(q *query.Query) []model.Diagnostic {
	var all []model.Diagnostic
	for i, problem := range append(slices.Clip(q.Result.Problems), unplannable(q)...) {
		all = append(all, describe(q, problem, nil, i < tracedProblems))
	}
	all = append(all, unusedAssumptions(q)...)
	slices.SortStableFunc(all, func(a, b model.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	return all
}

// Each gives the first few errors of an expression, each with its cause.
func Each(q *query.Query, diags hcl.Diagnostics) (all []model.Diagnostic) {
	for _, diag := range diags[:min(len(diags), shownOrigins)] {
		all = append(all, describe(q, &eval.Problem{Diagnostic: diag, Count: 1}, nil, true))
	}
	return all
}

// First gives the first error that was met in a scope, without its cause, or nil.
func First(q *query.Query, diags hcl.Diagnostics, scope expr.Scope) *model.Diagnostic {
	at := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })
	if at < 0 {
		return nil
	}
	return new(describe(q, &eval.Problem{Diagnostic: diags[at], Count: 1}, scope, false))
}

func describe(q *query.Query, problem *eval.Problem, scope expr.Scope, traced bool) model.Diagnostic {
	d := model.Diagnostic{Severity: model.Error, Summary: problem.Summary, Detail: redact.MaskedDetail}
	d.Affected, d.Count = problem.Affected, problem.Count
	if problem.Severity != hcl.DiagError {
		d.Severity = model.Note
	}
	if problem.Subject != nil {
		d.Place = syntax.PlaceOf(*problem.Subject)
	}
	if len(d.Affected) > 0 {
		d.Address = d.Affected[0]
	}
	_ = q.Run.Limited(hcl.Range{}, func() { // past a limit, the error stands without its cause
		d.Detail = q.Show.Detail(problem.Diagnostic, scope)
		if traced {
			addCause(q, &d, problem.Diagnostic)
			addSecretSources(q, &d, problem)
		}
		if _, inTemplate := problem.Extra.(expr.InsideTemplate); traced && (!inTemplate || !strings.HasPrefix(d.Detail, redact.MaskedDetail)) {
			d.Mend = fixFor(q, problem)
		}
	})
	if missing, ok := problem.Extra.(config.Undeclared); ok && missing.Module == q.Result.Config.Root.Module {
		d.Assume = missing.Ref.Name + address.FromTraversal(missing.Ref.Rest).String()
		if d.Severity == model.Error && !missing.MayBeTypo {
			d.Mend = "Declare it. If this is a pasted fragment, give it a value with --assume '" + d.Assume + "=VALUE', or with = in the explorer."
		}
	}
	return d
}

// unplannable finds each count or for_each that is known only after apply, which Terraform refuses.
func unplannable(q *query.Query) (problems []*eval.Problem) {
	byPlace := map[hcl.Range]*eval.Problem{}
	q.EachCell(func(cell *eval.Cell) {
		if cell.State != model.Waiting || cell.Repeat == nil {
			return
		}
		holes := q.Holes(cell)
		planMayKnow := func(s trace.Source) bool { return s.Hole != trace.Computed && s.Hole != trace.Impure }
		if len(holes) == 0 || slices.ContainsFunc(holes, planMayKnow) {
			return
		}
		at := cell.Repeat.Range()
		if byPlace[at] == nil {
			diag := syntax.Errorf(at, "Invalid "+string(cell.Repetition)+" argument",
				"%s depends on %s, which is known only after apply, so Terraform cannot tell which instances to plan.",
				cell.Repetition, holes[0].Name)
			if q.Result.MissingIsUnknown {
				diag.Severity, diag.Summary = hcl.DiagWarning, string(cell.Repetition)+" waits for what exists"
				diag.Detail = string(cell.Repetition) + " depends on " + holes[0].Name + ", which only the state has. A first apply would fail here."
			}
			diag.Extra = afterApply{holes[0], cell}
			byPlace[at] = &eval.Problem{Diagnostic: diag, Cell: cell}
			problems = append(problems, byPlace[at])
		}
		byPlace[at].Count++
		byPlace[at].Affected = append(byPlace[at].Affected, cell.Address())
	})
	return problems
}

type afterApply struct {
	trace.Source
	cell *eval.Cell
}

func unusedAssumptions(q *query.Query) (notes []model.Diagnostic) {
	if len(q.Result.Assumptions) == 0 {
		return nil
	}
	used := map[string]bool{}
	q.EachCell(func(cell *eval.Cell) {
		for _, instance := range cell.Instances {
			for _, match := range instance.Assumptions() {
				used[match.Address] = true
			}
		}
	})
	for _, problem := range q.Result.Problems {
		if missing, ok := problem.Extra.(config.Undeclared); ok {
			_, assumptions := q.Result.AssumedUndeclared(missing.Module, missing.Ref)
			for _, assumption := range assumptions {
				used[assumption.Address] = true
			}
		}
	}
	for _, assumption := range q.Result.Assumptions {
		// One about a variable may be meant for all environments, of which only some leave that unknown.
		isDeclared := assumption.Variable() != "" && q.Result.Config.Root.Decl(assumption.Address) != nil
		if !used[assumption.Address] && !isDeclared {
			notes = append(notes, model.Diagnostic{
				Severity: model.Note, Summary: "Assumption not used", Place: syntax.PlaceOf(assumption.Range), Count: 1,
				Detail: assumption.Address + " matches no root variable, and no instance of a data source, a resource or a module that is not loaded.",
				Mend:   "tfpeel unknowns lists the addresses that can be assumed.",
			})
		}
	}
	return notes
}

// addCause adds the iteration that an error was met in, and where the offending values were written.
func addCause(q *query.Query, d *model.Diagnostic, diag *hcl.Diagnostic) {
	d.Iteration = q.Show.Iteration(diag.EvalContext)
	switch extra := diag.Extra.(type) {
	case expr.InsideTemplate:
		if extra.Cause.Subject != nil && !syntax.PlaceOf(*extra.Cause.Subject).IsZero() {
			addPlace(d, *extra.Cause.Subject, "in the template: "+extra.Cause.Summary)
		}
		if d.Detail != redact.MaskedDetail {
			addCause(q, d, extra.Cause)
			return
		}
		unshown := model.Diagnostic{Severity: d.Severity} // only whether a mock is to blame is kept
		addCause(q, &unshown, extra.Cause)
		d.Severity, d.Detail = unshown.Severity, d.Detail+unshown.Detail
		return
	case afterApply:
		addPlace(d, extra.Range, extra.Name+" is known after apply")
		addSpreaders(q, d, extra.cell)
		return
	case eval.Mismatch:
		if given, ok := q.Trace.Given(extra.Variable); ok && !addOddElement(q, d, extra, given) {
			addOrigins(q, d, given, append(pathOf(extra.Path), address.Step{Kind: address.Shape}), trace.Query{})
		}
		return
	case eval.FailedCondition:
		for _, n := range failing(q, trace.Node{Expr: extra.Test, Scope: diag.EvalContext}, nil) {
			d.Iteration = cmp.Or(d.Iteration, q.Show.Iteration(n.Scope))
			addOrigins(q, d, n, nil, trace.Query{})
		}
		return
	}
	n, ok := redact.Blamed(diag)
	if !ok {
		return
	}
	whole := address.Path{{Kind: address.Shape}}
	switch e := n.Expr.(type) {
	case *expr.Index:
		addOrigins(q, d, n.With(e.Collection), whole, trace.Query{})
		addOrigins(q, d, n.With(e.Key), nil, trace.Query{})
	case *expr.Call:
		if !q.Trace.Value(n).IsKnown() && e.Traits.Flow != funcs.FirstValid {
			for _, arg := range e.Operands() {
				addOrigins(q, d, n.With(arg), whole, trace.Query{})
			}
			return
		}
		addOrigins(q, d, n, whole, trace.Query{})
	default:
		addOrigins(q, d, n, whole, trace.Query{FollowFailed: n})
	}
}

func addPlace(d *model.Diagnostic, at hcl.Range, text string) {
	d.Related = append(d.Related, model.Related{Text: text, Place: syntax.PlaceOf(at), Layer: model.NoLayer})
}

func pathOf(path cty.Path) (steps address.Path) {
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			steps = append(steps, address.Step{Name: step.Name})
		case cty.IndexStep:
			if key, _ := step.Key.Unmark(); key.IsKnown() && !key.IsNull() && key.Type().IsPrimitiveType() {
				steps = append(steps, address.FromKey(key))
			}
		}
	}
	return steps
}

// addOrigins adds the places that an offending value was written in.
func addOrigins(q *query.Query, d *model.Diagnostic, n trace.Node, path address.Path, want trace.Query) {
	added := 0
	for _, source := range q.Trace.Node(n, path, want).Origins {
		if source.Kind == model.FromMock && d.Severity == model.Error {
			d.Severity = model.Note
			d.Detail += " This comes from a mock output, so a plan with the real one may pass."
		}
		origin := q.Show.Origin(source)
		if origin.Layer == model.NoLayer {
			origin.Layer = q.Result.Stack.IndexOfFile(origin.Place.File)
		}
		sameLine := origin.Place.String() == d.Place.String()
		listed := slices.ContainsFunc(d.Related, func(r model.Related) bool { return r.Place == origin.Place })
		if source.Hole != trace.NoHole || sameLine && !source.UnsetOptional || listed || added == shownOrigins {
			continue
		}
		text := cmp.Or(origin.Value.Brief(valueLength), "the value") + " is written here"
		if origin.Place.IsZero() {
			text = origin.Value.Brief(valueLength) + " comes from " + origin.Name
		}
		if source.Root != nil && source.Output.Whole() {
			text = "this reads the outputs of " + source.Root.String()
		} else if source.Root != nil {
			text = origin.Value.Brief(valueLength) + " comes from " + source.Root.String()
		}
		if source.UnsetOptional {
			text = "the attribute is left out, and this optional() has no default, so it is null"
		}
		d.Related = append(d.Related, model.Related{Text: text, Place: origin.Place, Layer: origin.Layer})
		added++
	}
}

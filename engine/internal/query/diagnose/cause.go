package diagnose

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

func addCause(q *query.Query, d *model.Diagnostic, diag *hcl.Diagnostic) {
	d.Iteration = q.Show.Iteration(diag.EvalContext)
	switch extra := diag.Extra.(type) {
	case expr.InsideTemplate:
		if extra.Cause.Subject != nil && !syntax.PlaceOf(*extra.Cause.Subject).IsZero() {
			d.Related = append(d.Related, model.Related{Text: "in the template: " + extra.Cause.Summary, Place: syntax.PlaceOf(*extra.Cause.Subject), Layer: model.NoLayer})
		}
		if d.Detail != redact.MaskedDetail {
			addCause(q, d, extra.Cause)
		}
		return
	case afterApply:
		d.Related = append(d.Related, model.Related{Text: extra.Name + " is known after apply", Place: syntax.PlaceOf(extra.Range), Layer: model.NoLayer})
		return
	case eval.Mismatch:
		if given, ok := q.Trace.Given(extra.Variable); ok {
			addOrigins(q, d, given, append(pathOf(extra.Path), address.Step{Kind: address.Shape}), trace.Query{})
		}
		return
	case eval.Broken:
		addOrigins(q, d, trace.Node{Expr: extra.Test, Scope: diag.EvalContext}, nil, trace.Query{})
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
		if !q.Trace.Value(n).IsKnown() && e.Function != "try" {
			for _, arg := range e.Operands() {
				addOrigins(q, d, n.With(arg), whole, trace.Query{})
			}
			return
		}
		addOrigins(q, d, n, whole, trace.Query{})
	default:
		addOrigins(q, d, n, whole, trace.Query{PastError: n})
	}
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
		origin := q.Show.Origin(source)
		if origin.Layer == model.NoLayer {
			origin.Layer = q.Result.Stack.IndexOfFile(origin.Place.File)
		}
		sameLine := origin.Place.String() == d.Place.String()
		if source.Hole != trace.NoHole || sameLine || added == shownOrigins || slices.ContainsFunc(d.Related, func(r model.Related) bool { return r.Place == origin.Place }) {
			continue
		}
		text := cmp.Or(origin.Value.Brief(valueLength), "the value") + " is written here"
		if origin.Place.IsZero() {
			text = origin.Value.Brief(valueLength) + " comes from " + origin.Name
		}
		d.Related = append(d.Related, model.Related{Text: text, Place: origin.Place, Layer: origin.Layer})
		added++
	}
}

package explain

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
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Iteration gives the loop variables of a scope, as in host = "a", n = 1.
func (x *Explainer) Iteration(scope expr.Scope) string {
	var parts []string
	for _, variable := range expr.Variables(scope) {
		if expr.InSecret(scope) {
			variable.Value = variable.Value.Mark(funcs.Sensitive)
		}
		if variable.Name != "each.value" || address.IsLeaf(variable.Value) {
			parts = append(parts, variable.Name+" = "+x.Show(variable.Value).Brief(briefLength/2))
		}
	}
	return strings.Join(parts, ", ")
}

func (x *Explainer) addCause(d *model.Diagnostic, diag *hcl.Diagnostic) {
	d.Iteration = x.Iteration(diag.EvalContext)
	switch extra := diag.Extra.(type) {
	case expr.InsideTemplate:
		if extra.Cause.Subject != nil && !syntax.PlaceOf(*extra.Cause.Subject).IsZero() {
			d.Related = append(d.Related, model.Related{Text: "in the template: " + extra.Cause.Summary, Place: syntax.PlaceOf(*extra.Cause.Subject), Layer: model.NoLayer})
		}
		if d.Detail != hiddenDetail {
			x.addCause(d, extra.Cause)
		}
		return
	case afterApply:
		d.Related = append(d.Related, model.Related{Text: extra.Name + " is known after apply", Place: syntax.PlaceOf(extra.Range), Layer: model.NoLayer})
		return
	case eval.Mismatch:
		if given, ok := x.Given(extra.Variable); ok {
			x.relate(d, given, append(pathOf(extra.Path), address.Step{Kind: address.Shape}), trace.Query{})
		}
		return
	case eval.Broken:
		x.relate(d, trace.Node{Expr: extra.Test, Scope: diag.EvalContext}, nil, trace.Query{})
		return
	}
	n, ok := nodeOf(diag)
	if !ok {
		return
	}
	whole := address.Path{{Kind: address.Shape}}
	switch e := n.Expr.(type) {
	case *expr.Index:
		x.relate(d, n.With(e.Collection), whole, trace.Query{})
		x.relate(d, n.With(e.Key), nil, trace.Query{})
	case *expr.Call:
		if !x.Value(n).IsKnown() && e.Function != "try" {
			for _, arg := range e.Operands() {
				x.relate(d, n.With(arg), whole, trace.Query{})
			}
			return
		}
		x.relate(d, n, whole, trace.Query{})
	default:
		x.relate(d, n, whole, trace.Query{PastError: n})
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

// relate adds the places that an offending value was written in.
func (x *Explainer) relate(d *model.Diagnostic, n trace.Node, path address.Path, query trace.Query) {
	added := 0
	for _, source := range x.Node(n, path, query).Origins {
		origin := x.Origin(source)
		if origin.Layer == model.NoLayer {
			origin.Layer = x.Result.Stack.IndexOfFile(origin.Place.File)
		}
		sameLine := origin.Place.String() == d.Place.String()
		if source.Hole != trace.NoHole || sameLine || added == shownOrigins || slices.ContainsFunc(d.Related, func(r model.Related) bool { return r.Place == origin.Place }) {
			continue
		}
		text := cmp.Or(origin.Value.Brief(briefLength/2), "the value") + " is written here"
		if origin.Place.IsZero() {
			text = origin.Value.Brief(briefLength/2) + " comes from " + origin.Name
		}
		d.Related = append(d.Related, model.Related{Text: text, Place: origin.Place, Layer: origin.Layer})
		added++
	}
}

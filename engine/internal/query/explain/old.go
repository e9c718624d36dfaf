// Package explain holds the old names of package query, until their callers have moved.
package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

type (
	Target    = query.Target
	Asker     = query.Asker
	Position  = query.Position
	Explainer struct {
		*trace.Tracer
		Q      *query.Query
		Reveal bool
	}
)

var Whole, HoleName = query.Whole, why.HoleName

func New(q *query.Query) *Explainer {
	return &Explainer{q.Trace, q, !q.Show.Masks(cty.True.Mark(funcs.Sensitive))}
}
func Part(v cty.Value, path address.Path, reveal bool) (Target, bool) {
	return query.Part(v, path, redact.NewPolicy(reveal))
}
func (x *Explainer) Show(v cty.Value) model.Value                  { return x.Q.Show.Value(v) }
func (x *Explainer) Brief(v cty.Value) string                      { return x.Q.Show.Brief(v) }
func (x *Explainer) IsSecret(at hcl.Range) bool                    { return x.Q.Show.MasksText(at) }
func (x *Explainer) Cut(at hcl.Range) string                       { return x.Q.Show.Text(at) }
func (x *Explainer) Snippet(at hcl.Range) string                   { return x.Q.Show.Snippet(at) }
func (x *Explainer) ValueAt(v cty.Value, at hcl.Range) model.Value { return x.Q.Show.ValueAt(v, at) }
func (x *Explainer) Origin(s trace.Source) model.Origin            { return x.Q.Show.Origin(s) }
func (x *Explainer) Iteration(s expr.Scope) string                 { return x.Q.Show.Iteration(s) }
func (x *Explainer) Masks(v cty.Value) bool                        { return x.Q.Show.Masks(v) }
func (x *Explainer) Conceals(s expr.Scope) bool                    { return x.Q.Show.MasksScope(s) }
func (x *Explainer) MasksVisit(v trace.Visit) bool                 { return x.Q.Show.MasksVisit(v) }
func (x *Explainer) Seals(i *eval.Instance, a *expr.Argument) bool {
	return x.Q.Show.MasksArgument(i, a)
}
func (x *Explainer) Failure(d hcl.Diagnostics, s expr.Scope) *model.Diagnostic {
	return diagnose.First(x.Q, d, s)
}
func (x *Explainer) Taken(n trace.Node) []expr.Expr             { return x.Q.Taken(n) }
func (x *Explainer) Definition(c *eval.Cell) (trace.Node, bool) { return x.Q.Definition(c) }
func (x *Explainer) Holes(c *eval.Cell) []trace.Source          { return x.Q.Holes(c) }
func (x *Explainer) EachCell(visit func(*eval.Cell))            { x.Q.EachCell(visit) }
func (x *Explainer) EachResult(visit func(Target))              { x.Q.EachResult(visit) }
func (x *Explainer) EachLeaf(v cty.Value, p address.Path, visit func(address.Path, cty.Value)) {
	x.Q.Show.EachLeaf(v, p, visit)
}
func (x *Explainer) Asker(t Target) Asker                     { return x.Q.Asker(t) }
func (x *Explainer) NodeAsker(n trace.Node) Asker             { return x.Q.NodeAsker(n) }
func (x *Explainer) Partial(p address.Path, ask Asker) string { return why.Partial(x.Q, p, ask) }
func (x *Explainer) WhyNot(c *eval.Cell) *model.Absence       { return why.Absence(x.Q, c) }

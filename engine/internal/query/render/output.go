package render

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Output is a rendered template that can be asked about its lines. Like its
// Query, it is for one goroutine at a time, inside Run.Do.
type Output struct {
	model.Template
	q *query.Query
	// lines go with those of the Template.
	lines []line
}

type line struct {
	interpolated []trace.Node
	iteration    *Iteration
}

// Iteration is one pass through a for directive.
type Iteration struct {
	Loop  trace.Node
	Index int
	Outer *Iteration
	// variables is the text of OutputLine.Iteration.
	variables string
}

// At renders what an address names. If that is no one template or string, it
// gives nil and the addresses of the templates inside.
func At(q *query.Query, target query.Target, text string) (*Output, []string) {
	s, nearest := find(q, target, text)
	if s.node.Expr == nil {
		return nil, nearest
	}
	o := &Output{q: q}
	o.TemplateUse = model.TemplateUse{Address: s.address, Name: nameOf(q, s.node), Place: syntax.PlaceOf(s.node.Expr.Range())}
	value, diags := q.Trace.Evaluate(s.node)
	// In "a${secret}" the a stays plain, but not in sensitive("a${x}").
	masked := s.masked && !value.IsMarked() || q.Show.MasksScope(s.node.Scope)
	if masked {
		value = value.Mark(funcs.Sensitive)
	}
	o.Value = q.Show.Value(value)
	body, w := s.node, writer{Output: o}
	if call, ok := isCall(s.node.Expr); ok {
		rendering := q.Trace.Rendering(s.node.With(call), call)
		switch {
		case rendering == nil:
		case masked || q.Show.Masks(q.Trace.Value(s.node.With(call.Args[0]))):
			masked = true
		default:
			if rendering.Name == expr.InlineTemplate {
				o.q = q.WithText(rendering.Name, rendering.Text)
			}
			o.Source = *o.q.Show.File(rendering.Name)
			if rendering.Body == nil {
				o.Problem = o.failure(diags, s.node.Scope)
				return o, nil
			}
			body = trace.Node{Expr: rendering.Body, Scope: rendering.Scope}
		}
	}
	if o.Source.Name == "" {
		o.Source = *q.Show.File(o.Place.File)
	}
	if masked {
		w.write(model.PieceMasked, redact.Mask, o.Place, nil)
		return o, nil
	}
	w.node(body)
	if o.Problem == nil {
		o.Problem = o.failure(diags, s.node.Scope)
	}
	return o, nil
}

// placeOf also gives places in a templatestring's template, which is in no file.
func placeOf(at hcl.Range) model.Place {
	return model.Place{
		File:  at.Filename,
		Start: model.Position{Line: at.Start.Line, Column: at.Start.Column},
		End:   model.Position{Line: at.End.Line, Column: at.End.Column},
	}
}

// failure gives the first error, on the template's own line if its cause is there.
func (o *Output) failure(diags hcl.Diagnostics, scope expr.Scope) *model.Diagnostic {
	at := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })
	if at < 0 {
		return nil
	}
	diag := diags[at]
	if inside, ok := diag.Extra.(expr.InsideTemplate); ok && inside.Cause.Subject != nil && inside.Cause.Subject.Filename == o.Source.Name {
		diag = inside.Cause
	}
	problem := diagnose.First(o.q, hcl.Diagnostics{diag}, scope)
	if diag.Subject != nil {
		problem.Place = placeOf(*diag.Subject)
	}
	return problem
}

// Iteration gives the iteration that made a line, or nil.
func (o *Output) Iteration(i int) *Iteration { return o.lines[i].iteration }

// Why traces what is interpolated in a line. Each Address is the expression as written.
func (o *Output) Why(i int) (all []model.Provenance) {
	for _, n := range o.lines[i].interpolated {
		all = append(all, why.Provenance(o.q, o.q.Show.Snippet(n.Expr.Range()), o.q.Trace.Value(n), nil, o.q.NodeTraceFunc(n)))
	}
	return all
}

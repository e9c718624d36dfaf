package render

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Output is a rendered template that can be asked about its lines. Like its
// Explainer, it is for one goroutine at a time, inside Run.Do.
type Output struct {
	model.Template
	x *explain.Explainer
	// lines go with those of the Template.
	lines []line
}

type line struct {
	interpolated []trace.Node
	turn         *Turn
}

// Turn is an iteration of a for directive.
type Turn struct {
	Loop  trace.Node
	Index int
	Outer *Turn
	// variables is the text of OutputLine.Iteration.
	variables string
}

// At renders what an address names. If that is no one template or string, it
// gives nil and the addresses of the templates inside.
func At(x *explain.Explainer, target explain.Target, text string) (*Output, []string) {
	s, nearest := find(x, target, text)
	if s.node.Expr == nil {
		return nil, nearest
	}
	own := *x // Typed is set for a templatestring
	o := &Output{x: &own}
	o.TemplateUse = model.TemplateUse{Address: s.address, Name: nameOf(x, s.node), Place: syntax.PlaceOf(s.node.Expr.Range())}
	value, diags := x.Evaluate(s.node)
	// Text that is joined to a secret stays plain. Text that is made one does not.
	hidden := s.sealed && !value.IsMarked() || x.Conceals(s.node.Scope)
	if hidden {
		value = value.Mark(funcs.Sensitive)
	}
	o.Value = x.Show(value)
	body, w := s.node, writer{Output: o}
	if call, ok := isCall(s.node.Expr); ok {
		rendering := x.Rendering(s.node.With(call), call)
		switch {
		case rendering == nil:
		case hidden || x.Masks(x.Value(s.node.With(call.Args[0]))):
			hidden = true
		case rendering.Body == nil:
			o.readSource(rendering)
			o.Problem = o.failure(diags, s.node.Scope)
			return o, nil
		default:
			o.readSource(rendering)
			body = trace.Node{Expr: rendering.Body, Scope: rendering.Scope}
		}
	}
	if o.Source.Name == "" {
		o.readFile(o.Place.File)
	}
	if hidden {
		w.write(model.PieceMasked, secrets.Mask, o.Place, nil)
		return o, nil
	}
	w.node(body)
	if o.Problem == nil {
		o.Problem = o.failure(diags, s.node.Scope)
	}
	return o, nil
}

func (o *Output) readSource(rendering *expr.Rendering) {
	if rendering.Name == expr.InlineTemplate {
		o.x.Typed = map[string][]byte{expr.InlineTemplate: []byte(rendering.Text)}
	}
	o.readFile(rendering.Name)
}

func (o *Output) readFile(name string) {
	whole := secrets.Everything(name)
	o.Source = model.Source{Name: name, Masked: o.x.IsSecret(whole)}
	for text := range strings.Lines(strings.TrimPrefix(o.x.Cut(whole), "\ufeff")) {
		o.Source.Lines = append(o.Source.Lines, strings.TrimRight(text, "\r\n"))
	}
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
	problem := o.x.Failure(hcl.Diagnostics{diag}, scope)
	if diag.Subject != nil {
		problem.Place = placeOf(*diag.Subject)
	}
	return problem
}

// Turn gives the iteration that made a line, or nil.
func (o *Output) Turn(i int) *Turn { return o.lines[i].turn }

// Why traces what is interpolated in a line. Each Address is the expression as written.
func (o *Output) Why(i int) (all []model.Provenance) {
	for _, n := range o.lines[i].interpolated {
		all = append(all, o.x.Provenance(o.x.Snippet(n.Expr.Range()), o.x.Value(n), nil, o.x.NodeAsker(n)))
	}
	return all
}

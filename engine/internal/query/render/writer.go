package render

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// writer adds pieces to an Output. It is passed by value, so a change holds only
// for what lies further in.
type writer struct {
	*Output
	iteration *Iteration
	// through is set while writing the known parts of a ${x} whose unknown value
	// another template made. All of those pieces are placed at the ${x}.
	through *trace.Node
}

func (w writer) node(n trace.Node) {
	w.q.Run.Spend(1)
	w.q.Run.Descend(4, n.Expr.Range())
	defer w.q.Run.Descend(-4, n.Expr.Range())
	switch e := n.Expr.(type) {
	case *expr.Memo:
		w.node(n.With(e.Expression))
	case *expr.Template:
		for _, part := range e.Parts {
			if text, ok := part.(*hclsyntax.LiteralValueExpr); ok && text.Val.Type() == cty.String {
				w.text(text)
			} else {
				w.node(n.With(part))
			}
		}
	case *hclsyntax.TemplateJoinExpr:
		w.loop(n, n.With(e.Tuple))
	case *expr.Conditional:
		w.conditional(n, e)
	default:
		w.interpolation(n)
	}
}

// text writes a template's own text, a line of the template at a time.
func (w writer) text(e *hclsyntax.LiteralValueExpr) {
	place := placeOf(e.SrcRange)
	if w.q.Show.Masks(e.Val) || w.q.Show.MasksText(e.SrcRange) {
		w.write(model.PieceMasked, redact.Mask, place, nil)
		return
	}
	plain, _ := e.Val.Unmark()
	before, after := w.stripped(e.SrcRange, plain.AsString() == "")
	end := place.End
	put := func(kind model.PieceKind, text string) {
		place.End = end
		if place.Start.Line < end.Line {
			place.End = model.Position{Line: place.Start.Line + 1, Column: 1}
		}
		w.write(kind, text, place, nil)
		if strings.HasSuffix(text, "\n") && place.Start.Line < end.Line {
			place.Start = place.End
		}
	}
	put(model.PieceStripped, before)
	for text := range strings.Lines(plain.AsString()) {
		put(model.PieceText, text)
	}
	put(model.PieceStripped, after)
}

// stripped gives the whitespace that ~ took from the two ends of some text. HCL
// reads text a line at a time, and strips no further than the nearest line.
func (w writer) stripped(at hcl.Range, empty bool) (before, after string) {
	src := w.q.Show.Unmasked(at.Filename)
	if !at.CanSliceBytes(src) || syntax.IsJSON(at.Filename) {
		return "", ""
	}
	raw := string(at.SliceBytes(src))
	if bytes.HasSuffix(src[:at.Start.Byte], []byte("~}")) {
		first, _, _ := strings.Cut(raw, "\n")
		first = raw[:min(len(first)+1, len(raw))]
		before = first[:len(first)-len(strings.TrimLeftFunc(first, unicode.IsSpace))]
		raw = raw[len(before):]
	}
	if rest := src[at.End.Byte:]; bytes.HasPrefix(rest, []byte("${~")) || bytes.HasPrefix(rest, []byte("%{~")) {
		last := raw[strings.LastIndex(strings.TrimSuffix(raw, "\n"), "\n")+1:]
		after = last[len(strings.TrimRightFunc(last, unicode.IsSpace)):]
		if empty {
			after = raw
		}
	}
	return before, after
}

func (w writer) masks(value cty.Value, n trace.Node) bool {
	return w.q.Show.Masks(value) || w.q.Show.MasksScope(n.Scope)
}

func (w writer) loop(join, n trace.Node) {
	e, ok := expr.Unwrap(n.Expr).(*expr.For)
	if !ok {
		w.interpolation(join)
		return
	}
	input := n.With(e.CollExpr)
	collection, diags := w.q.Trace.Evaluate(input)
	if plain, _ := collection.Unmark(); w.masks(collection, n) || !plain.IsKnown() || open.Is(plain) || diags.HasErrors() {
		w.undecided(input, e.OpenRange)
		return
	} else if plain.IsNull() || !plain.CanIterateElements() {
		w.interpolation(join)
		return
	}
	l, outer := w.q.Trace.Loop(n.With(e), e), w.iteration
	for i := range l.Iterations {
		w.iteration = &Iteration{Loop: n, Index: i, Outer: outer, variables: w.q.Show.Iteration(l.Scope(i))}
		w.node(trace.Node{Expr: e.ValExpr, Scope: l.Scope(i)})
	}
}

func (w writer) conditional(n trace.Node, e *expr.Conditional) {
	// The branches of a directive follow its condition's closing brace, unquoted.
	_, yes := e.TrueResult.(*expr.Template)
	if directive := yes && e.SrcRange.Start.Byte < e.Condition.Range().Start.Byte; !directive {
		w.interpolation(n)
		return
	}
	condition := n.With(e.Condition)
	value, _ := w.q.Trace.Evaluate(condition)
	switch first := w.q.Trace.Operands(n)[0]; {
	case w.masks(value, n) || !value.IsKnown():
		w.undecided(condition, e.Condition.Range())
	case first.Use == trace.Taken:
		w.node(first.Node)
	default:
		w.interpolation(n)
	}
}

// undecided stands for a whole directive, whose collection or condition cannot be used.
func (w writer) undecided(n trace.Node, at hcl.Range) {
	value, diags := w.q.Trace.Evaluate(n)
	switch {
	case w.failed(n, diags):
	case w.masks(value, n):
		w.write(model.PieceMasked, redact.Mask, placeOf(at), nil)
	default:
		w.write(model.PieceHole, w.holeName(n), placeOf(at), &n)
	}
}

func (w writer) interpolation(n trace.Node) {
	at := n.Expr.Range()
	value, diags := n.Expr.Value(n.Scope)
	plain, _ := value.Unmark()
	_, whole := n.Expr.(*hclsyntax.TemplateWrapExpr)
	if !whole && !diags.HasErrors() && (plain.IsNull() || !plain.Type().IsPrimitiveType()) {
		// HCL's own node has the error for a value that is not text.
		_, diags = (&hclsyntax.TemplateExpr{Parts: []expr.Expr{n.Expr}, SrcRange: at}).Value(n.Scope)
	}
	switch {
	case w.failed(n, diags):
	case w.q.Show.MasksScope(n.Scope) || w.q.Show.MasksText(at):
		w.write(model.PieceMasked, redact.Mask, placeOf(at), nil)
	case w.q.Show.Masks(value):
		w.write(model.PieceMasked, redact.Mask, placeOf(at), &n)
	case !plain.IsKnown():
		w.hole(n)
	default:
		text := w.q.Show.Value(value).Content()
		if !plain.Type().IsPrimitiveType() {
			text = w.q.Show.Value(value).Pretty()
		}
		for part := range strings.Lines(text) {
			w.write(model.PieceValue, part, placeOf(at), &n)
		}
	}
}

// hole writes all that is known of an unknown string.
func (w writer) hole(n trace.Node) {
	ask, inner := w.q.NodeTraceFunc(n), maker(w.q.NodeTraceFunc(n), nil)
	if call, ok := isCall(inner.Expr); ok {
		if rendering := w.q.Trace.Rendering(inner, call); rendering != nil && rendering.Body != nil {
			inner = trace.Node{Expr: rendering.Body, Scope: rendering.Scope}
		}
	}
	if _, template := inner.Expr.(*expr.Template); template {
		if w.through == nil {
			w.through = &n
		}
		w.node(inner)
		return
	}
	text := why.Partial(w.q, nil, ask)
	if text == "" {
		text = w.holeName(n)
	}
	w.write(model.PieceHole, text, placeOf(n.Expr.Range()), &n)
}

func (w writer) holeName(n trace.Node) string {
	return "‹" + why.HoleName(w.q.Trace.Node(n, nil, trace.Query{HolesOnly: true})) + "›"
}

// failed writes an expression's error, if it has one.
func (w writer) failed(n trace.Node, diags hcl.Diagnostics) bool {
	passed := expr.FrameOf(n.Scope).Root.Variables
	expr.Walk(n.Expr, func(e expr.Expr) bool {
		if ref, ok := e.(*expr.Ref); ok && ref.Kind == expr.RefTemplate {
			if _, found := passed[ref.Name]; !found {
				missing := syntax.Errorf(ref.Traversal[0].SourceRange(), "Unknown variable",
					"%s is not among the variables passed to the template.", ref.Name)
				diags = append(hcl.Diagnostics{missing}, diags...)
			}
		}
		return true
	})
	problem := w.failure(diags, n.Scope)
	if problem == nil {
		return false
	}
	place := placeOf(n.Expr.Range())
	if w.Problem == nil {
		w.Problem = problem
		if w.iteration != nil {
			problem.Iteration = w.iteration.variables
		}
	}
	w.write(model.PieceFailed, "‹"+problem.Summary+"›", place, nil)
	return true
}

// write adds a piece, which has a line ending only at its end. The source is
// the interpolation that gave it, if that may be traced.
func (w writer) write(kind model.PieceKind, text string, place model.Place, source *trace.Node) {
	if w.through != nil {
		place = placeOf(w.through.Expr.Range())
		if kind == model.PieceText {
			kind, source = model.PieceValue, w.through
		}
	}
	if text == "" || w.through != nil && kind == model.PieceStripped {
		return
	}
	last := len(w.Lines) - 1
	if last < 0 || ends(w.Lines[last]) {
		w.Lines, w.lines, last = append(w.Lines, model.OutputLine{}), append(w.lines, line{}), last+1
	}
	shown, own := &w.Lines[last], &w.lines[last]
	shown.Pieces = append(shown.Pieces, model.Piece{Kind: kind, Text: text, Place: place})
	// Blanks that are left over from an iteration do not claim the line after it.
	claims := kind != model.PieceStripped && (strings.TrimSpace(text) != "" || len(shown.Pieces) == 1 && ends(*shown))
	if claims && own.iteration == nil && w.iteration != nil && w.through == nil {
		own.iteration, shown.Iteration = w.iteration, w.iteration.variables
	}
	if source != nil && !slices.Contains(own.interpolated, *source) {
		own.interpolated = append(own.interpolated, *source)
	}
}

func ends(l model.OutputLine) bool {
	last := l.Pieces[len(l.Pieces)-1]
	return last.Kind != model.PieceStripped && strings.HasSuffix(last.Text, "\n")
}

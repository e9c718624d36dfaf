package why

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// partialLength bounds the text of a partly known value.
const partialLength = 4000

// partialWriter writes what is known of a value, with ‹address› in each hole.
type partialWriter struct {
	q *query.Query
	strings.Builder
	// known is set once anything but a hole is written.
	known bool
}

// Partial shows the known parts of an unknown leaf. It is empty if there are none.
func Partial(q *query.Query, path address.Path, ask query.TraceFunc) string {
	if text, known := writePartial(q, path, ask); known {
		return text
	}
	return ""
}

// Awaited is Partial, or just ‹address› for an unknown with no known part.
func Awaited(q *query.Query, path address.Path, ask query.TraceFunc) string {
	text, _ := writePartial(q, path, ask)
	return text
}

func writePartial(q *query.Query, path address.Path, ask query.TraceFunc) (text string, known bool) {
	w := partialWriter{q: q}
	w.unknown(path, ask, false)
	return model.Cut(w.String(), partialLength), w.known
}

// HoleName names what an unknown leaf waits for.
func HoleName(trail *trace.Trail) string {
	for _, source := range trail.Origins {
		if source.Hole != trace.NoHole && source.Name != "" {
			return source.Name
		}
	}
	return "unknown"
}

// unknown writes the expression that made a leaf. Inside another string, inText
// is set, and it has no quotes of its own.
func (w *partialWriter) unknown(path address.Path, ask query.TraceFunc, inText bool) {
	var maker trace.Node
	trail := ask(path, trace.Query{Observe: func(v trace.Visit) bool {
		if v.Copied && v.Role == trace.InValue {
			maker = trace.Node{}
			if v.Path.Whole() {
				maker = v.Node
			}
		}
		return true
	}})
	switch e := maker.Expr.(type) {
	case *expr.Template:
		if !inText {
			w.WriteByte('"')
			defer w.WriteByte('"')
		}
		for _, part := range e.Parts {
			w.node(maker.With(part), true)
		}
		return
	case *hclsyntax.TemplateJoinExpr:
		if pieces := maker.With(e.Tuple); w.q.Trace.Value(pieces).IsKnown() {
			for step, piece := range address.Elements(w.q.Trace.Unmarked(pieces)) {
				w.value(piece, address.Path{step}, w.q.NodeTraceFunc(pieces), true)
				if w.Len() >= partialLength {
					break
				}
			}
			return
		}
	case *expr.Call:
		mayShowParts := len(e.Args) > 1 || len(e.Args) == 1 && w.q.Trace.Value(maker.With(e.Args[0])).IsKnown()
		if mayShowParts || e.Traits.Has(funcs.Encodes) {
			if inText {
				w.WriteString("${")
				defer w.WriteByte('}')
			}
			w.call(maker, e)
			return
		}
	}
	w.WriteString("‹" + HoleName(trail) + "›")
}

func (w *partialWriter) node(n trace.Node, inText bool) {
	if _, literal := n.Expr.(*hclsyntax.LiteralValueExpr); literal && w.q.Show.MasksText(n.Expr.Range()) || w.q.Show.MasksScope(n.Scope) {
		w.WriteString(redact.Mask)
		return
	}
	w.value(w.q.Trace.Value(n), nil, w.q.NodeTraceFunc(n), inText)
}

func (w *partialWriter) call(n trace.Node, e *expr.Call) {
	w.WriteString(e.Function + "(")
	for i, arg := range e.Operands() {
		if i > 0 {
			w.WriteString(", ")
		}
		w.node(n.With(arg), false)
	}
	if e.ExpandFinal {
		w.WriteString("...")
	}
	w.WriteByte(')')
}

func (w *partialWriter) value(v cty.Value, path address.Path, ask query.TraceFunc, inText bool) {
	shown := w.q.Show.Value(v)
	switch kind := shown.Kind(); {
	case w.Len() > partialLength:
	case kind == model.KindUnknown:
		w.unknown(path, ask, inText)
	case kind == model.KindString && inText:
		quoted := shown.Brief(partialLength)
		w.WriteString(strings.TrimSuffix(quoted[1:], `"`))
		w.known = true
	case kind == model.KindMasked || v.IsWhollyKnown():
		w.WriteString(shown.Brief(partialLength))
		w.known = true
	default:
		w.collection(v, path, ask, kind == model.KindMap)
	}
}

func (w *partialWriter) collection(v cty.Value, path address.Path, ask query.TraceFunc, keyed bool) {
	separator, closer := "[", "]"
	if keyed {
		separator, closer = "{ ", " }"
	}
	plain, _ := v.Unmark()
	for step, part := range address.Elements(plain) {
		w.WriteString(separator)
		separator = ", "
		switch {
		case keyed && model.IsName(step.Name):
			w.WriteString(step.Name + " = ")
		case keyed:
			w.WriteString(model.Quote(step.Name) + " = ")
		}
		w.value(part, path.Then(step), ask, false)
		if w.Len() >= partialLength {
			break
		}
	}
	w.WriteString(closer)
	w.known = true
}

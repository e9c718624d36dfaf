package explain

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// partialLength bounds the text of a partly known value.
const partialLength = 4000

// sketch writes what is known of a value, with ‹address› in each hole.
type sketch struct {
	*Explainer
	strings.Builder
	// known is set once anything but a hole is written.
	known bool
}

// Partial shows the known parts of an unknown leaf. It is empty if there are none.
func (x *Explainer) Partial(path address.Path, ask Asker) string {
	s := sketch{Explainer: x}
	if s.unknown(path, ask, false); !s.known {
		return ""
	}
	if s.Len() > partialLength {
		return strings.ToValidUTF8(s.String()[:partialLength], "") + "…"
	}
	return s.String()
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

// unknown writes the expression that made a leaf, which in text has no quotes.
func (s *sketch) unknown(path address.Path, ask Asker, inText bool) {
	var maker trace.Node
	trail := ask(path, trace.Query{Observe: func(v trace.Visit) bool {
		if v.Copied && v.Role == trace.InValue {
			if maker = v.Node; !v.Path.Whole() {
				maker = trace.Node{}
			}
		}
		return true
	}})
	switch e := maker.Expr.(type) {
	case *expr.Template:
		if inText {
			s.parts(maker, e.Parts)
		} else {
			s.WriteByte('"')
			s.parts(maker, e.Parts)
			s.WriteByte('"')
		}
		return
	case *hclsyntax.TemplateJoinExpr:
		if pieces := maker.With(e.Tuple); s.Value(pieces).IsKnown() {
			address.Children(s.Plain(pieces), func(step address.Step, piece cty.Value) bool {
				s.value(piece, address.Path{step}, s.NodeAsker(pieces), true)
				return s.Len() < partialLength
			})
			return
		}
	case *expr.Call:
		if len(e.Args) > 1 || len(e.Args) == 1 && s.Value(maker.With(e.Args[0])).IsKnown() || strings.HasSuffix(e.Function, "encode") {
			s.call(maker, e)
			return
		}
	}
	s.WriteString("‹" + HoleName(trail) + "›")
}

func (s *sketch) parts(n trace.Node, parts []expr.Expr) {
	for _, part := range parts {
		s.node(n.With(part), true)
	}
}

func (s *sketch) node(n trace.Node, inText bool) {
	value := s.Value(n)
	if _, literal := n.Expr.(*hclsyntax.LiteralValueExpr); literal && s.IsSecret(n.Expr.Range()) || expr.InSecret(n.Scope) && !s.Reveal {
		s.WriteString("(sensitive)")
		return
	}
	s.value(value, nil, s.NodeAsker(n), inText)
}

func (s *sketch) call(n trace.Node, e *expr.Call) {
	s.WriteString(e.Function + "(")
	for i, arg := range e.Operands() {
		if i > 0 {
			s.WriteString(", ")
		}
		s.node(n.With(arg), false)
	}
	if e.ExpandFinal {
		s.WriteString("...")
	}
	s.WriteByte(')')
}

func (s *sketch) value(v cty.Value, path address.Path, ask Asker, inText bool) {
	shown := s.Show(v)
	switch kind := shown.Kind(); {
	case s.Len() > partialLength:
	case kind == model.KindUnknown:
		s.unknown(path, ask, inText)
	case kind == model.KindString && inText:
		quoted := shown.Brief(partialLength)
		s.WriteString(strings.TrimSuffix(quoted[1:], `"`))
		s.known = true
	case kind == model.KindMasked || v.IsWhollyKnown():
		s.WriteString(shown.Brief(partialLength))
		s.known = true
	default:
		s.collection(v, path, ask, kind == model.KindMap)
	}
}

func (s *sketch) collection(v cty.Value, path address.Path, ask Asker, keyed bool) {
	separator, closer := "[", "]"
	if keyed {
		separator, closer = "{ ", " }"
	}
	plain, _ := v.Unmark()
	address.Children(plain, func(step address.Step, part cty.Value) bool {
		s.WriteString(separator)
		switch separator = ", "; {
		case keyed && model.IsName(step.Name):
			s.WriteString(step.Name + " = ")
		case keyed:
			s.WriteString(model.Quote(step.Name) + " = ")
		}
		s.value(part, path.Then(step), ask, false)
		return s.Len() < partialLength
	})
	s.WriteString(closer)
	s.known = true
}

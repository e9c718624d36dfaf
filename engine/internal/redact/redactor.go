package redact

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// SnippetLength is the longest that an expression is quoted.
const SnippetLength = 200

// Redactor also masks the secrets that have no mark: source text, the variables of
// a loop over a secret, and plain values that become secrets further on. Like its
// tracer, it is for one goroutine at a time.
type Redactor struct {
	Policy
	tracer  *trace.Tracer
	secrets func() *Ranges
	// texts holds source that is in no file, by the name in its ranges, and that of the files which have been looked into.
	texts    map[string][]byte
	snippets map[hcl.Range]string
}

// New makes a Redactor. It calls secrets only if source text is shown.
func New(t *trace.Tracer, policy Policy, secrets func() *Ranges) *Redactor {
	if policy.reveal {
		secrets = func() *Ranges { return &Ranges{} }
	}
	return &Redactor{policy, t, secrets, map[string][]byte{}, map[hcl.Range]string{}}
}

// WithText gives a Redactor that can also quote text that is in no file.
func (r *Redactor) WithText(name, text string) *Redactor {
	return &Redactor{r.Policy, r.tracer, r.secrets, map[string][]byte{name: []byte(text)}, map[hcl.Range]string{}}
}

// MasksText reports whether any of a stretch of source is masked.
func (r *Redactor) MasksText(at hcl.Range) bool { return r.secrets().Overlaps(at) }

// MasksScope reports whether the variables of a scope, which may be nil, are parts
// of a secret: in a loop over one, or in a template that is or is passed one.
func (r *Redactor) MasksScope(scope expr.Scope) bool {
	if r.reveal || scope == nil {
		return false
	}
	frame := expr.FrameOf(scope)
	marked := func(arg expr.Expr) bool {
		return r.tracer.Value(trace.Node{Expr: arg, Scope: frame.CallerScope}).IsMarked()
	}
	return expr.InSecret(scope) ||
		frame.Caller != nil && (r.MasksScope(frame.CallerScope) || slices.ContainsFunc(frame.Caller.Args, marked))
}

// MasksVisit reports whether a trace has come to a secret, or to a part of one.
func (r *Redactor) MasksVisit(v trace.Visit) bool {
	if v.Cell != nil {
		return r.MasksDecl(v.Cell.Decl)
	}
	part, _ := address.Follow(r.tracer.Value(v.Node), v.Path) // a part that is not there has no marks
	return r.Masks(part) || r.MasksScope(v.Node.Scope)
}

// fromSecret reports whether a part of an expression's value is made of masked text.
func (r *Redactor) fromSecret(n trace.Node, path address.Path) bool {
	return r.MasksScope(n.Scope) || slices.ContainsFunc(r.tracer.Node(n, path, trace.Query{}).Origins, func(s trace.Source) bool {
		return s.Hole == trace.NoHole && !s.UnsetOptional && r.MasksText(s.Range)
	})
}

// Unwrapped reports whether an entry of a map is a secret that nonsensitive() unwrapped, as is done to get at the keys.
func (r *Redactor) Unwrapped(n trace.Node, path address.Path) bool {
	ty := r.tracer.Value(n).Type()
	return !r.reveal && ctyval.IsMap(ty) && mayReadSecret(n) && !r.MasksAny(r.tracer.Value(n)) && r.fromSecret(n, path)
}

// Part gives a part of an expression's value on one short line. It traces the
// part, to mask one that becomes a secret only further on.
func (r *Redactor) Part(n trace.Node, path address.Path) string {
	part, ok := address.Follow(r.tracer.Value(n), path)
	if !ok {
		part = cty.DynamicVal
	}
	return r.valueIf(r.fromSecret(n, path), part).Brief(briefLength)
}

// Keys spells the keys that lead on from a part of an expression's value, as in "cpu" or limits.cpu.
func (r *Redactor) Keys(n trace.Node, path, keys address.Path) string {
	for _, key := range keys {
		holder, _ := address.Follow(r.tracer.Value(n), path) // a part that is not there has no marks
		path = path.Then(key)
		if r.Masks(holder) || r.fromSecret(n, path.Then(address.Step{Kind: address.KeyOf})) {
			return Mask
		}
	}
	if len(keys) == 1 {
		return model.Quote(keys[0].Text())
	}
	return keys.Address()
}

// ValueAt is Value for one that is written at a place, which may be masked.
func (r *Redactor) ValueAt(v cty.Value, at hcl.Range) model.Value {
	return r.valueIf(v.Type() != cty.NilType && v.IsKnown() && r.MasksText(at), v)
}

// Origin gives the end of a trace for a reader.
func (r *Redactor) Origin(s trace.Source) model.Origin {
	origin := model.Origin{Kind: s.Kind, Place: syntax.PlaceOf(s.Range), Layer: s.Layer, Name: s.Name, Note: s.Note}
	origin.Value = r.Value(s.Value)
	if s.Hole == trace.NoHole {
		origin.Value = r.ValueAt(s.Value, s.Range)
	}
	return origin
}

// Iteration gives the loop variables of a scope, as in host = "a", n = 1.
func (r *Redactor) Iteration(scope expr.Scope) string {
	var parts []string
	for _, v := range expr.Variables(scope) {
		if v.Name != "each.value" || address.IsLeaf(v.Value) {
			parts = append(parts, v.Name+" = "+r.valueIf(r.MasksScope(scope), v.Value).Brief(briefLength/2))
		}
	}
	return strings.Join(parts, ", ")
}

// Unmasked gives a file's content to look into, and not to show. It is nil for one that was not read.
func (r *Redactor) Unmasked(name string) []byte {
	src, ok := r.texts[name]
	if !ok {
		if src, ok = r.tracer.Run.Files.Cached(name); ok {
			r.texts[name] = src
		}
	}
	return src
}

// Text gives a stretch of source.
func (r *Redactor) Text(at hcl.Range) string {
	text := r.secrets().cut(r.Unmasked(at.Filename), at)
	if r.reveal {
		return text
	}
	return withoutNamedSecrets(at.Filename, text)
}

// File gives all the lines of a file.
func (r *Redactor) File(name string) *model.Source {
	text := r.Text(wholeFile(name))
	source := &model.Source{Name: name, Masked: r.secrets().InFile(name) || text != string(r.Unmasked(name))}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		source.Lines = append(source.Lines, strings.TrimRight(line, "\r\n"))
	}
	return source
}

// Snippet gives the start of a stretch of source on one line, without its comment lines.
func (r *Redactor) Snippet(at hcl.Range) string {
	text, ok := r.snippets[at]
	if ok {
		return text
	}
	start := at
	start.End.Byte = min(at.End.Byte, at.Start.Byte+4*SnippetLength)
	var words []string
	for line := range strings.Lines(r.Text(start)) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0][0] != '#' && !strings.HasPrefix(fields[0], "//") {
			words = append(words, fields...)
		}
	}
	text = tightBrackets.Replace(strings.Join(words, " "))
	if start != at || len(text) > SnippetLength {
		text = strings.ToValidUTF8(text[:min(len(text), SnippetLength)], "") + "…"
	}
	r.snippets[at] = text
	return text
}

var tightBrackets = strings.NewReplacer("( ", "(", " )", ")", "[ ", "[", " ]", "]")

// Package explain turns an evaluation and its traces into answers for a reader,
// with secrets masked.
package explain

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Explainer answers questions about one evaluation. Like its Tracer, it is for
// one goroutine at a time, inside Run.Do.
type Explainer struct {
	*trace.Tracer
	// Reveal is set if secrets are to be shown.
	Reveal bool
	// Secrets gives the stretches of source to mask. It is called only if text is needed.
	Secrets func() *secrets.Ranges
	// Typed holds text that is in no file, by the name in its ranges.
	Typed map[string][]byte

	snippets map[hcl.Range]string
}

// Show wraps a value for a reader.
func (x *Explainer) Show(v cty.Value) model.Value {
	if x.Reveal {
		return model.Reveal(v)
	}
	return model.Mask(v)
}

// Brief gives a value on one short line.
func (x *Explainer) Brief(v cty.Value) string { return x.Show(v).Brief(briefLength) }

const (
	briefLength   = 80
	snippetLength = 200
)

// IsSecret reports whether a stretch of source must not be shown.
func (x *Explainer) IsSecret(at hcl.Range) bool { return !x.Reveal && x.Secrets().Overlaps(at) }

// Cut gives a stretch of source as it may be shown.
func (x *Explainer) Cut(at hcl.Range) string {
	src, ok := x.Typed[at.Filename]
	if !ok {
		src, _ = x.Run.Files.Cached(at.Filename) // text that is in no file gives nothing
	}
	if x.Reveal {
		return (&secrets.Ranges{}).Cut(src, at)
	}
	return x.Secrets().Cut(src, at)
}

// Snippet gives the start of a stretch of source, on one line.
func (x *Explainer) Snippet(at hcl.Range) string {
	text, ok := x.snippets[at]
	if !ok {
		if text = x.oneLine(at); x.snippets == nil {
			x.snippets = map[hcl.Range]string{}
		}
		x.snippets[at] = text
	}
	return text
}

func (x *Explainer) oneLine(at hcl.Range) string {
	long := at.End.Byte > at.Start.Byte+4*snippetLength
	if long {
		at.End.Byte = at.Start.Byte + 4*snippetLength
	}
	var words []string
	for line := range strings.Lines(x.Cut(at)) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0][0] != '#' && !strings.HasPrefix(fields[0], "//") {
			words = append(words, fields...)
		}
	}
	text := strings.NewReplacer("( ", "(", " )", ")", "[ ", "[", " ]", "]").Replace(strings.Join(words, " "))
	if long || len(text) > snippetLength {
		return strings.ToValidUTF8(text[:min(len(text), snippetLength)], "") + "…"
	}
	return text
}

// ValueAt is Show for a value that is written at a place, which may be secret.
func (x *Explainer) ValueAt(v cty.Value, at hcl.Range) model.Value {
	if v.Type() != cty.NilType && v.IsKnown() && x.IsSecret(at) {
		v = v.Mark(funcs.Sensitive)
	}
	return x.Show(v)
}

// Origin gives a source for a reader.
func (x *Explainer) Origin(source trace.Source) model.Origin {
	origin := model.Origin{Kind: source.Kind, Place: syntax.PlaceOf(source.Range), Layer: source.Layer, Name: source.Name, Note: source.Note, Value: x.Show(source.Value)}
	if source.Hole == trace.NoHole {
		origin.Value = x.ValueAt(source.Value, source.Range)
	}
	return origin
}

func (x *Explainer) origins(sources []trace.Source) []model.Origin {
	origins := make([]model.Origin, len(sources))
	for i, source := range sources {
		origins[i] = x.Origin(source)
	}
	return origins
}

func (x *Explainer) steps(steps []trace.Step) []model.Step {
	shown := make([]model.Step, 0, len(steps))
	for _, step := range steps {
		text := step.Text
		switch {
		case text != "":
		case step.Value.Type() != cty.NilType && step.Kind != model.StepUnknown:
			text = x.ValueAt(step.Value, step.Range).Brief(snippetLength)
		default:
			text = x.Snippet(step.Range)
		}
		notes := []string{step.Note}
		for _, binding := range step.Bindings {
			notes = append(notes, binding.Name+" = "+x.Brief(binding.Value))
		}
		if text != "" {
			note := strings.TrimPrefix(strings.Join(notes, ", "), ", ")
			shown = append(shown, model.Step{Depth: step.Depth, Kind: step.Kind, Text: text, Note: note, Place: syntax.PlaceOf(step.Range), Layer: step.Layer, Address: step.Address})
		}
	}
	return shown
}

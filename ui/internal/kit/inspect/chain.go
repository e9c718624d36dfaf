package inspect

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// chatWidth is the width of a chain that is copied.
const chatWidth = 200

// chain is the pane that leads from a leaf back to its origins.
type chain struct {
	widget.Links
	key chainKey
	// resume is one more than the row to return to once the chain is traced.
	resume int
	// held is one more than the step that the user is on, to keep while the same leaf is traced again.
	held int
	// diagnostics counts the rows above the steps.
	diagnostics int
}

type chainKey struct {
	subject    *Subject
	path       string
	provenance *model.Provenance
	width      int
}

func (c *chain) show(key chainKey, diagnostics []*model.Diagnostic, focused bool) {
	if key != c.key {
		switch isSameLeaf := c.key.subject != nil && key.subject.Title == c.key.subject.Title && key.path == c.key.path; {
		case !isSameLeaf || !focused:
			c.held = 0
		case c.key.provenance != nil && c.Cursor-c.diagnostics != firstOrigin(c.key.provenance):
			c.held = max(c.Cursor-c.diagnostics, 0) + 1
		case c.key.provenance != nil:
			c.held = 0 // On the origin, it follows the origin from layer to layer.
		}
		resized := key.provenance == c.key.provenance && key.subject == c.key.subject && key.path == c.key.path
		c.key, c.Rows, c.diagnostics = key, nil, len(diagnostics)
		for _, diag := range diagnostics {
			c.Rows = append(c.Rows, DiagnosticLink(diag))
		}
		start := 0
		if key.provenance != nil {
			start = len(c.Rows) + cmp.Or(c.held, firstOrigin(key.provenance)+1) - 1
			c.Rows = append(c.Rows, ChainRows(key.provenance, key.width-widget.Gutter-1)...)
		}
		if resized {
			start = c.Cursor
		}
		c.List = widget.List{}
		c.Select(start, len(c.Rows))
	}
	if c.resume > 0 && key.provenance != nil {
		c.Select(c.resume-1, len(c.Rows))
		c.resume = 0
	}
}

// diagnosticsOf leaves out the errors of a subject's other leaves: those whose lines the trace does not pass.
func diagnosticsOf(problems view.Problems, subject, leaf string, provenance *model.Provenance) []*model.Diagnostic {
	ofWhole := problems.Around(subject)
	return slices.DeleteFunc(problems.Around(leaf), func(d *model.Diagnostic) bool {
		if leaf == subject || d.Severity != model.Error || !slices.Contains(ofWhole, d) {
			return false
		}
		return provenance == nil || !slices.ContainsFunc(provenance.Steps, func(s model.Step) bool {
			return s.Place.File == d.Place.File && s.Place.Start.Line <= d.Place.End.Line && d.Place.Start.Line <= s.Place.End.Line
		})
	})
}

// DiagnosticLink is a row that names an error or a finding, and leads to it.
func DiagnosticLink(diag *model.Diagnostic) widget.Link {
	return widget.Link{
		Left:   draw.Summary(diag),
		Right:  draw.Place(diag.Place, model.NoLayer),
		Target: view.Target{View: view.Findings, Address: view.DiagnosticID(diag), Place: diag.Place},
	}
}

// ChainRows gives the rows of a why chain: the trace, and then what the trace does not say.
func ChainRows(provenance *model.Provenance, width int) (rows []widget.Link) {
	for n, fact := range slices.Concat(present.Short.Trace(provenance), present.Short.Reasons(provenance)) {
		left, end := fact.Label.Join(draw.Space(min(len(fact.Label), 1)), fact.Line), fact.Suffix
		if fact.Note != nil {
			end = end.Join(draw.Space(2), fact.Note)
		}
		// What happened here says more than the rest of a long expression, so it may take half of the room.
		room := width - min(fact.Where.Width(), width/2) - 1
		room = max(room-end.Width(), room/2)
		if n < len(provenance.Steps) && provenance.Steps[n].Kind == model.StepUnknown {
			left = left.CutMiddle(room) // It is an address.
		}
		target := view.Target{Address: fact.Address, Place: fact.Place, In: widget.At(provenance.Steps, n).In}
		rows = append(rows, widget.Link{Left: left.Cut(room).Join(end), Right: fact.Where, Target: target})
	}
	if provenance.Partial != "" {
		known := draw.Wrap(draw.Unknown, provenance.Partial, width-present.KnownSoFar.Width()).Labelled(present.KnownSoFar)
		rows = append(rows, widget.Prose(known, view.Target{})...)
	}
	return rows
}

// firstOrigin gives the step where the cursor starts: that of the leading origin, or else of any.
func firstOrigin(provenance *model.Provenance) int {
	isOrigin := func(s model.Step) bool { return s.Kind == model.StepOrigin || s.Kind == model.StepUnknown }
	isLead := func(s model.Step) bool { return isOrigin(s) && s.Place == widget.At(provenance.Origins, 0).Place }
	return max(slices.IndexFunc(provenance.Steps, isLead), slices.IndexFunc(provenance.Steps, isOrigin), 0)
}

package inspect

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// chatWidth is the width of a chain that is copied.
const chatWidth = 200

// deepestIndent keeps a chain with many branches within the screen.
const deepestIndent = 8

// chain is the pane that leads from a leaf back to its origins.
type chain struct {
	widget.Links
	key chainKey
	// resume is one more than the row to return to once the chain is traced.
	resume int
}

type chainKey struct {
	subject    *Subject
	path       string
	provenance *model.Provenance
	width      int
}

func (c *chain) show(key chainKey, diagnostics []*model.Diagnostic) {
	if key != c.key {
		resized := key.provenance == c.key.provenance && key.subject == c.key.subject && key.path == c.key.path
		c.key, c.Rows = key, nil
		for _, diag := range diagnostics {
			c.Rows = append(c.Rows, DiagnosticLink(diag))
		}
		start := 0
		if key.provenance != nil {
			start = c.addProvenance(key.provenance, key.width-widget.Gutter-1)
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

// DiagnosticLink is a row that names an error or a finding, and leads to it.
func DiagnosticLink(diag *model.Diagnostic) widget.Link {
	return widget.Link{
		Left:   draw.Summary(diag),
		Right:  draw.Place(diag.Place, model.NoLayer),
		Target: view.Target{View: view.Findings, Address: view.DiagnosticID(diag), Place: diag.Place},
	}
}

// ChainRows gives the rows of a why chain.
func ChainRows(provenance *model.Provenance, width int) []widget.Link {
	var c chain
	c.addProvenance(provenance, width)
	return c.Rows
}

// addProvenance adds the rows of a provenance, and gives the row of its first origin, where the cursor starts.
func (c *chain) addProvenance(provenance *model.Provenance, width int) int {
	start, lead := -1, widget.At(provenance.Origins, 0).Place
	for n, branch := range branches(provenance.Steps) {
		step := provenance.Steps[n]
		isSource := step.Kind == model.StepOrigin || step.Kind == model.StepUnknown
		if isSource && (start < 0 || step.Place == lead && c.Rows[start].Target.Place != lead) {
			start = len(c.Rows)
		}
		c.Rows = append(c.Rows, stepLink(branch, step, provenance.Origins, width))
	}
	for _, origin := range provenance.Overridden {
		listed := func(s model.Step) bool { return s.Kind == model.StepOverridden && s.Place == origin.Place }
		if !slices.ContainsFunc(provenance.Steps, listed) {
			c.Rows = append(c.Rows, originLink(draw.Text(draw.Dim, "overrode "), origin))
		}
	}
	for _, condition := range provenance.Conditions {
		right, truth := draw.Place(condition.Place, condition.Layer), draw.Text(draw.Dim, " is ").Add(draw.Number, condition.Note)
		left := draw.Text(draw.Dim, "chosen by ").Add(draw.Plain, condition.Text).Cut(width - min(right.Width(), width/2) - truth.Width() - 1)
		c.Rows = append(c.Rows, widget.Link{Left: left.Join(truth), Right: right, Target: view.Target{Place: condition.Place}})
	}
	for _, origin := range draw.Choosers(provenance) {
		c.Rows = append(c.Rows, originLink(draw.Text(draw.Dim, "chosen by "), origin))
	}
	if provenance.Partial != "" {
		c.Rows = append(c.Rows, widget.Link{Left: draw.Text(draw.Dim, "known so far:")})
		c.Rows = append(c.Rows, widget.Prose(draw.Wrap(draw.Unknown, provenance.Partial, width), view.Target{})...)
	}
	return max(start, 0)
}

// branches gives the tree lines that go before each step. A value with several operands has a branch for each.
func branches(steps []model.Step) []string {
	prefixes := make([]string, len(steps))
	// Going upwards, more[d] says whether an operand of depth d is still to come.
	var more [deepestIndent + 1]bool
	for n, step := range slices.Backward(steps) {
		depth := min(max(step.Depth, 0), deepestIndent)
		starts := startsOperand(steps, n)
		var b strings.Builder
		for d := 1; d <= depth; d++ {
			switch {
			case (d < depth || !starts) && more[d]:
				b.WriteString(draw.TreeLine + " ")
			case d < depth || !starts:
				b.WriteString("  ")
			case more[d]:
				b.WriteString(draw.TreeChild + " ")
			default:
				b.WriteString(draw.TreeLast + " ")
			}
		}
		prefixes[n] = b.String()
		clear(more[depth+1:])
		more[depth] = more[depth] || starts
	}
	return prefixes
}

// startsOperand reports whether step n is the first of an operand, rather than
// a continuation of the step above it.
func startsOperand(steps []model.Step, n int) bool {
	if n == 0 || steps[n-1].Depth < steps[n].Depth {
		return true
	}
	before := steps[n-1]
	ended := before.Depth > steps[n].Depth || before.Kind != model.StepVia && before.Kind != model.StepSkipped
	return ended && steps[n].Kind != model.StepOverridden
}

func stepLink(branch string, step model.Step, origins []model.Origin, width int) widget.Link {
	left, right := draw.Text(draw.Border, branch).Join(draw.WhyStep(step)), draw.Place(step.Place, step.Layer)
	target := view.Target{Place: step.Place}
	switch step.Kind {
	case model.StepOrigin:
		if n := slices.IndexFunc(origins, func(o model.Origin) bool { return o.Place == step.Place }); n >= 0 {
			if step.Place.IsZero() || origins[n].Kind == model.FromMock {
				right = draw.Origin(origins[n])
			}
		}
	case model.StepVia, model.StepUnknown:
		target.Address = step.Address
	}
	if step.Note != "" {
		// What happened here says more than the end of a long expression.
		note := draw.Text(draw.Dim, "  "+step.Note)
		room := width - min(right.Width(), width/2) - 1
		room = max(room-note.Width(), room/2)
		if step.Kind == model.StepUnknown {
			left = left.CutMiddle(room)
		}
		left = left.Cut(room).Join(note)
	}
	return widget.Link{Left: left, Right: right, Target: target}
}

func originLink(label draw.Line, origin model.Origin) widget.Link {
	return widget.Link{Left: label.Join(draw.Value(origin.Value)), Right: draw.Origin(origin), Target: view.Target{Place: origin.Place}}
}

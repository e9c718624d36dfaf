package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// mostAffected is how many of the affected addresses are listed.
const mostAffected = 200

// describe gives a diagnostic's prose, and then a link for each place and address.
func describe(diag *model.Diagnostic, width int) []widget.Link {
	var prose draw.Block
	if draw.Text(draw.Plain, diag.Summary).Width() > width*2/3 || diag.Detail == "" {
		// The list may have cut it short.
		prose = draw.Wrap(draw.Bold, diag.Summary, width)
	}
	prose = append(prose, draw.Wrap(draw.Plain, diag.Detail, width)...)
	if diag.Iteration != "" {
		prose = append(prose, draw.Text(draw.Dim, "When ").Add(draw.Plain, diag.Iteration).Wrap(width)...)
	}
	if diag.Mend != "" {
		prose = append(prose, draw.Wrap(draw.Good, "Fix: "+diag.Mend, width)...)
	}
	if layer := diag.CuredBy; layer > 0 {
		prose = append(prose, draw.Wrap(draw.Layer(layer), fmt.Sprintf("Fixed by layer %d. Press ] to step towards it.", layer), width)...)
	}
	rows := widget.Prose(prose, view.Target{})
	for _, related := range diag.Related {
		rows = append(rows, widget.Link{
			Left: draw.Text(draw.Accent, draw.SignTo+" ").Add(draw.Plain, related.Text), Right: draw.Place(related.Place, related.Layer),
			Target: view.Target{Place: related.Place},
		})
	}
	affected := diag.Affected
	if len(affected) == 0 && diag.Address != "" {
		affected = []string{diag.Address}
	}
	listed := min(len(affected), mostAffected)
	for _, address := range affected[:listed] {
		rows = append(rows, widget.Link{
			Left:   draw.Text(draw.Accent, draw.SignTo+" ").Join(draw.Text(draw.Plain, address).CutMiddle(width - 2)),
			Target: view.Target{Address: address},
		})
	}
	if rest := max(len(affected), diag.Count) - max(listed, 1); rest > 0 {
		rows = append(rows, widget.Link{Left: draw.Text(draw.Dim, fmt.Sprintf("  and %d more", rest))})
	}
	return rows
}

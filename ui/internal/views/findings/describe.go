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

// describe gives a problem's prose, and then a link for each place and address.
func describe(problem *model.Diagnostic, width int) []widget.Link {
	var prose draw.Block
	if draw.Text(draw.Plain, problem.Summary).Width() > width*2/3 || problem.Detail == "" {
		// The list may have cut it short.
		prose = draw.Wrap(draw.Bold, problem.Summary, width)
	}
	prose = append(prose, draw.Wrap(draw.Plain, problem.Detail, width)...)
	if problem.Iteration != "" {
		prose = append(prose, draw.Text(draw.Dim, "When ").Add(draw.Plain, problem.Iteration).Wrap(width)...)
	}
	if problem.Mend != "" {
		prose = append(prose, draw.Wrap(draw.Good, "Mend: "+problem.Mend, width)...)
	}
	if layer := problem.CuredBy; layer > 0 {
		prose = append(prose, draw.Wrap(draw.Layer(layer), fmt.Sprintf("Cured by layer %d. Press ] to step towards it.", layer), width)...)
	}
	rows := widget.Prose(prose, view.Target{})
	for _, related := range problem.Related {
		rows = append(rows, widget.Link{
			Left: draw.Text(draw.Accent, "→ ").Add(draw.Plain, related.Text), Right: draw.Place(related.Place, related.Layer),
			Target: view.Target{Place: related.Place},
		})
	}
	affected := problem.Affected
	if len(affected) == 0 && problem.Address != "" {
		affected = []string{problem.Address}
	}
	listed := min(len(affected), mostAffected)
	for _, address := range affected[:listed] {
		rows = append(rows, widget.Link{
			Left:   draw.Text(draw.Accent, "→ ").Join(draw.Text(draw.Plain, address).CutMiddle(width - 2)),
			Target: view.Target{Address: address},
		})
	}
	if rest := max(len(affected), problem.Count) - max(listed, 1); rest > 0 {
		rows = append(rows, widget.Link{Left: draw.Text(draw.Dim, fmt.Sprintf("  and %d more", rest))})
	}
	return rows
}

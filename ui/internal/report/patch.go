package report

import (
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Patch prints a patch for git apply, byte for byte. For a terminal it spells out control characters, as all text does.
func (p *Printer) Patch(patch present.Patch, isTerminal bool) {
	if isTerminal {
		p.Lines(patch.Lines())
		return
	}
	p.write(patch.Text)
}

// Lines prints some lines.
func (p *Printer) Lines(lines draw.Block) {
	for _, line := range lines {
		p.line(line)
	}
}

// PatchJSON prints a patch with its review.
func (p *Printer) PatchJSON(patch present.Patch, isWritten bool) error {
	effects := patch.Effects()
	return p.document(struct {
		header
		Patch        string                  `json:"patch"`
		Masked       bool                    `json:"masked,omitempty"`
		Files        []string                `json:"files"`
		Written      bool                    `json:"written"`
		Notes        []string                `json:"notes"`
		Summary      string                  `json:"summary"`
		Environments []environmentReviewJSON `json:"environments"`
	}{
		headerWith(nil), patch.Text, patch.IsMasked, append([]string{}, patch.Names()...), isWritten,
		append([]string{}, patch.Notes...), effects.Summary(), environmentReviewsJSON(effects),
	})
}

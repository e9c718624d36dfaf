package report

import (
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

type outputLineJSON struct {
	Iteration string      `json:"iteration,omitempty"`
	Pieces    []pieceJSON `json:"pieces"`
}

type pieceJSON struct {
	Kind model.PieceKind `json:"kind"`
	Text string          `json:"text"`
	placeJSON
}

// outputText is the string itself wherever that is known, since Terraform
// normalises it as a whole.
func outputText(t *model.Template) string {
	if t.Value.Kind() == model.KindString {
		return t.Value.Content()
	}
	var text strings.Builder
	for _, line := range t.Lines {
		text.WriteString(line.String())
	}
	return text.String()
}

// Render prints a template's output where a terminal may show it, or as JSON.
func (p *Printer) Render(snapshot *engine.Snapshot, t *model.Template) error {
	if p.JSON {
		return p.document(struct {
			header
			Address  string           `json:"address"`
			Template string           `json:"template"`
			Text     string           `json:"text"`
			Complete bool             `json:"complete"`
			Error    *diagnosticJSON  `json:"error,omitempty"`
			Lines    []outputLineJSON `json:"lines"`
		}{
			headerOf(snapshot), t.Address, t.Name, outputText(t), t.Value.Kind() == model.KindString, toErrorJSON(t.Problem),
			each(t.Lines, func(line model.OutputLine) outputLineJSON {
				return outputLineJSON{line.Iteration, each(line.Pieces, func(piece model.Piece) pieceJSON {
					return pieceJSON{piece.Kind, piece.Text, toPlaceJSON(piece.Place)}
				})}
			}),
		})
	}
	for _, line := range t.Lines {
		var text draw.Line
		for _, piece := range line.Pieces {
			if piece.Kind != model.PieceStripped {
				text = append(text, draw.Text(draw.PieceStyles[piece.Kind], strings.TrimRight(piece.Text, "\r\n"))...)
			}
		}
		p.line(text)
	}
	return nil
}

// RenderExactly writes a template's output byte for byte, for a file or a pipe.
func (p *Printer) RenderExactly(t *model.Template) { p.write(outputText(t)) }

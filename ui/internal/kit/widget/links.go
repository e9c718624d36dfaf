package widget

import (
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Link is a row that may lead somewhere.
type Link struct {
	Left, Right draw.Line
	Target      view.Target
}

// Links is a list of rows to read and follow, such as a why chain.
type Links struct {
	List
	Rows []Link
}

// Prose turns wrapped text into rows that all lead to one target.
func Prose(block draw.Block, target view.Target) []Link {
	rows := make([]Link, len(block))
	for n, line := range block {
		rows[n] = Link{Left: line, Target: target}
	}
	return rows
}

// Target is where the cursor's row leads.
func (l *Links) Target() view.Target { return At(l.Rows, l.Cursor).Target }

// widestLink keeps a row's two ends close enough to read together on a very wide screen.
const widestLink = 130

// Pane draws the rows in a pane.
func (l *Links) Pane(title draw.Line, focused bool) draw.Pane {
	return draw.Pane{Title: title, Focused: focused, Rows: len(l.Rows), Body: func(size draw.Size) draw.Block {
		return l.Draw(size, len(l.Rows), focused, func(n int) draw.Line {
			row, width := l.Rows[n], size.Width-Gutter-1
			return draw.Spread(row.Left, row.Right, min(width, max(widestLink, row.Left.Width()+row.Right.Width()+1)))
		})
	}}
}

// LinksText gives rows as plain text to paste, with each place in full.
func LinksText(rows []Link) string {
	var lines []string
	for _, row := range rows {
		place := row.Right.String()
		if !row.Target.Place.IsZero() {
			place = row.Target.Place.String()
		}
		lines = append(lines, strings.TrimRight("  "+row.Left.String()+"  "+model.Printable(place), " "))
	}
	return strings.Join(lines, "\n")
}

package report

import "github.com/tfpeel/tfpeel/ui/internal/kit/draw"

// widestColumn keeps one long cell from pushing every other row off the screen.
const widestColumn = 56

// A row is the cells of one line of a table.
type row []draw.Line

// table prints rows with their cells aligned. A column with no text takes no
// room, and a row's last cell may run on.
func (p *Printer) table(indent int, rows []row) {
	var widths []int
	for _, cells := range rows {
		for column, cell := range cells {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			if width := cell.Width(); width <= widestColumn {
				widths[column] = max(widths[column], width)
			}
		}
	}
	var parts []draw.Line
	for _, cells := range rows {
		parts = parts[:0]
		at, start := 0, indent
		for column, cell := range cells {
			if len(cell) > 0 {
				pad := start - at
				if at > 0 {
					pad = max(pad, 2)
				}
				parts = append(parts, draw.Space(pad), cell)
				at += pad + cell.Width()
			}
			if widths[column] > 0 {
				start += widths[column] + 2
			}
		}
		p.line(parts...)
	}
}

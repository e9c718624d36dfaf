// Package widget holds the parts that views are made of: lists, filters, text
// fields and the source viewer. Each draws only the rows that are on screen.
package widget

import (
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Gutter is the width that a list keeps for its cursor.
const Gutter = 2

// List is a cursor and a scroll position over rows that its owner keeps.
type List struct {
	Cursor int
	top    int
	height int
	centre bool
}

// Select puts the cursor on the nearest of count rows.
func (l *List) Select(row, count int) { l.Cursor = max(min(row, count-1), 0) }

// At gives the row at a cursor, or the zero value if there is none.
func At[T any](rows []T, cursor int) (row T) {
	if cursor < len(rows) {
		row = rows[cursor]
	}
	return row
}

// Prefer gives the first row that the first test accepts, or failing that the next test, and so on. It gives -1 for none.
func Prefer[T any](rows []T, tests ...func(T) bool) int {
	for _, accepts := range tests {
		if at := slices.IndexFunc(rows, accepts); at >= 0 {
			return at
		}
	}
	return -1
}

// Seek gives the next row that matches, forwards (1) or backwards (-1) and wrapping around, or else -1.
func (l *List) Seek(count, direction int, match func(row int) bool) int {
	for distance := 1; distance <= count; distance++ {
		if row := (l.Cursor + direction*distance + count) % count; match(row) {
			return row
		}
	}
	return -1
}

// Centre puts the cursor on a row, and that row in the middle when next drawn.
func (l *List) Centre(row int) { l.Cursor, l.centre = max(row, 0), true }

// Bindings gives the keys that move among count rows. If moved is set, it is
// called after each of them.
func (l *List) Bindings(count int, moved func()) []view.Binding {
	by := func(rows int) func() {
		return func() {
			l.Select(l.Cursor+rows, count)
			if moved != nil && count > 0 {
				moved()
			}
		}
	}
	page := max(l.height-1, 1)
	return []view.Binding{
		view.Key("move down", by(1), "j", "down"),
		view.Key("move up", by(-1), "k", "up"),
		view.Key("move a page down", by(page), "ctrl+d", "pgdown"),
		view.Key("move a page up", by(-page), "ctrl+u", "pgup"),
		view.Key("go to the first row", by(-count), "g", "home"),
		view.Key("go to the last row", by(count), "G", "end"),
	}
}

// Window scrolls to the cursor, and gives the range of rows on screen.
func (l *List) Window(count, height int) (from, to int) {
	l.Select(l.Cursor, count)
	l.height = max(height, 0)
	if l.centre {
		l.top, l.centre = l.Cursor-l.height/2, false
	}
	margin := min(2, max(l.height-1, 0)/2)
	l.top = min(max(l.top, l.Cursor+margin+1-l.height), l.Cursor-margin)
	l.top = max(min(l.top, count-l.height), 0)
	return l.top, min(l.top+l.height, count)
}

// Draw draws the visible rows, each of which has Gutter less than the width.
func (l *List) Draw(size draw.Size, count int, focused bool, row func(n int) draw.Line) draw.Block {
	from, to := l.Window(count, size.Height)
	block := make(draw.Block, 0, to-from)
	for n := from; n < to; n++ {
		gutter, style := draw.Space(Gutter), draw.Plain
		switch {
		case n == l.Cursor && focused:
			gutter, style = draw.Text(draw.Accent|draw.Bold, draw.SignCursor+" "), draw.Selected
		case n == l.Cursor:
			gutter, style = draw.Text(draw.Dim, draw.SignCursorUnfocused+" "), draw.SelectedUnfocused
		case n == from && from > 0:
			gutter = draw.Text(draw.Border, draw.SignUp+" ")
		case n == to-1 && to < count:
			gutter = draw.Text(draw.Border, draw.SignDown+" ")
		}
		block = append(block, gutter.Join(row(n)).Fit(size.Width).With(style))
	}
	return block
}

// DrawTable is Draw for rows of aligned cells.
func (l *List) DrawTable(size draw.Size, count int, focused bool, cells func(n int) []draw.Line, columns ...draw.Column) draw.Block {
	from, to := l.Window(count, size.Height)
	rows := make([][]draw.Line, 0, to-from)
	for n := from; n < to; n++ {
		rows = append(rows, cells(n))
	}
	table := draw.Table(rows, size.Width-Gutter-1, columns...)
	return l.Draw(size, count, focused, func(n int) draw.Line { return table[n-from] })
}

// Position gives the cursor's row for a pane's note, as in 3/120.
func (l *List) Position(count int) draw.Line {
	if count < 2 {
		return nil
	}
	return draw.Text(draw.Dim, strconv.Itoa(min(l.Cursor+1, count))+"/"+strconv.Itoa(count))
}

// Empty is what a list shows in place of rows.
func Empty(text string, size draw.Size) draw.Block {
	return draw.Indent(draw.Wrap(draw.Dim, text, size.Width-2))
}

// While disables bindings unless they apply, such as while their pane has the focus.
func While(applies bool, groups ...[]view.Binding) []view.Binding {
	all := slices.Concat(groups...)
	for n := range all {
		all[n] = all[n].When(applies)
	}
	return all
}

package matrix

import (
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	// leastName and leastValue are the narrowest columns that are worth reading.
	leastName, leastValue = 24, 16
	// mostValue keeps the columns together on a very wide screen.
	mostValue = 80
)

func hasValueColumns(environments, width int) bool {
	return (width-leastName)/environments >= leastValue
}

// drawRows gives each environment a column of values if they fit, and else one letter.
func (v *View) drawRows(size draw.Size) draw.Block {
	rows, names := v.list.Rows, v.table.names
	if len(rows) == 0 {
		return v.list.Filter.Empty("Nothing differs between these environments.", size)
	}
	size.Height = max(size.Height-1, 1)
	v.scroll(size.Height)
	width := size.Width - widget.Gutter - 1
	current := slices.Index(names, v.Scene.Environment)
	need := needsOf(rows[v.top:min(v.top+size.Height, len(rows))], names)
	legend := draw.Text(draw.Dim, "same letter, same value")
	nameWidth, head, cells := letterColumns(names, need, current, width)
	if hasValueColumns(len(names), width) {
		legend = nil
		nameWidth, head, cells = valueColumns(names, need, current, width)
	}
	var lines draw.Block
	var cursor widget.List
	for n := v.top; n < len(rows) && len(lines) < size.Height; n++ {
		if v.startsGroup(n) && size.Height > 1 {
			lines = append(lines, draw.Text(draw.Function, rows[n].Heading).CutMiddle(width))
		}
		if n == v.list.Cursor {
			cursor.Cursor = len(lines)
		}
		name := draw.Space(2).Join(draw.Text(draw.Plain, rows[n].Name).CutMiddle(nameWidth - 2))
		lines = append(lines, name.Fit(nameWidth).Join(cells(rows[n])))
	}
	lines = lines[:min(len(lines), size.Height)]
	body := cursor.Draw(size, len(lines), !v.inValues, func(n int) draw.Line { return lines[n] })
	return append(draw.Block{draw.Space(widget.Gutter).Join(legend.Fit(nameWidth), head)}, body...)
}

// startsGroup reports whether a heading goes above a row. The first on screen always has one.
func (v *View) startsGroup(n int) bool {
	return n == v.top || v.list.Rows[n].Heading != v.list.Rows[n-1].Heading
}

// scroll keeps the cursor on screen, among rows that take two lines where they start a group.
func (v *View) scroll(height int) {
	v.list.Window(len(v.list.Rows), height/2) // which sets the length of a page
	cursor := v.list.Cursor
	for v.top = max(min(v.top, cursor), cursor-height); v.top < cursor; v.top++ {
		lines := 0
		for n := v.top; n <= cursor; n++ {
			if lines++; v.startsGroup(n) {
				lines++
			}
		}
		if lines <= height {
			return
		}
	}
}

// needs are the widths in which no name and no value would be cut. A heading has a line to itself, and does not count.
type needs struct{ name, value int }

func needsOf(rows []*row, environments []string) (need needs) {
	for _, r := range rows {
		need.name = max(need.name, 2+draw.Text(draw.Plain, r.Name).Width())
		for _, value := range r.Values {
			need.value = max(need.value, draw.Text(draw.Plain, value.Value.Brief(mostValue)).Width())
		}
	}
	for _, name := range environments {
		need.value = max(need.value, len(name))
	}
	return need
}

// valueColumns gives the names up to two fifths of the width, and more only if the values do not need it.
func valueColumns(names []string, need needs, current, width int) (nameWidth int, head draw.Line, cells func(*row) draw.Line) {
	column := max(min((width-min(need.name, width*2/5))/len(names), need.value+2), leastValue)
	for n, name := range names {
		style := draw.Bold
		if n == current {
			style |= draw.Accent | draw.Underline
		}
		head = head.Join(draw.Space(2).Join(draw.Text(style, name).CutMiddle(column - 2)).Fit(column))
	}
	return min(width-column*len(names), need.name), head, func(r *row) (line draw.Line) {
		values := r.Cells(column - 2)
		for _, name := range names {
			line = line.Join(draw.Space(2).Join(values[r.CellOf(name)]).Fit(column))
		}
		return line
	}
}

// letterColumns shows which environments agree, and spells out the value in the current one.
func letterColumns(names []string, need needs, current, width int) (nameWidth int, head draw.Line, cells func(*row) draw.Line) {
	count, step := min(len(names), max(width/2, 1)), 1
	if count*2 <= width/4 {
		step = 2
	}
	first := max(min(current-count/2, len(names)-count), 0)
	rest := width - count*step - 4
	nameWidth = min(rest*11/20, max(need.name, leastName))
	valueWidth, own := rest-nameWidth, widget.At(names, max(current, 0))
	head = draw.Space(2+(current-first)*step).Add(draw.Accent|draw.Bold, draw.SignDown).Fit(count*step + 4).
		Join(draw.Text(draw.Accent|draw.Bold, "in "+own).Cut(valueWidth))
	return nameWidth, head, func(r *row) draw.Line {
		line := draw.Space(2)
		for _, name := range names[first : first+count] {
			line = line.Join(r.letter(r.CellOf(name)).Fit(step))
		}
		return line.Join(draw.Space(2), r.Cells(valueWidth)[r.CellOf(own)])
	}
}

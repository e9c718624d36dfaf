package draw

import "slices"

// Fit cuts or pads the block to exactly size.
func (b Block) Fit(size Size) Block {
	out := make(Block, max(size.Height, 0))
	for n := range out {
		if n < len(b) {
			out[n] = b[n]
		}
		out[n] = out[n].Fit(size.Width)
	}
	return out
}

// Beside joins two blocks row by row. They must be fitted to the same height.
func Beside(left, right Block) Block {
	out := make(Block, len(left))
	for n := range out {
		out[n] = left[n].Join(right[n])
	}
	return out
}

// Column says how a table's cells are cut when there is too little room.
type Column int

// The sorts of column.
const (
	// Prose loses its end.
	Prose Column = iota
	// Path loses its middle.
	Path
	// Figure is aligned to the right.
	Figure
)

const columnGap = 2

// columnWidths narrows the widest columns first. A column that is empty in every row takes no room.
func columnWidths(rows [][]Line, width int, columns []Column) []int {
	wants := make([]int, len(columns))
	for _, row := range rows {
		for n, cell := range row {
			wants[n] = max(wants[n], cell.Width())
		}
	}
	room, weights := width+columnGap, slices.Repeat([]int{2}, len(columns))
	for n, column := range columns {
		if wants[n] > 0 {
			room -= columnGap
		}
		// A name or a place that is cut says less than a value that is, so they get more room.
		if column == Path {
			weights[n] = 3
		}
	}
	return distribute(room, wants, weights)
}

// ValueTable aligns rows of a name, a value and a place, which goes to the right. A long cell takes
// the room that the others in its row leave, and so is cut only if the row is full.
func ValueTable(rows [][]Line, width int, valueColumn func(row int) Column) Block {
	var names, total int
	for _, aligned := range columnWidths(rows, width, []Column{Path, Prose, Path}) {
		total += aligned + columnGap
	}
	for _, row := range rows {
		if name := row[0].Width(); name <= width*2/5 && len(row[1]) > 0 {
			names = max(names, name)
		}
	}
	block := make(Block, len(rows))
	for r, row := range rows {
		widths := columnWidths(rows[r:r+1], width, []Column{Path, Prose, Path})
		name, value, place := row[0].CutMiddle(widths[0]), row[1].Cut(widths[1]), row[2].CutMiddle(widths[2])
		if valueColumn(r) == Path {
			value = row[1].CutMiddle(widths[1])
		}
		after := value.Width() + columnGap + min(place.Width(), 1)*columnGap + place.Width()
		line := name.Join(Space(min(names, width-after)-name.Width()), Space(min(value.Width(), 1)*columnGap), value)
		if len(place) > 0 {
			line = line.Join(Space(max(min(total-columnGap, width)-line.Width()-place.Width(), columnGap)), place)
		}
		block[r] = line
	}
	return block
}

// Table aligns rows of cells.
func Table(rows [][]Line, width int, columns ...Column) Block {
	aligned := columnWidths(rows, width, columns)
	block := make(Block, len(rows))
	for r, row := range rows {
		widths := lendToPaths(row, aligned, columns)
		for n, cell := range row {
			if widths[n] == 0 {
				continue
			}
			switch columns[n] {
			case Path:
				cell = cell.CutMiddle(widths[n])
			case Figure:
				cell = Space(widths[n] - cell.Width()).Join(cell)
			}
			if len(block[r]) > 0 {
				block[r] = block[r].Join(Space(columnGap))
			}
			block[r] = block[r].Join(cell.Fit(widths[n]))
		}
	}
	return block
}

// lendToPaths widens each Path that would be cut by the room that the later cells of its row leave empty.
func lendToPaths(row []Line, aligned []int, columns []Column) []int {
	widths := slices.Clone(aligned)
	for n, cell := range row {
		for later := n + 1; later < len(row) && columns[n] == Path; later++ {
			lent := max(min(cell.Width()-widths[n], widths[later]-row[later].Width()), 0)
			widths[n], widths[later] = widths[n]+lent, widths[later]-lent
		}
	}
	return widths
}

// distribute hands out room in rounds until it is gone or every want is met.
// A weight is the amount given in one round.
func distribute(room int, wants, weights []int) []int {
	got := make([]int, len(wants))
	for gave := true; gave; {
		gave = false
		for n, want := range wants {
			if amount := min(weights[n], want-got[n], room); amount > 0 {
				got[n], room, gave = got[n]+amount, room-amount, true
			}
		}
	}
	return got
}

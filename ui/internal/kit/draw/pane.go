package draw

import "slices"

// Pane is a titled box, yet to be given its size.
type Pane struct {
	// Title and Note go at the two ends of the top border.
	Title, Note Line
	Focused     bool
	// Rows and Columns are the height and the width that the body could use. Columns may be left 0.
	Rows, Columns int
	// Priority gives a pane as large a share of the height as the focused one.
	Priority bool
	// Optional marks a pane that is shown only if the others leave room for it.
	Optional bool
	// Body draws the inside. What it gives is fitted to the size.
	Body func(Size) Block
}

const (
	// wideFrom is the least width at which panes go side by side.
	wideFrom = 100
	// leastListWidth and leastDetailWidth bound a list that asks for its own width.
	leastListWidth, leastDetailWidth = 30, 56
	// leastOptionalRows is the least height at which an optional pane is shown.
	leastOptionalRows = 2
)

// IsWide reports whether there is room for panes side by side.
func IsWide(size Size) bool { return size.Width >= wideFrom && !size.Zoom }

// listWidth gives a list the width that it asks for, as far as the details can spare it.
func listWidth(size Size, list Pane) int {
	if list.Columns == 0 {
		return min(size.Width*36/100, 64)
	}
	most := size.Width - leastDetailWidth
	if !list.Focused {
		most = min(most, size.Width*2/5)
	}
	return min(max(list.Columns+2, leastListWidth), most)
}

// DetailWidth is the inner width that ListBeside gives the panes beside a list.
func DetailWidth(size Size, list Pane) int {
	if IsWide(size) {
		return size.Width - listWidth(size, list) - 2
	}
	return size.Width - 2
}

// ListBeside draws a list beside the details of its selection, or above them on a narrow screen.
func ListBeside(size Size, list Pane, details ...Pane) Block {
	if !IsWide(size) {
		return ListAbove(size, list, details...)
	}
	left, right := size, size
	left.Width = listWidth(size, list)
	right.Width -= left.Width
	return Beside(Stack(left, list), Stack(right, details...))
}

// ListAbove draws a list above the details of its selection. The list's height does
// not depend on the details, so it holds still as the cursor moves.
func ListAbove(size Size, list Pane, details ...Pane) Block {
	if size.Zoom {
		return Stack(size, append([]Pane{list}, details...)...)
	}
	limit := size.Height / 7
	if list.Focused {
		limit = size.Height * 2 / 5
	}
	top := min(max(list.Rows, 1), max(limit, 1))
	details, heights := divideHeight(size.Height-top-2, details)
	return frame(size, append([]Pane{list}, details...), append([]int{top}, heights...))
}

// Stack draws panes one above another, with shared borders. The focused pane
// gets a larger share of the height, and the last gets what is left over.
func Stack(size Size, panes ...Pane) Block {
	if at := slices.IndexFunc(panes, func(p Pane) bool { return p.Focused }); size.Zoom && at >= 0 {
		return frame(size, panes[at:at+1], []int{max(size.Height-2, 0)})
	}
	panes, heights := divideHeight(size.Height-1, panes)
	return frame(size, panes, heights)
}

// divideHeight divides rows among panes, each of which also needs one for its title.
func divideHeight(room int, panes []Pane) ([]Pane, []int) {
	needed := 0
	for _, pane := range panes {
		if !pane.Optional {
			needed += max(pane.Rows, 1) + 1
		}
	}
	if room-needed <= leastOptionalRows {
		panes = slices.DeleteFunc(slices.Clone(panes), func(p Pane) bool { return p.Optional })
	}
	room -= len(panes)
	wants, weights := make([]int, len(panes)), make([]int, len(panes))
	for n, pane := range panes {
		wants[n], weights[n] = max(pane.Rows, 1), 1
		switch {
		case pane.Optional:
			wants[n] = leastOptionalRows
		case pane.Focused || pane.Priority:
			weights[n] = 2
		}
	}
	heights := distribute(room, wants, weights)
	for _, height := range heights {
		room -= height
	}
	if len(heights) > 0 {
		heights[len(heights)-1] += max(room, 0)
	}
	return panes, heights
}

func frame(size Size, panes []Pane, heights []int) Block {
	inner := max(size.Width-2, 0)
	block := make(Block, 0, max(size.Height, 0))
	edge := Border
	for n, pane := range panes {
		above := edge
		edge = Border
		if pane.Focused {
			edge = Accent
		}
		left, right := paneBorder.MiddleLeft, paneBorder.MiddleRight
		if n == 0 {
			left, right = paneBorder.TopLeft, paneBorder.TopRight
		}
		rule := max(edge, above)
		block = append(block, Text(rule, left).Join(titleRule(pane, rule, inner)).Add(rule, right))
		side, body := Text(edge, paneBorder.Left), Size{Width: inner, Height: heights[n]}
		if body.Height == 0 {
			continue
		}
		for _, line := range pane.Body(body).Fit(body) {
			block = append(block, side.Join(line, side))
		}
	}
	bottom := Text(edge, paneBorder.BottomLeft).Join(repeat(edge, paneBorder.Bottom, inner)).Add(edge, paneBorder.BottomRight)
	return append(block, bottom).Fit(size)
}

func titleRule(pane Pane, style Style, width int) Line {
	var note Line
	if len(pane.Note) > 0 && pane.Note.Width() <= width/2 {
		note = Space(1).Join(pane.Note).Add(style, " "+paneBorder.Top)
	}
	title := pane.Title.CutMiddle(width - note.Width() - 4)
	if pane.Focused {
		title = title.With(Bold)
	}
	line := Text(style, paneBorder.Top+" ").Join(title, Space(1))
	return line.Join(repeat(style, paneBorder.Top, width-line.Width()-note.Width()), note).Slice(0, width)
}

// Message is a pane that holds only some prose.
func Message(title string, style Style, text string) Pane {
	return Pane{Title: Text(Plain, title), Rows: 3, Body: func(size Size) Block {
		return Indent(Wrap(style, text, size.Width-2))
	}}
}

// TextPane is a pane that holds lines which are already wrapped.
func TextPane(title Line, rows int, lines Block) Pane {
	return Pane{Title: title, Rows: rows, Body: func(Size) Block { return Indent(lines) }}
}

// Indent moves a block one cell clear of its pane's border.
func Indent(block Block) Block { return block.Labelled(Space(1)) }

package draw

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/tfpeel/tfpeel/model"
)

type span struct {
	text  string
	style Style
	width int
}

// Line is one row of styled text. Its methods never change it. Nil is empty.
type Line []span

// Block is some rows, from the top.
type Block []Line

// Size is measured in terminal cells.
type Size struct {
	Width, Height int
	// Zoom gives all of it to the focused pane.
	Zoom bool
}

// Text starts a line.
func Text(style Style, text string) Line { return Line(nil).Add(style, text) }

// Add gives the line with more text at its end.
func (l Line) Add(style Style, text string) Line {
	if text == "" {
		return l
	}
	text = model.Printable(text)
	return append(slices.Clip(l), span{text, style, cells(text)})
}

// Join gives the line with others at its end.
func (l Line) Join(others ...Line) Line {
	count := len(l)
	for _, other := range others {
		count += len(other)
	}
	if count == len(l) {
		return l
	}
	joined := append(make(Line, 0, count), l...)
	for _, other := range others {
		joined = append(joined, other...)
	}
	return joined
}

// Width is the number of cells that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.width
	}
	return width
}

// String gives the text without its styles.
func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// With adds attributes, such as Bold, to the whole line.
func (l Line) With(attributes Style) Line {
	if attributes == Plain {
		return l
	}
	l = slices.Clone(l)
	for n := range l {
		l[n].style |= attributes &^ colourMask
	}
	return l
}

// Cut shortens the line to width, ending it with an ellipsis if it was longer.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	return l.Slice(0, width-1).Add(Dim, SignCut)
}

var bracketed = regexp.MustCompile(`\[(?:\d+|"(?:[^"\\]|\\.)*")]`)

// leastStretch is the least that CutMiddle leaves of a name beside the keys.
const leastStretch = 3

// CutMiddle is Cut for addresses and paths, whose ends say the most. It keeps each index and key whole while they fit.
func (l Line) CutMiddle(width int) Line {
	if l.Width() <= width {
		return l
	}
	text, at, room := l.String(), 0, width
	keys := bracketed.FindAllStringIndex(text, -1)
	var names, keyWidths []int
	for _, key := range append(keys, []int{len(text), len(text)}) {
		names, keyWidths = append(names, cells(text[at:key[0]])), append(keyWidths, cells(text[key[0]:key[1]]))
		at, room = key[1], room-cells(text[key[0]:key[1]])
	}
	if room < leastStretch*len(keys) {
		return l.cutCentre(width)
	}
	var out Line
	at = 0
	for n, kept := range distribute(room, names, slices.Repeat([]int{1}, len(names))) {
		end := at + names[n]
		out = out.Join(l.Slice(at, end).cutCentre(kept), l.Slice(end, end+keyWidths[n]))
		at = end + keyWidths[n]
	}
	return out
}

func (l Line) cutCentre(width int) Line {
	total := l.Width()
	if total <= width || width < 6 {
		return l.Cut(width)
	}
	head := (width - 1) / 3
	return l.Slice(0, head).Add(Dim, SignCut).Join(l.Slice(total-(width-1-head), total))
}

// Fit cuts or pads the line to exactly width.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return l.Join(Space(width - l.Width()))
}

// Slice gives the cells from one column up to another. Half of a wide
// character becomes a space.
func (l Line) Slice(from, to int) Line {
	var out Line
	for _, s := range l {
		start, end := max(from, 0), min(to, s.width)
		if start < end {
			out = append(out, span{sliceCells(s, start, end), s.style, end - start})
		}
		from, to = from-s.width, to-s.width
	}
	return out
}

func sliceCells(s span, from, to int) string {
	switch {
	case from == 0 && to == s.width:
		return s.text
	case isASCII(s.text):
		return s.text[from:to]
	}
	var b strings.Builder
	rest, state := s.text, -1
	for at := 0; rest != "" && at < to; {
		var cluster string
		var width int
		cluster, rest, width, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if at >= from && at+width <= to {
			b.WriteString(cluster)
		} else if at+width > from {
			b.WriteString(strings.Repeat(" ", min(at+width, to)-max(at, from)))
		}
		at += width
	}
	return b.String()
}

// Space gives a blank line of some width.
func Space(width int) Line { return repeat(Plain, " ", width) }

func repeat(style Style, cell string, width int) Line {
	if width <= 0 {
		return nil
	}
	return Line{{strings.Repeat(cell, width), style, width}}
}

// Spread puts two lines at the ends of a row. If both do not fit, the right
// one keeps up to half of it.
func Spread(left, right Line, width int) Line {
	if len(right) == 0 {
		return left.Fit(width)
	}
	right = right.CutMiddle(max(width/2, width-left.Width()-1))
	return left.Cut(width - right.Width() - 1).Fit(width - right.Width()).Join(right)
}

// Wrap breaks text into rows at spaces and at its own line breaks.
func Wrap(style Style, text string, width int) Block {
	var block Block
	for paragraph := range strings.Lines(text) {
		block = append(block, Text(style, strings.TrimRight(paragraph, "\r\n")).Wrap(width)...)
	}
	return block
}

// Wrap breaks the line into rows, at spaces where it can.
func (l Line) Wrap(width int) Block { return l.wrap(width, true) }

// Wrap breaks each line into rows.
func (b Block) Wrap(width int) (wrapped Block) {
	for _, line := range b {
		wrapped = append(wrapped, line.Wrap(width)...)
	}
	return wrapped
}

// WrapAtSpaces is Wrap for printed text. It lets a long address run on, so that it can be copied or searched for.
func (l Line) WrapAtSpaces(width int) Block { return l.wrap(width, false) }

// Labelled puts a label before the first row, and indents the others as far.
func (b Block) Labelled(label Line) (labelled Block) {
	for _, line := range b {
		labelled, label = append(labelled, label.Join(line)), Space(label.Width())
	}
	return labelled
}

func (l Line) wrap(width int, breaksWords bool) Block {
	width = max(width, 2)
	var block Block
	// A row runs from start, and may end at gap, the column of its last space.
	start, gap, at := 0, 0, 0
	for rest, state := l.String(), -1; rest != ""; {
		var cluster string
		var size int
		cluster, rest, size, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if cluster == " " {
			gap = at
		}
		if at+size-start > width && gap > start {
			block, start = append(block, l.Slice(start, gap)), gap+1
		}
		if at+size-start > width && breaksWords {
			block, start = append(block, l.Slice(start, at)), at
		}
		at += size
	}
	return append(block, l.Slice(start, at))
}

func cells(text string) int {
	if isASCII(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

func isASCII(text string) bool {
	for n := range len(text) {
		if text[n] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// ColumnOffset gives the byte offset of a column, which HCL counts in grapheme clusters from 1.
func ColumnOffset(text string, column int) int {
	rest, state := text, -1
	for ; column > 1 && rest != ""; column-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return len(text) - len(rest)
}

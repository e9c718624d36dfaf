package templates

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

func (v *View) drawTemplate(size draw.Size) draw.Block {
	source, output, below := v.sourcePane(), v.outputPane(), v.linePane(size.Width-4)
	if !draw.IsWide(size) {
		room := size.Height - 4
		below.Rows = min(below.Rows, max(room/4, 2))
		source.Rows = max((room-below.Rows)/3, min(room-below.Rows-len(v.shown.Lines), len(v.shown.Source.Lines)), 1)
		output.Rows = room - below.Rows - source.Rows
		return draw.Stack(size, output, source, below)
	}
	bottom := draw.Size{Width: size.Width, Height: max(below.Rows+2, size.Height/4)}
	left := draw.Size{Width: size.Width * 42 / 100, Height: size.Height - bottom.Height}
	right := draw.Size{Width: size.Width - left.Width, Height: left.Height}
	return append(draw.Beside(draw.Stack(left, source), draw.Stack(right, output)), draw.Stack(bottom, below)...)
}

// emphasised gives the part of the template that made the cursor's line.
func (v *View) emphasised() (place model.Place) {
	pieces := v.line().Pieces
	if diag := v.shown.Problem; diag != nil && (len(pieces) == 0 || v.lines.Cursor == slices.IndexFunc(v.shown.Lines, fails)) {
		return diag.Place
	}
	for _, piece := range pieces {
		at := piece.Place
		switch {
		case piece.Kind == model.PieceStripped || at.File != v.shown.Source.Name:
		case place.IsZero():
			place = at
		case at.Start.Line >= place.Start.Line &&
			(at.End.Line > place.End.Line || at.End.Line == place.End.Line && at.End.Column > place.End.Column):
			place.End = at.End
		}
	}
	if place.End.Column == 1 && place.End.Line > place.Start.Line && place.End.Line-2 < len(v.shown.Source.Lines) {
		place.End = model.Position{Line: place.End.Line - 1, Column: len(v.shown.Source.Lines[place.End.Line-2]) + 1}
	}
	// An interpolation's place leaves out its ${, so a line that starts with one is emphasised from there.
	if place.Start.Column == 3 && strings.HasPrefix(widget.At(v.shown.Source.Lines, max(place.Start.Line-1, 0)), "${") {
		place.Start.Column = 1
	}
	return place
}

func (v *View) sourcePane() draw.Pane {
	title, note := draw.Text(draw.Plain, v.shown.Name), draw.Place(v.shown.Place, model.NoLayer)
	return draw.Pane{Title: title, Note: note, Body: func(size draw.Size) draw.Block {
		place := v.emphasised()
		if place.File != v.shown.Source.Name && v.shown.Place.File == v.shown.Source.Name {
			place = v.shown.Place
		}
		return v.shown.code.Around(place, size)
	}}
}

func (v *View) outputPane() draw.Pane {
	lines := v.shown.Lines
	note := v.lines.Position(len(lines))
	switch {
	case v.shown.Problem != nil:
		note = draw.Text(draw.Bad, "fails  ").Join(note)
	case v.shown.holes > 0:
		note = draw.Text(draw.Unknown, draw.Count(v.shown.holes, "hole")+"  ").Join(note)
	}
	title := draw.Text(draw.Plain, v.shown.Address)
	return draw.Pane{Title: title, Note: note, Focused: !v.inOrigins, Body: func(size draw.Size) draw.Block {
		if len(lines) == 0 {
			return widget.Empty("There is no output.", size)
		}
		digits := len(strconv.Itoa(len(lines)))
		room := size.Width - widget.Gutter - digits - 2
		return v.lines.Draw(size, len(lines), !v.inOrigins, func(n int) draw.Line {
			// The bar joins the lines of the cursor's iteration.
			bar := draw.Space(1)
			if iteration := lines[n].Iteration; iteration != "" && iteration == v.line().Iteration {
				bar = draw.Text(draw.Accent, draw.SignIterationBar)
			}
			line := outputLine(lines[n], v.whitespace, room+v.shift)
			return draw.Text(draw.Dim, fmt.Sprintf("%*d", digits, n+1)).Join(bar, line.Slice(v.shift, v.shift+room+1).Cut(room))
		})
	}}
}

var visibleWhitespace = strings.NewReplacer(
	" ", draw.SignSpace, "\t", draw.SignTab+" ", "\r", draw.SignCarriageReturn, "\n", draw.SignLineBreak)

// shortestHole keeps enough of an address to tell it from the next.
const shortestHole = 24

// outputLine draws a line for a width. Holes are cut first, and keep their ends.
func outputLine(line model.OutputLine, whitespace bool, width int) draw.Line {
	parts, excess := make([]draw.Line, 0, min(len(line.Pieces), width)), -width
	for _, piece := range line.Pieces[:min(len(line.Pieces), width)] {
		text, style := piece.Text, draw.PieceStyles[piece.Kind]
		if len(text) > 8*width {
			text = strings.ToValidUTF8(text[:8*width], "")
		}
		content := strings.TrimRight(text, "\r\n")
		var part draw.Line
		switch {
		case piece.Kind == model.PieceStripped && whitespace:
			part = draw.Text(style, "~"+visibleWhitespace.Replace(text))
		case piece.Kind == model.PieceStripped:
		case whitespace && piece.Kind != model.PieceHole:
			part = showWhitespace(style, content).Add(draw.Border, visibleWhitespace.Replace(text[len(content):]))
		default:
			part = draw.Text(style, content)
		}
		parts, excess = append(parts, part), excess+part.Width()
	}
	for n, part := range parts {
		if cut := min(excess, part.Width()-shortestHole); cut > 0 && line.Pieces[n].Kind == model.PieceHole {
			parts[n], excess = draw.Text(draw.Unknown, draw.SignPrevious+draw.SignCut).Join(part.Slice(cut+2, part.Width())), excess-cut
		}
	}
	return draw.Line(nil).Join(parts...)
}

func showWhitespace(style draw.Style, text string) (line draw.Line) {
	for text != "" {
		end := strings.IndexAny(text+" ", " \t")
		rest := strings.TrimLeft(text[end:], " \t")
		line, text = line.Add(style, text[:end]).Add(draw.Border, visibleWhitespace.Replace(text[end:len(text)-len(rest)])), rest
	}
	return line
}

// originRows is fixed, so that the panes hold still as the cursor moves.
const originRows = 3

// linePane gives the origins of the cursor's line, or the error that it stands for.
func (v *View) linePane(width int) draw.Pane {
	line, title := v.line(), draw.Text(draw.Plain, "Line "+strconv.Itoa(v.lines.Cursor+1))
	if line.Iteration != "" {
		title = title.Add(draw.Dim, "  when ").Add(draw.Accent, line.Iteration)
	}
	if diag := v.shown.Problem; diag != nil && !v.inOrigins && (fails(line) || !slices.ContainsFunc(v.shown.Lines, fails)) {
		pane := draw.TextPane(title, originRows, draw.ErrorText(diag).Wrap(width))
		pane.Note = draw.Place(diag.Place, model.NoLayer)
		return pane
	}
	rows := v.origins.Rows
	return draw.Pane{Title: title, Focused: v.inOrigins, Rows: originRows, Body: func(size draw.Size) draw.Block {
		if len(rows) == 0 {
			return widget.Empty("Nothing to trace in this line.", size)
		}
		cells := func(n int) []draw.Line { return []draw.Line{rows[n].Left, rows[n].Right} }
		return v.origins.DrawTable(size, len(rows), v.inOrigins, cells, draw.Prose, draw.Path)
	}}
}

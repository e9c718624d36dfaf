package widget

import (
	"context"
	"regexp"
	"strconv"
	"sync"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Source fetches a file, with its secrets masked, and shows a place in it.
type Source struct {
	file view.Answer[sourceKey, *Code]
}

type sourceKey struct {
	snapshot *engine.Snapshot
	file     string
}

// Code gives a file, or nil until it has been read.
func (s *Source) Code(shell view.Shell, snapshot *engine.Snapshot, file string) (*Code, error) {
	ready := s.file.Get(shell, sourceKey{snapshot, file}, func(ctx context.Context) (*Code, error) {
		source, err := snapshot.Source(ctx, file)
		if err != nil {
			return nil, err
		}
		return Highlight(file, source.Lines), nil
	})
	switch code := s.file.Value; {
	case ready:
		return code, s.file.Err
	case code != nil && code.Name == file:
		// Showing the last snapshot's copy meanwhile avoids a flicker when the layer changes.
		return code, nil
	}
	return nil, nil
}

// sourceRows is the height that a source pane asks for.
const sourceRows = 5

// Pane shows the lines around a place, which is emphasised.
func (s *Source) Pane(shell view.Shell, snapshot *engine.Snapshot, place model.Place) draw.Pane {
	if place.IsZero() {
		return draw.Message("Source", draw.Dim, "")
	}
	around := func(code *Code, size draw.Size) draw.Block { return code.Around(place, size) }
	return draw.Pane{Title: draw.Text(draw.Plain, place.String()), Rows: sourceRows, Body: s.Body(shell, snapshot, place.File, around)}
}

// After adds Pane to the end of some panes, unless there is no place to show.
func (s *Source) After(panes []draw.Pane, in view.Base, place model.Place, optional bool) []draw.Pane {
	if place.IsZero() {
		return panes
	}
	source := s.Pane(in.Shell, in.Scene.Snapshot, place)
	source.Optional = optional
	return append(panes, source)
}

// Body gives a pane's body that draws a file once it has been read, or says why it cannot be.
func (s *Source) Body(
	shell view.Shell, snapshot *engine.Snapshot, file string, show func(*Code, draw.Size) draw.Block,
) func(draw.Size) draw.Block {
	return func(size draw.Size) draw.Block {
		code, err := s.Code(shell, snapshot, file)
		switch {
		case err != nil:
			return Empty(err.Error(), size)
		case code == nil:
			return nil
		}
		return show(code, size)
	}
}

// mostEmphasised is the most lines that are emphasised. More would be hard to read.
const mostEmphasised = 6

// EmphasisedPart gives the part of a place to emphasise: all of it, or its first line if it is long.
func EmphasisedPart(place model.Place) model.Place {
	if place.End.Line-place.Start.Line >= mostEmphasised {
		place.End = model.Position{Line: place.Start.Line + 1, Column: 1}
	}
	return place
}

// Around draws the lines around a place, which is emphasised.
func (c *Code) Around(place model.Place, size draw.Size) draw.Block {
	spare := max(size.Height-max(place.End.Line-place.Start.Line, 0)-1, 0)
	return c.From(place.Start.Line-1-spare/2, place, size)
}

// Shift gives the columns to skip so that a place is in sight.
func Shift(place model.Place, width int) int {
	if place.Start.Column > width*3/4 {
		return place.Start.Column - width/3
	}
	return 0
}

var argumentName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s{0,40}("?[\w-]{1,60}"?)\s{0,60}[=:]`) })

// skippedTo stands for the start of a line that is scrolled away. It keeps the argument's name, as in "tags = …".
func skippedTo(line string, room int) draw.Line {
	var name draw.Line
	if match := argumentName().FindStringSubmatch(line); match != nil {
		name = draw.Text(draw.Plain, match[1]).CutMiddle(room/3).Add(draw.Plain, " = ")
	}
	return name.Add(draw.Dim, draw.SignCut)
}

// From draws the lines from top on, counted from 0, where the place's first line skips to the place if that would be out of sight.
func (c *Code) From(top int, place model.Place, size draw.Size) draw.Block {
	top = max(min(top, len(c.Lines)-size.Height), 0)
	digits := len(strconv.Itoa(len(c.Lines)))
	room := size.Width - digits - 4
	shift := Shift(place, room)
	if shift > 0 {
		shift += room / 6 // which leaves room for the name
	}
	var block draw.Block
	for n := top; n < min(top+size.Height, len(c.Lines)); n++ {
		style := draw.Border
		if n+1 >= place.Start.Line && n+1 <= max(place.End.Line, place.Start.Line) {
			style = draw.Accent
		}
		text := c.Part(n, EmphasisedPart(place), 0, room+1)
		if n+1 == place.Start.Line && shift > 0 {
			text = skippedTo(c.Lines[n], room).Join(c.Part(n, EmphasisedPart(place), shift, room+1))
		}
		block = append(block, draw.Margin(style, strconv.Itoa(n+1), digits+1).Join(text))
	}
	return block
}

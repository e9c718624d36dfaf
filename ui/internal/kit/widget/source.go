package widget

import (
	"context"
	"fmt"
	"strconv"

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
		// The same file from the last snapshot bridges a layer step without a blink.
		return code, nil
	}
	return nil, nil
}

// sourceRows is the height that a source pane asks for.
const sourceRows = 5

// Pane shows the lines around a place, which is lit.
func (s *Source) Pane(shell view.Shell, snapshot *engine.Snapshot, place model.Place) draw.Pane {
	if place.IsZero() {
		return draw.Message("Source", draw.Dim, "")
	}
	return draw.Pane{Title: draw.Text(draw.Plain, place.String()), Rows: sourceRows, Body: func(size draw.Size) draw.Block {
		code, err := s.Code(shell, snapshot, place.File)
		switch {
		case err != nil:
			return Empty(err.Error(), size)
		case code == nil:
			return nil
		}
		return code.Around(place, size)
	}}
}

// mostLit is the most lines that are lit. More would be a wall of colour.
const mostLit = 6

// Spotlight gives the part of a place to light: all of it, or its first line if it is long.
func Spotlight(place model.Place) model.Place {
	if place.End.Line-place.Start.Line >= mostLit {
		place.End = model.Position{Line: place.Start.Line + 1, Column: 1}
	}
	return place
}

// Around draws the lines around a place, which is lit.
func (c *Code) Around(place model.Place, size draw.Size) draw.Block {
	first, last := place.Start.Line-1, max(place.End.Line, place.Start.Line)-1
	top := first - max(size.Height-(last-first+1), 0)/2
	top = max(min(top, len(c.Lines)-size.Height), 0)
	digits := len(strconv.Itoa(len(c.Lines)))
	room := size.Width - digits - 4
	shift := 0
	if place.Start.Column > room*3/4 {
		shift = place.Start.Column - room/3
	}
	lit := Spotlight(place)
	var block draw.Block
	for n := top; n < min(top+size.Height, len(c.Lines)); n++ {
		gutter := draw.Text(draw.Border, fmt.Sprintf(" %*d │ ", digits, n+1))
		if n >= first && n <= last {
			gutter = draw.Text(draw.Accent, fmt.Sprintf(" %*d ┃ ", digits, n+1))
		}
		block = append(block, gutter.Join(c.Line(n, lit).Slice(shift, shift+room+1)))
	}
	return block
}

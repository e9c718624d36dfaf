package page

import (
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// scrollColumns is how many columns one key scrolls a long line.
const scrollColumns = 20

// File shows a whole source file, with a cursor on its lines.
type File struct {
	view.Base
	place  model.Place
	source widget.Source
	code   *widget.Code
	list   widget.List
	search widget.Filter
	shift  int
}

// NewFile returns the page, opened at a place.
func NewFile(shell view.Shell, place model.Place) *File {
	f := &File{Base: view.Base{Shell: shell}, place: widget.EmphasisedPart(place), code: &widget.Code{}}
	f.list.Centre(place.Start.Line - 1)
	return f
}

// Here implements [view.View]. It has no address, so uses are those of the line.
func (f *File) Here() view.Spot {
	at := model.Position{Line: f.list.Cursor + 1, Column: 1}
	return view.Spot{Place: model.Place{File: f.place.File, Start: at, End: at}}
}

// Bindings implements [view.View].
func (f *File) Bindings() []view.Binding {
	ask := func() {
		f.Shell.Ask(view.Question{Label: "find", Done: func(text string) {
			f.search.Set(text)
			f.find(1)
		}})
	}
	return slices.Concat(f.list.Bindings(len(f.code.Lines), nil), []view.Binding{
		view.Key("scroll right", func() { f.shift += scrollColumns }, "l", "right"),
		view.Key("scroll left", func() { f.shift = max(f.shift-scrollColumns, 0) }, "h", "left"),
		view.Key("find text", ask, "/").Hinted("find"),
		view.Key("find the next", func() { f.find(1) }, "n").HintedAs("n p", "next").When(f.search.On()),
		view.Key("find the one before", func() { f.find(-1) }, "p").When(f.search.On()),
	})
}

func (f *File) find(direction int) {
	at := f.list.Seek(len(f.code.Lines), direction, func(n int) bool { return f.search.Match(f.code.Lines[n]) })
	if at < 0 {
		f.Shell.Say("That is not in this file.")
		return
	}
	f.list.Centre(at)
}

// Draw implements [view.View].
func (f *File) Draw(size draw.Size) draw.Block {
	code, err := f.source.Code(f.Shell, f.Scene.Snapshot, f.place.File)
	switch {
	case err != nil:
		return draw.Stack(size, draw.Message(f.place.File, draw.Bad, err.Error()))
	case code == nil:
		return draw.Stack(size, draw.Message(f.place.File, draw.Dim, ""))
	}
	if f.code.Name == "" {
		f.shift = widget.Shift(f.place, size.Width)
	}
	f.code = code
	digits := len(strconv.Itoa(len(code.Lines)))
	body := func(size draw.Size) draw.Block {
		return f.list.Draw(size, len(code.Lines), true, func(n int) draw.Line {
			return draw.Margin(draw.Border, strconv.Itoa(n+1), digits).Join(code.Part(n, f.place, f.shift, size.Width))
		})
	}
	title := draw.Text(draw.Plain, f.place.File)
	return draw.Stack(size, draw.Pane{Title: title, Note: f.list.Position(len(code.Lines)), Focused: true, Body: body})
}

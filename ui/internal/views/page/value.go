package page

import (
	"context"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Value shows one value in full, wrapped to the screen. It keeps that value as the layer changes.
type Value struct {
	view.Base
	selection view.Spot
	lines     view.Answer[int, draw.Block]
	list      widget.List
}

// NewValue returns the page for the selected value.
func NewValue(shell view.Shell, selection view.Spot) *Value {
	selection.Return = nil
	return &Value{Base: view.Base{Shell: shell}, selection: selection}
}

// Text gives a value as one would paste it: a string's own text, or else HCL.
func Text(value model.Value) string {
	if value.Kind() == model.KindString {
		return value.Content()
	}
	return value.Pretty()
}

// Here implements [view.View].
func (v *Value) Here() view.Spot { return v.selection }

// Bindings implements [view.View].
func (v *Value) Bindings() []view.Binding { return v.list.Bindings(len(v.lines.Value), nil) }

// Draw implements [view.View].
func (v *Value) Draw(size draw.Size) draw.Block {
	value, width := v.selection.Value, size.Width-widget.Gutter-3
	v.lines.Get(v.Shell, width, func(context.Context) (draw.Block, error) { return draw.Wrap(draw.Plain, Text(value), width), nil })
	lines := v.lines.Value
	body := func(size draw.Size) draw.Block {
		return v.list.Draw(size, len(lines), true, func(n int) draw.Line { return lines[n] })
	}
	title := draw.Text(draw.Plain, "Value "+v.selection.Address)
	return draw.Stack(size, draw.Pane{Title: title, Note: draw.Text(draw.Dim, value.TypeName()), Focused: true, Body: body})
}

package page

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Document shows a string of JSON, such as an IAM policy, as a tree whose leaves can be traced.
type Document struct {
	view.Base
	text      *Value
	decoded   view.Answer[*engine.Snapshot, *engine.Result]
	shown     *engine.Result
	inspector *inspect.Inspector
}

// IsDocument reports whether the selection is a JSON object or array, in a string that has an address.
func IsDocument(selection view.Spot) bool {
	if selection.Address == "" || selection.Value.Kind() != model.KindString {
		return false
	}
	text := strings.TrimSpace(selection.Value.Content())
	return strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text))
}

// NewDocument returns the page for a selection that [IsDocument].
func NewDocument(shell view.Shell, selection view.Spot) *Document {
	return &Document{Base: view.Base{Shell: shell}, text: NewValue(shell, selection), inspector: inspect.New(shell)}
}

// Here implements [view.View].
func (d *Document) Here() view.Spot { return d.inspector.Here() }

// Bindings implements [view.View].
func (d *Document) Bindings() []view.Binding {
	return append(d.inspector.Bindings(),
		view.Key("show the JSON as text", func() { d.Shell.Open(d.text) }, "v").Hinted("as text"),
		view.Key("go back to the tree", d.inspector.Leave, "esc").Hinted("back").When(d.inspector.Focus == inspect.OnChain))
}

// Draw implements [view.View].
func (d *Document) Draw(size draw.Size) draw.Block {
	snapshot, address := d.Scene.Snapshot, d.text.selection.Address
	ready := d.decoded.Get(d.Shell, snapshot, func(ctx context.Context) (*engine.Result, error) {
		return snapshot.Eval(ctx, "jsondecode("+strings.TrimPrefix(address, draw.ModulePrefix(address))+")", engine.Scope{Address: address})
	})
	switch result := d.decoded.Value; {
	case !ready && d.shown == nil:
		return draw.Stack(size, draw.Message(address, draw.Dim, ""))
	case !ready:
	case result == nil || result.Value.Len() == 0: // no expression can name it, or this layer has no such JSON
		d.shown, d.inspector = nil, inspect.New(d.Shell)
		return draw.Stack(size, draw.Message(address, draw.Dim, "There is no tree to show for this here. v shows the text that was selected."))
	case result != d.shown:
		d.shown = result
		d.inspector.Show(d.Scene, inspect.Subject{Title: "JSON in " + address, Value: result.Value, Trace: result.Why})
	}
	d.inspector.Focus = max(d.inspector.Focus, inspect.OnLeaves)
	return draw.Stack(size, d.inspector.Panes(size.Width-2)...)
}

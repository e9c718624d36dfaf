package page

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Uses lists every attribute that an input reaches.
type Uses struct {
	shell  view.Shell
	scene  *view.Scene
	input  string
	answer view.Answer[*engine.Snapshot, []model.Use]
	// listed is the snapshot that rows come from.
	listed *engine.Snapshot
	rows   []model.Use
	list   widget.List
	filter widget.Filter
}

// NewUses returns the page for an address or a FILE:LINE.
func NewUses(shell view.Shell, input string) *Uses { return &Uses{shell: shell, input: input} }

// Show implements [view.View].
func (u *Uses) Show(scene *view.Scene) { u.scene = scene }

// Here implements [view.View].
func (u *Uses) Here() view.Spot {
	if u.list.Cursor >= len(u.rows) {
		return view.Spot{}
	}
	use := u.rows[u.list.Cursor]
	return view.Spot{Address: use.Address, Value: use.Value}
}

func (u *Uses) narrow() {
	selected := u.Here().Address
	u.rows = widget.Keep(&u.filter, u.answer.Value, func(use model.Use) string { return use.Address })
	u.list.Select(slices.IndexFunc(u.rows, func(use model.Use) bool { return use.Address == selected }), len(u.rows))
}

// Bindings implements [view.View].
func (u *Uses) Bindings() []view.Binding {
	follow := func() { u.shell.Follow(view.Target{Address: u.Here().Address}) }
	return slices.Concat(
		[]view.Binding{view.Key("inspect the attribute", follow, "enter").Hinted("inspect").When(len(u.rows) > 0)},
		u.list.Bindings(len(u.rows), nil), u.filter.Bindings(u.shell, u.narrow))
}

var roles = map[string]string{"value": "is in it", "selects": "chooses it", "overridden": "lost here"}

// Draw implements [view.View].
func (u *Uses) Draw(size draw.Size) draw.Block {
	snapshot, input := u.scene.Snapshot, u.input
	ready := u.answer.Get(u.shell, snapshot, func(ctx context.Context) ([]model.Use, error) { return snapshot.Uses(ctx, input) })
	if ready && u.listed != snapshot {
		u.listed = snapshot
		u.narrow()
	}
	body := func(size draw.Size) draw.Block {
		switch {
		case !ready:
			return widget.Empty("Searching…", size)
		case u.answer.Err != nil:
			return widget.Empty(u.answer.Err.Error(), size)
		case len(u.rows) == 0:
			return u.filter.Empty("It reaches no instance and no output at this layer.", size)
		}
		return u.list.DrawTable(size, len(u.rows), true, func(n int) []draw.Line {
			use := u.rows[n]
			return []draw.Line{draw.Text(draw.Plain, use.Address), draw.Value(use.Value).Cut(size.Width / 4), draw.Text(draw.Dim, roles[use.Role])}
		}, draw.Path, draw.Prose, draw.Prose)
	}
	return draw.Stack(size, draw.Pane{Title: u.filter.Title("Uses of " + input), Note: u.list.Position(len(u.rows)), Focused: true, Body: body})
}

package page

import (
	"context"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Uses lists every attribute that an input reaches.
type Uses struct {
	view.Base
	input string
	list  widget.FilterList[model.Use]
	// elsewhere holds the uses in other roots, which take longer to find. isListed is set once the list has them.
	elsewhere view.Answer[*engine.Snapshot, []model.Use]
	isListed  bool
}

// NewUses returns the page for an address or a FILE:LINE.
func NewUses(shell view.Shell, input string) *Uses {
	address := func(use model.Use) string { return use.In.Name + " " + use.In.Environment + " " + use.Address }
	return &Uses{Base: view.Base{Shell: shell}, input: input, list: widget.FilterList[model.Use]{Key: address}}
}

// Here implements [view.View].
func (u *Uses) Here() view.Spot {
	use := u.list.Current()
	if !use.In.IsZero() { // Its address means nothing in this root.
		use.Address = ""
	}
	return view.Spot{Address: use.Address, Value: use.Value}
}

// Bindings implements [view.View].
func (u *Uses) Bindings() []view.Binding {
	follow := func() { u.Shell.Follow(view.Target{Address: u.list.Current().Address, In: u.list.Current().In}) }
	return slices.Concat(
		[]view.Binding{view.Key("inspect the attribute", follow, "enter").Hinted("inspect").When(len(u.list.Rows) > 0)},
		u.list.Bindings(u.Shell))
}

// Draw implements [view.View].
func (u *Uses) Draw(size draw.Size) draw.Block {
	snapshot, input := u.Scene.Snapshot, u.input
	if !u.list.Load(u.Shell, snapshot, func(ctx context.Context) ([]model.Use, error) {
		uses, err := snapshot.Uses(ctx, input)
		return slices.Concat(present.Uses(uses)...), err
	}) {
		u.list.Set(nil) // The search may be slow, and the rows hold another layer's values.
		u.isListed = false
	} else if u.elsewhere.Get(u.Shell, snapshot, func(ctx context.Context) ([]model.Use, error) { return snapshot.UsesElsewhere(ctx, input) }) && !u.isListed {
		if u.isListed = true; u.elsewhere.Err != nil && len(u.list.All) > 0 {
			u.list.Notice = "Other roots were not searched: " + u.elsewhere.Err.Error()
		}
		u.list.Set(slices.Concat(u.list.All, u.elsewhere.Value))
	}
	cells := func(use model.Use) []draw.Line {
		value := draw.Value(use.Value).Cut(size.Width / 4)
		address := draw.Text(draw.Plain, use.Address)
		if other := use.In; !other.IsZero() {
			other.Name = path.Base(other.Name)
			address = draw.Text(draw.Keyword, other.String()+" ").Join(address)
		}
		return []draw.Line{draw.Text(draw.Dim, present.UseVerbs[use.Role]), address, value}
	}
	return draw.Stack(size, u.list.Pane("Uses of "+input, input+present.NoUses, true, cells, draw.Prose, draw.Path, draw.Prose))
}

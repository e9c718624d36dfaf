// Package instances is the view of everything that a configuration makes: a
// tree by module, beside the selection's attributes and where they came from.
package instances

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Instances tab.
type View struct {
	view.Base

	list            widget.List
	filter          widget.Filter
	rows            []row
	folds, revealed map[string]bool
	// wanted is the row that the user last chose. It is kept through layers
	// that lack it, so that stepping back finds it again.
	wanted string

	inspector *inspect.Inspector
	shown     shown
	absence   view.Answer[absenceKey, *model.Absence]
	// entryFocus is the pane that a followed link led to. From there, esc goes back.
	entryFocus inspect.Focus
}

// New returns the view.
func New(shell view.Shell) *View {
	return &View{Base: view.Base{Shell: shell}, inspector: inspect.New(shell), folds: map[string]bool{}, revealed: map[string]bool{}}
}

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) {
	if v.Scene == nil || scene.Snapshot != v.Scene.Snapshot {
		clear(v.revealed)
	}
	v.Scene = scene
	v.rebuild()
}

// rebuild lists the rows again, and puts the cursor on the wanted one.
func (v *View) rebuild() {
	b := builder{scene: v.Scene, filter: &v.filter, folds: v.folds, revealed: v.revealed, reveal: v.wanted, rows: v.rows[:0]}
	b.module(v.Scene.Snapshot.Root, -1)
	v.rows = b.rows
	at := nearest(v.rows, v.wanted)
	switch {
	case v.filter.On() && (at < 0 || v.rows[at].folds):
		at = slices.IndexFunc(v.rows, func(r row) bool { return !r.folds })
	case v.wanted == "":
		at = v.firstOfInterest()
	case at < 0:
		at = v.list.Cursor
	}
	v.list.Select(at, len(v.rows))
	v.wanted = cmp.Or(v.wanted, v.selected().id)
	v.inspect()
}

// firstOfInterest prefers what needs the user, and then something with values.
func (v *View) firstOfInterest() int {
	for _, wanted := range []func(row) bool{
		func(r row) bool { return r.block != nil && r.block.Missing },
		func(r row) bool { return r.instance != nil && r.block.Kind == model.BlockResource },
		func(r row) bool {
			return r.instance != nil && r.block.Kind != model.BlockProvider && r.instance.Value.Len() > 0
		},
		func(r row) bool { return r.block != nil && r.block.Kind == model.BlockVariable },
	} {
		if at := slices.IndexFunc(v.rows, wanted); at >= 0 {
			return at
		}
	}
	return 0
}

func (v *View) selected() row {
	if v.list.Cursor >= len(v.rows) {
		return row{parent: -1}
	}
	return v.rows[v.list.Cursor]
}

func (v *View) moveTo(row int) {
	v.list.Select(row, len(v.rows))
	v.wanted = v.selected().id
	v.inspect()
}

// Go implements [view.Tab].
func (v *View) Go(address string) {
	block, instance, path, err := v.Scene.Snapshot.Locate(address)
	v.wanted = cmp.Or(instance, block, address)
	v.filter.Set("")
	v.rebuild()
	if r := v.selected(); err != nil && view.Within(address, r.id) {
		// It is not at this layer, but it may be at the next.
		path = address[len(r.id):]
	}
	v.inspector.Select(path)
	v.inspector.Focus = inspect.Outside
	if path != "" && err == nil {
		v.inspector.Focus = inspect.OnLeaves
	}
	v.entryFocus = v.inspector.Focus
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	r, selection := v.selected(), v.inspector.Here()
	if v.inspector.Focus == inspect.Outside && r.group == nil {
		selection.Address = r.id
	}
	switch {
	case r.group != nil:
		selection.Scope.Address = r.group.module
	case v.shown.absence != nil && len(v.shown.absence.Assume) > 0:
		selection.Input = v.shown.absence.Assume[0]
	}
	selection.Fetchable = r.block != nil && r.block.Fetchable
	entryFocus, inner := v.entryFocus, selection.Return
	selection.Return = func() {
		v.wanted, v.entryFocus = r.id, entryFocus
		v.rebuild()
		inner()
	}
	return selection
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	r, inTree := v.selected(), v.inspector.Focus == inspect.Outside
	enter := view.Key("open a row, or go to its attributes", v.enter, "enter").Hinted("inspect")
	switch {
	case r.folds && !r.open:
		enter.Hint = "open"
	case r.folds && r.instance == nil:
		enter.Hint = "fold"
	case r.block != nil && r.block.Missing:
		enter.Hint = "set"
	}
	tree := widget.While(inTree, []view.Binding{
		enter,
		view.Key("unfold, or go to the attributes", v.unfold, "l", "right"),
		view.Key("fold, or go to the parent", v.fold, "h", "left"),
		view.Key("fold or unfold", func() { v.setOpen(!r.open) }, "space"),
		view.Key("unfold every module and block", v.unfoldAll, "+"),
		view.Key("fold everything", v.foldAll, "-"),
		view.Key("go to the next changed row", func() { v.seekChange(1) }, "n"),
		view.Key("go to the previous changed row", func() { v.seekChange(-1) }, "p"),
	}, v.list.Bindings(len(v.rows), func() { v.moveTo(v.list.Cursor) }), v.filter.Bindings(v.Shell, v.refilter))
	return slices.Concat(tree, v.inspector.Bindings(), []view.Binding{
		view.Key("go to the next pane", v.nextPane, "tab").Hinted("pane"),
		view.Key("go back a pane", v.previousPane, "esc").Hinted("back").When(!inTree),
	})
}

// refilter keeps the row that the filter found once the filter is cleared.
func (v *View) refilter() {
	v.wanted = cmp.Or(v.selected().id, v.wanted)
	v.rebuild()
}

func (v *View) enter() {
	switch r := v.selected(); {
	case r.folds && (r.instance == nil || !r.open):
		v.setOpen(!r.open)
	case r.block != nil && r.block.Missing:
		v.Shell.Set(inspect.Assignment(r.id, model.Value{}))
	case r.block != nil:
		v.wanted = r.id
		if !v.inspector.Enter() {
			v.Shell.Follow(view.Target{Place: r.block.Place})
		}
	}
}

func (v *View) nextPane() {
	v.wanted = v.selected().id
	v.inspector.Cycle()
}

func (v *View) previousPane() {
	if v.entryFocus == v.inspector.Focus && v.Shell.Back() {
		return
	}
	v.inspector.Leave()
	v.entryFocus = min(v.entryFocus, v.inspector.Focus)
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	v.inspect()
	focused := v.inspector.Focus == inspect.Outside
	tree := draw.Pane{
		Title: v.filter.Title("Instances"), Note: v.list.Position(len(v.rows)), Focused: focused, Rows: len(v.rows),
		Body: func(size draw.Size) draw.Block {
			if len(v.rows) == 0 {
				return v.filter.Empty("This module declares nothing.", size)
			}
			return v.list.Draw(size, len(v.rows), focused, func(n int) draw.Line {
				return v.drawRow(&v.rows[n], size.Width-widget.Gutter)
			})
		},
	}
	return draw.ListBeside(size, tree, v.inspector.Panes(draw.DetailWidth(size, tree))...)
}

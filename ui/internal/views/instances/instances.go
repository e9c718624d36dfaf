// Package instances is the view of everything that a configuration makes: a
// tree by module, beside the selection's attributes and where they came from.
package instances

import (
	"cmp"
	"math"
	"slices"
	"strings"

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
	// suggested is the row that the view chose for the user, until the missing inputs are ranked.
	suggested string
	lacking   lacking

	// columns is the width that the rows ask for.
	columns int

	found    view.Answer[searchKey, map[string]hit]
	searched searchKey
	overview overview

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
		wasOnInput := v.isInput(v.selected()) && scene.Project != v.Scene.Project && scene.Environment == v.Scene.Environment
		v.lacking.list(scene)
		// Once an input is given, the cursor goes on to the next, and does not follow it into its group.
		if wasOnInput && !slices.ContainsFunc(v.lacking.inputs, func(b *model.Block) bool { return b.Address == v.wanted }) {
			v.wanted = ""
		}
		old := v.overview
		v.overview = newOverview(scene.Snapshot.Root)
		v.overview.List, v.overview.focused = old.List, old.focused && v.overview.blocks > fewBlocks
	}
	v.Scene = scene
	v.rebuild()
}

// rebuild lists the rows again, and puts the cursor on the wanted one.
func (v *View) rebuild() {
	b := builder{scene: v.Scene, lacking: &v.lacking, filter: &v.filter, folds: v.folds, revealed: v.revealed, reveal: v.wanted, rows: v.rows[:0]}
	b.hits = v.hits()
	if v.overview.blocks > fewBlocks && !v.filter.On() {
		b.add(row{id: overviewID, group: &group{name: "overview"}}, -1)
	}
	b.missing()
	b.module(v.Scene.Snapshot.Root, -1)
	v.rows = b.rows
	at := nearest(v.rows, v.wanted)
	switch {
	case v.filter.On() && (at < 0 || v.rows[at].folds && !b.isHit(v.rows[at].id)):
		at = slices.IndexFunc(v.rows, func(r row) bool { return !r.folds || b.isHit(r.id) })
	case v.wanted == "":
		at = v.firstOfInterest()
		v.suggested = widget.At(v.rows, max(at, 0)).id
	case at < 0:
		at = v.list.Cursor
	}
	v.list.Select(at, len(v.rows))
	v.wanted = cmp.Or(v.wanted, v.selected().id)
	v.columns = 0
	v.inspect()
}

// measure widens the tree for the rows on screen. It does not narrow it again, so that it holds still as they scroll.
func (v *View) measure(height int) {
	from, to := v.list.Window(len(v.rows), height)
	for n := from; n < to; n++ {
		head, name, tail := v.rowParts(&v.rows[n], math.MaxInt)
		v.columns = max(v.columns, widget.Gutter+head.Width()+name.Width()+tail.Width()+1)
	}
}

// firstOfInterest prefers what needs the user, and then something with values.
func (v *View) firstOfInterest() int {
	return widget.Prefer(v.rows,
		func(r row) bool { return len(v.lacking.unknowns[r.id].Blocks) > 0 },
		func(r row) bool { return strings.HasPrefix(r.id, checkoutID) },
		func(r row) bool { return r.block != nil && r.block.Missing },
		func(r row) bool { return r.id == overviewID },
		func(r row) bool { return r.instance != nil && r.block.Kind == model.BlockResource },
		func(r row) bool {
			return r.instance != nil && r.block.Kind != model.BlockProvider && r.instance.Value.Len() > 0
		},
		func(r row) bool { return r.block != nil && r.block.Kind == model.BlockOutput },
		// The last local is most often made from the others.
		func(r row) bool {
			return r.block != nil && r.block.Kind == model.BlockLocal && r.block == lastOf(v.rows[r.parent].group.blocks)
		},
		func(r row) bool { return r.block != nil && r.block.Kind == model.BlockVariable },
	)
}

func lastOf(blocks []*model.Block) *model.Block { return blocks[len(blocks)-1] }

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
	if r := v.selected(); err != nil && r.id != "" && model.Within(address, r.id) {
		// It is not at this layer, but it may be at the next.
		path = address[len(r.id):]
	}
	v.inspector.Select(path)
	v.inspector.Focus, v.overview.focused = inspect.Outside, false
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
	case r.id == overviewID:
		selection.Answer, selection.Command = v.overview.text(), []string{"show"}
	case r.group != nil:
		selection.Scope.Address = r.group.module
	case v.shown.absence != nil && len(v.shown.absence.Assume) > 0:
		selection.Input = v.shown.absence.Assume[0]
	}
	selection.Fetchable = r.block != nil && r.block.Fetchable || r.id == downloadsID
	if v.isInput(r) {
		selection.Lacking, selection.Input = r.id, inspect.Assignment(r.id, model.Value{})
	}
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
	r, inTree := v.selected(), v.inTree()
	enter := view.Key("open a row, or go to its attributes", v.enter, "enter").Hinted("inspect")
	switch {
	case r.group != nil && r.group.isNotice:
		enter.Hint = ""
	case r.folds && !r.open:
		enter.Hint = "open"
	case r.folds && r.instance == nil:
		enter.Hint = "fold"
	case v.isInput(r) && v.Scene.Likely(r.id) != "":
		enter.Hint = "assume " + model.Quote(v.Scene.Likely(r.id))
	case v.isInput(r):
		enter.Hint = "set"
	}
	search := v.filter.Bindings(v.Shell, v.refilter)
	search[0].SetHelp("/", "find a name, an attribute or a value")
	search[0].Hint = "find"
	tree := widget.While(inTree, []view.Binding{
		enter,
		view.Key("unfold, or go to the attributes", v.unfold, "l", "right"),
		view.Key("fold, or go to the parent", v.fold, "h", "left"),
		view.Key("unfold every module and block", v.unfoldAll, "+"),
		view.Key("fold everything", v.foldAll, "-"),
		view.Key("go to the next changed row", func() { v.seekChange(1) }, "n"),
		view.Key("go to the previous changed row", func() { v.seekChange(-1) }, "p"),
	}, v.list.Bindings(len(v.rows), func() { v.moveTo(v.list.Cursor) }), search)
	return slices.Concat(tree, v.overviewBindings(), v.inspector.Bindings(), []view.Binding{
		view.Key("go to the next pane", v.nextPane, "tab").Hinted("pane"),
		view.Key("go back a pane", v.previousPane, "esc").Hinted("back").When(!inTree),
	})
}

func (v *View) isInput(r row) bool { return r.block != nil && v.lacking.isInput(r.block) }

func (v *View) inTree() bool { return v.inspector.Focus == inspect.Outside && !v.overview.focused }

// refilter keeps the row that the filter found once the filter is cleared.
func (v *View) refilter() {
	v.wanted = cmp.Or(v.selected().id, v.wanted)
	v.rebuild()
}

func (v *View) enter() {
	switch r := v.selected(); {
	case r.id == overviewID:
		v.nextPane()
	case r.folds && (r.instance == nil || !r.open):
		v.setOpen(!r.open)
	case v.isInput(r):
		v.Shell.Supply(r.id)
	case r.block != nil:
		v.wanted = r.id
		if !v.inspector.Enter() {
			v.Shell.Follow(view.Target{Place: r.block.Place})
		}
	}
}

func (v *View) nextPane() {
	v.wanted = v.selected().id
	if v.wanted == overviewID {
		v.overview.focused = !v.overview.focused
		return
	}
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
	v.search()
	v.rank()
	v.inspect()
	if draw.IsWide(size) {
		v.measure(size.Height - 2)
	}
	focused := v.inTree()
	tree := draw.Pane{
		Title: v.filter.Title("Instances"), Note: v.list.Position(len(v.rows)), Focused: focused, Rows: len(v.rows),
		Columns: v.columns,
		Body: func(size draw.Size) draw.Block {
			if len(v.rows) == 0 && v.filter.On() && v.hits() == nil {
				return widget.Empty("Searching…", size)
			}
			if len(v.rows) == 0 {
				return v.filter.Empty("This module declares nothing.", size)
			}
			return v.list.Draw(size, len(v.rows), focused, func(n int) draw.Line {
				return v.drawRow(&v.rows[n], size.Width-widget.Gutter)
			})
		},
	}
	if v.filter.On() && focused {
		tree.Columns = max(tree.Columns, size.Width/2) // for the values that were found
	}
	if v.selected().id == overviewID {
		return draw.ListBeside(size, tree, v.overview.pane())
	}
	return draw.ListBeside(size, tree, v.inspector.Panes(draw.DetailWidth(size, tree))...)
}

// Package compare lists what differs between the scene and something else, under the lines that cause it:
// another environment, stack or workspace, a git revision, or the state that a real plan starts from.
package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type focus int

const (
	onList focus = iota
	onLeaves
	onOwnChain
	onOtherChain
)

// Page follows the scene, as its layer or its files change.
type Page struct {
	view.Base
	// other has no Evaluate in a review, which lists the scene's own changes.
	other  Side
	answer view.Answer[question, *comparison]
	listed *comparison
	// showsPossible is set while the changes that are only possible are unfolded.
	showsPossible bool

	focus  focus
	list   widget.FilterList[*row]
	detail detail
	source widget.Source
}

type question struct {
	snapshot *engine.Snapshot
	review   *model.Review
}

// New returns the page that compares with a side.
func New(shell view.Shell, other Side) *Page {
	return &Page{Base: view.Base{Shell: shell}, other: other, list: widget.FilterList[*row]{
		Key: func(r *row) string { return r.key }, Text: func(r *row) string { return r.searched },
	}}
}

// NewReview returns the page of the scene's effects, which a command prints too.
func NewReview(shell view.Shell, command ...string) *Page {
	return New(shell, Side{Command: func(*view.Scene) []string { return command }})
}

// IsReview reports whether the page came from NewReview.
func (p *Page) IsReview() bool { return p.other.Evaluate == nil }

// Here implements [view.View]. It describes the scene's side.
func (p *Page) Here() view.Spot {
	r, listed := p.list.Current(), p.listed
	if r == nil {
		return view.Spot{}
	}
	spot := view.Spot{Place: r.Place, Answer: listed.text, Command: listed.command}
	if r.Change != nil {
		spot.Address, spot.Value = r.Change.Address, r.Change.After
	}
	if leaf := p.detail.leaf(); p.focus != onList && r.Change != nil {
		spot.Address, spot.Value = present.LeafAddress(listed.After, r.Change.Address, leaf.Path), leaf.After
	}
	if p.focus == onOwnChain {
		spot.Place = cmp.Or(p.detail.chains[0].Target().Place, spot.Place)
	}
	return spot
}

// Bindings implements [view.View].
func (p *Page) Bindings() []view.Binding {
	last, chain := p.detail.lastPane(), &p.detail.chains[max(p.focus-onOwnChain, 0)]
	enter := view.Key("go from a line to its file, and from a change to its values", p.enter, "enter", "l", "right").Hinted("values")
	if r := p.list.Current(); r != nil && r.Folds {
		enter.Hint = map[bool]string{false: "unfold", true: "fold"}[p.showsPossible]
	} else if r != nil && r.Change == nil {
		enter = enter.Hinted("open").When(!r.Place.IsZero())
	} else if last == onList {
		enter.Hint = "inspect"
	}
	return slices.Concat(
		widget.While(p.focus == onList, []view.Binding{enter}, p.list.Bindings(p.Shell)),
		widget.While(p.focus == onLeaves,
			[]view.Binding{view.Key("inspect the value on this side", p.inspect, "enter", "l", "right").Hinted("inspect")},
			p.detail.Bindings(len(p.detail.leaves), nil)),
		[]view.Binding{view.Key("follow a step", func() { p.Shell.Follow(chain.Target()) }, "enter").Hinted("follow").When(p.focus == onOwnChain)},
		widget.While(p.focus >= onOwnChain, chain.Bindings(len(chain.Rows), nil)),
		[]view.Binding{
			view.Key("go to the next pane", func() { p.focus = (p.focus + 1) % (last + 1) }, "tab").Hinted("pane").When(last > onList),
			view.Key("go back a pane", func() { p.focus = min(p.focus-1, onLeaves) }, "esc", "h", "left").Hinted("back").When(p.focus != onList),
		})
}

func (p *Page) enter() {
	switch r := p.list.Current(); {
	case r == nil:
	case r.Folds:
		p.showsPossible = !p.showsPossible
		p.setRows()
		p.list.Go(r.key)
	case p.detail.lastPane() > onList:
		p.focus = onLeaves
	case r.Change != nil:
		p.Shell.Follow(view.Target{Address: r.Change.Address})
	default:
		p.Shell.Follow(view.Target{Place: r.Place})
	}
}

func (p *Page) setRows() {
	p.list.Set(slices.DeleteFunc(slices.Clone(p.listed.rows), func(r *row) bool { return r.IsFolded && !p.showsPossible }))
}

func (p *Page) inspect() {
	if selection := p.Here(); selection.Value.Kind() != model.KindAbsent {
		p.Shell.Follow(view.Target{Address: selection.Address})
	} else {
		p.Shell.Say("This is only in " + p.listed.BeforeName + ".")
	}
}

// load asks for the comparison. It gives a pane to show in its place, if there is none to show yet.
func (p *Page) load() *draw.Pane {
	scene, other, ready := p.Scene, p.other, false
	switch {
	case !p.IsReview():
		ready = p.answer.Get(p.Shell, question{snapshot: scene.Snapshot}, func(ctx context.Context) (*comparison, error) {
			return compareWith(ctx, scene, other)
		})
	case scene.Changes.Err != nil:
		return new(draw.Message("Changes", draw.Bad, scene.Changes.Err.Error()))
	case scene.Changes.Review != nil:
		ready = p.answer.Get(p.Shell, question{scene.Snapshot, scene.Changes.Review}, func(ctx context.Context) (*comparison, error) {
			return review(ctx, scene, other.Command(scene))
		})
	case scene.Changes.Known || scene.Unmarked:
		return new(draw.Message("Changes", draw.Dim, "A plan is of the last layer, with no what-if. } goes there, and z undoes one."))
	}
	switch {
	case ready && p.answer.Err != nil:
		return new(draw.Message("Changes", draw.Bad, p.answer.Err.Error()))
	case p.answer.Value == nil:
		return new(draw.Message("Changes", draw.Dim, "Evaluating the other side…"))
	case p.listed != p.answer.Value:
		p.listed = p.answer.Value
		p.setRows()
		if p.list.Wanted == "" {
			p.list.Select(slices.IndexFunc(p.list.Rows, func(r *row) bool { return r.Change != nil || r.Folds }), len(p.list.Rows))
		}
	}
	return nil
}

// Draw implements [view.View].
func (p *Page) Draw(size draw.Size) draw.Block {
	if message := p.load(); message != nil {
		return draw.Stack(size, *message)
	}
	rows, r := p.list.Rows, p.list.Current()
	p.detail.show(p.listed, r)
	p.focus = min(p.focus, p.detail.lastPane())
	list := draw.Pane{
		Title: p.list.Filter.Title(p.listed.title), Note: p.listed.tally, Focused: p.focus == onList, Rows: len(rows),
		Body: func(size draw.Size) draw.Block {
			if len(rows) == 0 {
				return p.list.Filter.Empty(p.listed.empty, size)
			}
			return p.list.Draw(size, len(rows), p.focus == onList, func(n int) draw.Line { return rows[n].line(size.Width - widget.Gutter - 1) })
		},
	}
	switch {
	case r == nil:
		return draw.Stack(size, list)
	case r.Change == nil:
		var about []draw.Pane
		if len(r.about) > 0 || r.Place.IsZero() {
			about = append(about, r.aboutPane(size.Width-4))
		}
		return draw.ListAbove(size, list, p.source.After(about, p.Base, r.Place, false)...)
	}
	panes := append([]draw.Pane{p.detail.leafPane(size.Width-2, p.focus == onLeaves)}, p.detail.chainPanes(p.Shell, size.Width-2, p.focus)...)
	return draw.ListAbove(size, list, p.source.After(panes, p.Base, p.Here().Place, true)...)
}

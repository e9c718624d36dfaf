// Package compare shows the stack on screen beside another stack or workspace.
package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Side is the stack to compare with.
type Side struct {
	Name     string
	Evaluate func(context.Context) (*engine.Snapshot, error)
}

// Page has the scene on the left, which follows the layer strip, and a fixed
// Side on the right.
type Page struct {
	shell  view.Shell
	scene  *view.Scene
	other  Side
	answer view.Answer[*engine.Snapshot, *comparison]
	listed *comparison

	rows     []*model.Change
	list     widget.List
	filter   widget.Filter
	leaves   leafTable
	inLeaves bool
}

type comparison struct {
	left, right *engine.Snapshot
	changes     []*model.Change
	tally       draw.Line
}

// New returns the page.
func New(shell view.Shell, other Side) *Page { return &Page{shell: shell, other: other} }

// Show implements [view.View].
func (p *Page) Show(scene *view.Scene) { p.scene = scene }

func (p *Page) selected() *model.Change {
	if p.list.Cursor >= len(p.rows) {
		return nil
	}
	return p.rows[p.list.Cursor]
}

// Here implements [view.View]. It describes the left side.
func (p *Page) Here() view.Spot {
	change := p.selected()
	if change == nil {
		return view.Spot{}
	}
	left := leftAddress(change)
	if p.inLeaves && p.leaves.Cursor < len(p.leaves.rows) {
		leaf := p.leaves.rows[p.leaves.Cursor]
		return view.Spot{Address: leafAddress(p.listed.left, left, leaf.Path), Value: leaf.Before}
	}
	return view.Spot{Address: left, Value: change.Before}
}

// Bindings implements [view.View].
func (p *Page) Bindings() []view.Binding {
	switchPane := func() { p.inLeaves = !p.inLeaves && len(p.rows) > 0 }
	return slices.Concat(
		widget.While(!p.inLeaves,
			[]view.Binding{view.Key("go to the values that differ", switchPane, "enter", "tab").Hinted("values")},
			p.list.Bindings(len(p.rows), nil), p.filter.Bindings(p.shell, p.narrow)),
		widget.While(p.inLeaves, []view.Binding{
			view.Key("inspect the value on this side", p.follow, "enter").Hinted("inspect"),
			view.Key("go back to the list", switchPane, "esc", "tab").Hinted("back"),
		}, p.leaves.Bindings(len(p.leaves.rows), nil)))
}

func (p *Page) follow() {
	if spot := p.Here(); spot.Value.Kind() != model.KindAbsent {
		p.shell.Follow(view.Target{Address: spot.Address})
	} else {
		p.shell.Say("This is only on the other side.")
	}
}

func (p *Page) narrow() {
	if p.listed == nil {
		return
	}
	was := p.selected()
	p.rows = widget.Keep(&p.filter, p.listed.changes, func(c *model.Change) string { return c.Address })
	p.list.Select(slices.IndexFunc(p.rows, func(c *model.Change) bool { return was != nil && c.Address == was.Address }), len(p.rows))
	p.inLeaves = p.inLeaves && len(p.rows) > 0
}

// newComparison lists the outcomes, and then the root's variables that cause them.
func newComparison(left, right *engine.Snapshot) *comparison {
	changes := engine.Diff(left, right)
	c := &comparison{left: left, right: right, changes: view.Outcomes(changes)}
	counts := map[model.ChangeKind]int{}
	for n, change := range changes {
		if view.IsInstance(change.Block) {
			counts[change.Kind]++
		} else if strings.HasPrefix(change.Address, "var.") {
			c.changes = append(c.changes, &changes[n])
		}
	}
	c.tally = draw.Text(draw.Dim, fmt.Sprintf("%d here · %d differ · %d there", counts[model.Removed], counts[model.Changed]+counts[model.Moved], counts[model.Added]))
	return c
}

// Draw implements [view.View].
func (p *Page) Draw(size draw.Size) draw.Block {
	left, other := p.scene.Snapshot, p.other
	ready := p.answer.Get(p.shell, left, func(ctx context.Context) (*comparison, error) {
		right, err := other.Evaluate(ctx)
		if err != nil {
			return nil, err
		}
		return newComparison(left, right), nil
	})
	title := "There: " + other.Name
	switch {
	case ready && p.answer.Err != nil:
		return draw.Stack(size, draw.Message(title, draw.Bad, p.answer.Err.Error()))
	case p.answer.Value == nil:
		return draw.Stack(size, draw.Message(title, draw.Dim, "Evaluating the other side…"))
	case p.listed != p.answer.Value:
		p.listed = p.answer.Value
		p.narrow()
	}
	list := draw.Pane{Title: p.filter.Title(title), Note: p.listed.tally, Focused: !p.inLeaves, Rows: len(p.rows), Body: p.drawList}
	if len(p.rows) == 0 {
		return draw.Stack(size, list)
	}
	return draw.Over(size, list, p.leaves.pane(p.shell, p.listed, p.selected(), p.inLeaves))
}

func (p *Page) drawList(size draw.Size) draw.Block {
	if len(p.rows) == 0 {
		return p.filter.Empty("The two sides are the same.", size)
	}
	return p.list.DrawTable(size, len(p.rows), !p.inLeaves, func(n int) []draw.Line {
		change, verdict := p.rows[n], draw.Text(draw.Warning, "differs")
		switch change.Kind {
		case model.Removed:
			verdict = draw.Text(draw.Accent, "only here")
		case model.Added:
			verdict = draw.Text(draw.Keyword, "only there")
		case model.Moved:
			verdict = draw.Text(draw.Warning, "moved: here it is "+strings.TrimPrefix(change.From, change.Parent))
		}
		return []draw.Line{draw.Text(draw.Plain, change.Address), verdict}
	}, draw.Path, draw.Prose)
}

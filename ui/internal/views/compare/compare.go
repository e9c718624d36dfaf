// Package compare shows the stack on screen beside another environment, stack or workspace.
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

// Page has the scene on the left, which follows the layer strip, and a fixed
// Side on the right.
type Page struct {
	view.Base
	other  Side
	answer view.Answer[*engine.Snapshot, *comparison]
	listed *comparison

	list     widget.FilterList[*model.Change]
	leaves   leafTable
	inLeaves bool
}

type comparison struct {
	left, right         *engine.Snapshot
	leftName, rightName string
	changes             []*model.Change
	// summaries holds what has been worked out for rows that were on screen.
	summaries map[*model.Change]draw.Line
	tally     draw.Line
}

// New returns the page.
func New(shell view.Shell, other Side) *Page {
	address := func(change *model.Change) string { return change.Address }
	return &Page{Base: view.Base{Shell: shell}, other: other, list: widget.FilterList[*model.Change]{Key: address}}
}

// Here implements [view.View]. It describes the left side.
func (p *Page) Here() view.Spot {
	change := p.list.Current()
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
	switchPane := func() { p.inLeaves = !p.inLeaves && len(p.list.Rows) > 0 }
	return slices.Concat(
		widget.While(!p.inLeaves,
			[]view.Binding{view.Key("go to the values that differ", switchPane, "enter", "tab").Hinted("values")},
			p.list.Bindings(p.Shell)),
		widget.While(p.inLeaves, []view.Binding{
			view.Key("inspect the value on this side", p.follow, "enter").Hinted("inspect"),
			view.Key("go back to the list", switchPane, "esc", "tab").Hinted("back"),
		}, p.leaves.Bindings(len(p.leaves.rows), nil)))
}

func (p *Page) follow() {
	if selection := p.Here(); selection.Value.Kind() != model.KindAbsent {
		p.Shell.Follow(view.Target{Address: selection.Address})
	} else {
		p.Shell.Say("This is only in " + p.other.Label + ".")
	}
}

// newComparison lists the outcomes, and then the root's variables that cause them.
func newComparison(left, right *engine.Snapshot, leftName, rightName string) *comparison {
	changes := engine.Diff(left, right)
	c := &comparison{left: left, right: right, leftName: leftName, rightName: rightName, changes: view.Outcomes(changes)}
	c.summaries = map[*model.Change]draw.Line{}
	counts := map[model.ChangeKind]int{}
	for n, change := range changes {
		if view.IsInstance(change.Block) {
			counts[change.Kind]++
		} else if strings.HasPrefix(change.Address, "var.") {
			c.changes = append(c.changes, &changes[n])
		}
	}
	c.tally = draw.Text(draw.Dim, fmt.Sprintf("%d differ", counts[model.Changed]+counts[model.Moved]))
	for n, count := range []int{counts[model.Removed], counts[model.Added]} {
		if count > 0 {
			c.tally = c.tally.Add(draw.Dim, fmt.Sprintf(" %s %d only in %s", draw.SignSeparator, count, []string{leftName, rightName}[n]))
		}
	}
	return c
}

// Draw implements [view.View].
func (p *Page) Draw(size draw.Size) draw.Block {
	left, leftName, other := p.Scene.Snapshot, p.other.OwnLabel(p.Scene), p.other
	ready := p.answer.Get(p.Shell, left, func(ctx context.Context) (*comparison, error) {
		right, err := other.Evaluate(ctx)
		if err != nil {
			return nil, err
		}
		return newComparison(left, right, leftName, other.Label), nil
	})
	title := leftName + " and " + other.Label
	switch {
	case ready && p.answer.Err != nil:
		return draw.Stack(size, draw.Message(title, draw.Bad, p.answer.Err.Error()))
	case p.answer.Value == nil:
		return draw.Stack(size, draw.Message(title, draw.Dim, "Evaluating the other side…"))
	case p.listed != p.answer.Value:
		p.listed = p.answer.Value
		p.list.Set(p.listed.changes)
		p.inLeaves = p.inLeaves && len(p.list.Rows) > 0
	}
	list := p.list.Pane(title, "The two sides are the same.", !p.inLeaves, p.listed.cells, draw.Path, draw.Prose)
	list.Note = p.listed.tally
	if len(p.list.Rows) == 0 {
		return draw.Stack(size, list)
	}
	return draw.ListAbove(size, list, p.leaves.pane(p.Shell, p.listed, p.list.Current(), p.inLeaves))
}

func (c *comparison) cells(change *model.Change) []draw.Line {
	var outcome draw.Line
	switch change.Kind {
	case model.Changed:
		if _, done := c.summaries[change]; !done {
			c.summaries[change] = draw.Difference(*change)
		}
		outcome = draw.ChangeSign(change.Kind).Join(draw.Space(1), c.summaries[change])
	case model.Removed:
		outcome = draw.Text(draw.Accent, "only in "+c.leftName)
	case model.Added:
		outcome = draw.Text(draw.Keyword, "only in "+c.rightName)
	case model.Moved:
		outcome = draw.Text(draw.Warning, "in "+c.leftName+" its key is "+strings.TrimPrefix(change.From, change.Parent))
	}
	return []draw.Line{draw.Text(draw.Plain, change.Address), outcome}
}

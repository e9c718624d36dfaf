package expand

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// catalog is the list of all that can be stepped.
type catalog struct {
	answer view.Answer[*engine.Snapshot, []model.Expansion]
	of     *engine.Snapshot
	rows   []model.Expansion
	list   widget.List
	filter widget.Filter
	// wanted is the address that the user last chose.
	wanted string
	// notice says why the list is shown in place of a loop.
	notice string
}

func (c *catalog) narrow() {
	c.rows = widget.Keep(&c.filter, c.answer.Value, func(e model.Expansion) string { return e.Address + " " + e.Text })
	at := slices.IndexFunc(c.rows, func(e model.Expansion) bool {
		return view.Within(c.wanted, e.Address) && e.Kind != model.ExpandBlock || e.Address == c.wanted
	})
	if at < 0 {
		at = c.list.Cursor
	}
	c.list.Select(at, len(c.rows))
}

func (c *catalog) selected() model.Expansion {
	if c.list.Cursor >= len(c.rows) {
		return model.Expansion{}
	}
	return c.rows[c.list.Cursor]
}

func (c *catalog) bindings(shell view.Shell) []view.Binding {
	moved := func() { c.wanted = c.selected().Address }
	return slices.Concat(c.list.Bindings(len(c.rows), moved), c.filter.Bindings(shell, c.narrow))
}

// busiestFirst puts what is switched off last, since most of a real module is.
func busiestFirst(a, b model.Expansion) int { return min(b.Len, 1) - min(a.Len, 1) }

func (c *catalog) draw(shell view.Shell, scene *view.Scene, source *widget.Source, size draw.Size) draw.Block {
	snapshot := scene.Snapshot
	ready := c.answer.Get(shell, snapshot, func(ctx context.Context) ([]model.Expansion, error) {
		all, err := snapshot.Expansions(ctx)
		slices.SortStableFunc(all, busiestFirst)
		return all, err
	})
	if ready && c.of != snapshot {
		c.of = snapshot
		c.narrow()
	}
	title := c.filter.Title("Loops")
	if c.notice != "" && !c.filter.On() {
		title = draw.Text(draw.Warning, c.notice)
	}
	panes := []draw.Pane{{Title: title, Note: c.list.Position(len(c.rows)), Focused: true, Rows: len(c.rows), Body: func(size draw.Size) draw.Block {
		switch {
		case len(c.rows) > 0:
			return c.list.DrawTable(size, len(c.rows), true, func(n int) []draw.Line { return cells(scene, c.rows[n]) }, draw.Path, draw.Figure, draw.Prose)
		case !ready:
			return nil
		case c.answer.Err != nil:
			return widget.Empty(c.answer.Err.Error(), size)
		}
		return c.filter.Empty("Nothing here has a for_each, a count, a dynamic block or a for.", size)
	}}}
	if place := c.selected().Place; !place.IsZero() {
		panes = append(panes, source.Pane(shell, snapshot, place))
	}
	return draw.Stack(size, panes...)
}

func cells(scene *view.Scene, e model.Expansion) []draw.Line {
	style, size := draw.Plain, draw.Text(draw.Number, number(e.Len))
	if e.Len == 0 && e.Kind == model.ExpandBlock {
		style = draw.Dim
	}
	if e.Len == 0 && e.Kind != model.ExpandBlock {
		size = nil
	}
	return []draw.Line{draw.Text(style, e.Address).Join(draw.Badge(scene.Problems.Worst(e.Address))), size, draw.Text(draw.Dim, e.Text)}
}

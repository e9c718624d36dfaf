package layers

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// changeList is the pane of what a layer or a what-if does downstream.
type changeList struct {
	widget.List
	filter    widget.Filter
	all, rows []*model.Change
	// summaries holds what has been worked out for rows that were on screen.
	summaries map[*model.Change]draw.Line
}

func (c *changeList) show(changes []model.Change) {
	c.all, c.summaries = view.Outcomes(changes), map[*model.Change]draw.Line{}
	c.narrow()
}

func (c *changeList) narrow() {
	c.rows = widget.Keep(&c.filter, c.all, func(change *model.Change) string { return change.Address })
}

func (c *changeList) selected() model.Change {
	if c.Cursor >= len(c.rows) {
		return model.Change{}
	}
	return *c.rows[c.Cursor]
}

func (c *changeList) bindings(shell view.Shell) []view.Binding {
	return append(c.Bindings(len(c.rows), nil), c.filter.Bindings(shell, c.narrow)...)
}

func (c *changeList) pane(title draw.Line, scene *view.Scene, focused bool) draw.Pane {
	body := func(size draw.Size) draw.Block {
		switch {
		case !scene.Changes.Known:
			return widget.Empty("Comparing…", size)
		case scene.Snapshot.Layer == 0 && scene.Cause == "":
			return widget.Empty("The defaults are where the layers start from.", size)
		case len(c.rows) == 0:
			return c.filter.Empty("No instance or output changes.", size)
		}
		return c.Draw(size, len(c.rows), focused, func(n int) draw.Line {
			change := c.rows[n]
			if _, done := c.summaries[change]; !done {
				c.summaries[change] = draw.Difference(*change)
			}
			summary, room := c.summaries[change], size.Width-widget.Gutter-5
			address := draw.Text(draw.Plain, change.Address).CutMiddle(room - min(summary.Width(), room/3))
			return draw.ChangeSign(change.Kind).Join(draw.Space(1), address, draw.Space(2), summary).Cut(room + 4)
		})
	}
	return draw.Pane{Title: title.Join(c.filter.Title("")), Note: scene.Changes.Tally(), Focused: focused, Rows: len(c.rows), Body: body}
}

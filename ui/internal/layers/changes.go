package layers

import (
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/draw"
	"github.com/tfpeel/tfpeel/ui/internal/view"
	"github.com/tfpeel/tfpeel/ui/internal/widget"
)

// changeList is the pane of what a layer or a what-if does downstream.
type changeList struct {
	widget.List
	filter    widget.Filter
	all, rows []*model.Change
	// summaries holds what has been worked out for rows that were on screen.
	summaries map[*model.Change]draw.Line
}

// show lists the instances and then the root's outputs. Variables are in the
// pane above, and the rest only carry values from the one to the other.
func (c *changeList) show(changes []model.Change) {
	var outputs []*model.Change
	c.all, c.summaries = nil, map[*model.Change]draw.Line{}
	for n := range changes {
		switch change := &changes[n]; {
		case view.IsInstance(change.Block) || change.Block == model.BlockModule:
			c.all = append(c.all, change)
		case strings.HasPrefix(change.Address, "output."):
			outputs = append(outputs, change)
		}
	}
	c.all = append(c.all, outputs...)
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
		return c.DrawTable(size, len(c.rows), focused, func(n int) []draw.Line {
			change := c.rows[n]
			if _, done := c.summaries[change]; !done {
				c.summaries[change] = draw.Difference(*change)
			}
			return []draw.Line{draw.Mark(change.Kind), draw.Text(draw.Plain, change.Address), c.summaries[change]}
		}, draw.Prose, draw.Path, draw.Prose)
	}
	return draw.Pane{Title: title.Join(c.filter.Title("")), Note: scene.Changes.Tally(), Focused: focused, Rows: len(c.rows), Body: body}
}

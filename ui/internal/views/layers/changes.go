package layers

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// changeList is the pane of what a layer or a what-if does downstream.
type changeList struct {
	widget.FilterList[*model.Change]
	// summaries holds what has been worked out for rows that were on screen.
	summaries map[*model.Change]draw.Line
}

func (c *changeList) show(changes []model.Change) {
	c.summaries = map[*model.Change]draw.Line{}
	c.Set(view.Outcomes(changes))
}

func (c *changeList) pane(title draw.Line, scene *view.Scene, focused bool) draw.Pane {
	body := func(size draw.Size) draw.Block {
		switch {
		case scene.Unmarked:
			return widget.Empty("Press [ and ] to see what each layer changes.", size)
		case scene.Changes.Err != nil:
			return widget.Empty(scene.Changes.Err.Error(), size)
		case !scene.Changes.Known:
			return widget.Empty("Comparing…", size)
		case len(c.Rows) == 0:
			return c.Filter.Empty("No instance or output changes.", size)
		}
		return c.Draw(size, len(c.Rows), focused, func(n int) draw.Line {
			change := c.Rows[n]
			if _, done := c.summaries[change]; !done {
				c.summaries[change] = draw.Difference(*change)
			}
			summary, room := c.summaries[change], size.Width-widget.Gutter-5
			address := draw.Text(draw.Plain, change.Address).CutMiddle(room - min(summary.Width(), room/3))
			return scene.Changes.Sign(change.Address).Join(draw.Space(1), address, draw.Space(2), summary).Cut(room + 4)
		})
	}
	return draw.Pane{Title: title.Join(c.Filter.Title("")), Note: c.Position(len(c.Rows)), Focused: focused, Rows: len(c.Rows), Body: body}
}

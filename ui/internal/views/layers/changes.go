package layers

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// changeList is the pane of what a layer or a what-if does downstream.
type changeList struct {
	widget.FilterList[*model.Change]
	// drawn keeps the rows that were on screen, since aligning a change's leaves takes time.
	drawn map[*model.Change]*present.ChangeRow
}

func (c *changeList) show(changes []model.Change) {
	c.drawn = map[*model.Change]*present.ChangeRow{}
	c.Set(present.Outcomes(changes))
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
			if c.drawn[change] == nil {
				row := present.Changed(change)
				if effect := scene.Changes.Effect(change.Address); effect != nil {
					row = present.EffectRow(effect)
				}
				c.drawn[change] = &row
			}
			return c.drawn[change].Fit(size.Width - widget.Gutter - 1)
		})
	}
	return draw.Pane{Title: title.Join(c.Filter.Title("")), Note: c.Position(len(c.Rows)), Focused: focused, Rows: len(c.Rows), Body: body}
}

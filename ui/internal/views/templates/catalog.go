package templates

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// catalog is the list of all templates, with the start of the selected one's output.
type catalog struct {
	answer  view.Answer[*engine.Snapshot, []model.TemplateUse]
	of      *engine.Snapshot
	rows    []model.TemplateUse
	list    widget.List
	filter  widget.Filter
	preview view.Answer[renderKey, *engine.Rendering]
	// wanted is the address that the user last chose.
	wanted string
	// notice says why the list is shown in place of a template.
	notice string
}

func (c *catalog) narrow() {
	c.rows = widget.Keep(&c.filter, c.answer.Value, func(use model.TemplateUse) string { return use.Address + " " + use.Name })
	at := c.list.Cursor
	if valueAddress(c.selected().Address) != c.wanted {
		if found := slices.IndexFunc(c.rows, func(use model.TemplateUse) bool { return valueAddress(use.Address) == c.wanted }); found >= 0 {
			at = found
		}
	}
	c.list.Select(at, len(c.rows))
}

func (c *catalog) selected() model.TemplateUse {
	if c.list.Cursor >= len(c.rows) {
		return model.TemplateUse{}
	}
	return c.rows[c.list.Cursor]
}

func (c *catalog) bindings(shell view.Shell) []view.Binding {
	moved := func() { c.wanted = valueAddress(c.selected().Address) }
	return slices.Concat(c.list.Bindings(len(c.rows), moved), c.filter.Bindings(shell, c.narrow))
}

func (c *catalog) draw(shell view.Shell, scene *view.Scene, size draw.Size) draw.Block {
	snapshot := scene.Snapshot
	ready := c.answer.Get(shell, snapshot, snapshot.Templates)
	if ready && c.of != snapshot {
		c.of = snapshot
		c.narrow()
	}
	list := draw.Pane{Title: c.filter.Title("Templates"), Note: c.list.Position(len(c.rows)), Focused: true, Rows: len(c.rows), Body: func(size draw.Size) draw.Block {
		switch {
		case len(c.rows) > 0:
			return c.list.DrawTable(size, len(c.rows), true, func(n int) []draw.Line {
				use := c.rows[n]
				name := draw.Text(draw.Plain, use.Address).Join(draw.Badge(scene.Problems.Worst(valueAddress(use.Address))))
				return []draw.Line{name, draw.Text(draw.String, use.Name), draw.Place(use.Place, model.NoLayer)}
			}, draw.Path, draw.Path, draw.Path)
		case !ready:
			return nil
		case c.answer.Err != nil:
			return widget.Empty(c.answer.Err.Error(), size)
		}
		return c.filter.Empty("Nothing at this layer uses templatefile, templatestring or a heredoc. In any view, t shows the selected string piece by piece.", size)
	}}
	if len(c.rows) == 0 {
		return draw.Stack(size, list)
	}
	if c.notice != "" && !c.filter.On() {
		list.Title = draw.Text(draw.Warning, c.notice)
	}
	key := renderKey{snapshot, c.selected().Address}
	c.preview.Get(shell, key, func(ctx context.Context) (*engine.Rendering, error) { return snapshot.Render(ctx, key.address) })
	return draw.Over(size, list, draw.Pane{Title: draw.Text(draw.Plain, "Output"), Body: func(size draw.Size) (block draw.Block) {
		if r := c.preview.Value; r != nil {
			for _, line := range r.Lines[:min(len(r.Lines), size.Height)] {
				block = append(block, outputLine(line, false, size.Width-2))
			}
		}
		return draw.Indent(block)
	}})
}

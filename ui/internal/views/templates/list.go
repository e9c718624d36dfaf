package templates

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// newList returns the list of all the templates, which is shown while none is open.
func newList() widget.FilterList[model.TemplateUse] {
	return widget.FilterList[model.TemplateUse]{
		Key:  func(use model.TemplateUse) string { return valueAddress(use.Address) },
		Text: func(use model.TemplateUse) string { return use.Address + " " + use.Name },
	}
}

const noTemplates = "Nothing at this layer uses templatefile, templatestring or a heredoc. " +
	"In any view, t shows the selected string piece by piece."

// drawList draws the list above the start of the selected template's output.
func (v *View) drawList(size draw.Size) draw.Block {
	snapshot := v.Scene.Snapshot
	v.list.Load(v.Shell, snapshot, snapshot.Templates)
	list := v.list.Pane("Templates", noTemplates, true, func(use model.TemplateUse) []draw.Line {
		name := draw.Text(draw.Plain, use.Address).Join(draw.Badge(v.Scene.Problems.Worst(valueAddress(use.Address))))
		return []draw.Line{name, draw.Text(draw.String, use.Name), draw.Place(use.Place, model.NoLayer)}
	}, draw.Path, draw.Path, draw.Path)
	if len(v.list.Rows) == 0 {
		return draw.Stack(size, list)
	}
	key := renderKey{snapshot, v.list.Current().Address}
	v.preview.Get(v.Shell, key, func(ctx context.Context) (*engine.Rendering, error) { return snapshot.Render(ctx, key.address) })
	return draw.ListAbove(size, list, draw.Pane{Title: draw.Text(draw.Plain, "Output"), Body: func(size draw.Size) (block draw.Block) {
		if r := v.preview.Value; r != nil {
			for _, line := range r.Lines[:min(len(r.Lines), size.Height)] {
				block = append(block, outputLine(line, false, size.Width-2))
			}
		}
		return draw.Indent(block)
	}})
}

package expand

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// newList returns the list of all the loops, which is shown while none is open.
func newList() widget.FilterList[model.Expansion] {
	return widget.FilterList[model.Expansion]{
		Key:  func(e model.Expansion) string { return e.Address },
		Text: func(e model.Expansion) string { return e.Address + " " + e.Text },
		Near: func(e model.Expansion, wanted string) bool {
			return model.Within(wanted, e.Address) && e.Kind != model.ExpandBlock
		},
	}
}

// emptyLast puts what is switched off last, since most of a real module is.
func emptyLast(a, b model.Expansion) int { return min(b.Len, 1) - min(a.Len, 1) }

func (v *View) drawList(size draw.Size) draw.Block {
	snapshot := v.Scene.Snapshot
	v.list.Load(v.Shell, snapshot, func(ctx context.Context) ([]model.Expansion, error) {
		all, err := snapshot.Expansions(ctx)
		slices.SortStableFunc(all, emptyLast)
		return all, err
	})
	const empty = "Nothing here has a for_each, a count, a dynamic block or a for."
	panes := []draw.Pane{v.list.Pane("Loops", empty, true, v.listCells, draw.Path, draw.Figure, draw.Prose)}
	return draw.Stack(size, v.source.After(panes, v.Base, v.list.Current().Place, false)...)
}

func (v *View) listCells(e model.Expansion) []draw.Line {
	style, size := draw.Plain, draw.Text(draw.Number, formatCount(e.Len))
	if e.Len == 0 && e.Kind == model.ExpandBlock {
		style = draw.Dim
	}
	if e.Len == 0 && e.Kind != model.ExpandBlock {
		size = nil
	}
	return []draw.Line{draw.Text(style, e.Address).Join(draw.Badge(v.Scene.Problems.Worst(e.Address))), size, draw.Text(draw.Dim, e.Text)}
}

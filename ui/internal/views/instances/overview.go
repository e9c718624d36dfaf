package instances

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	overviewID = "#overview"
	// fewBlocks is the most resources and calls that the tree shows well enough without an overview.
	fewBlocks = 8
)

// overview counts what a snapshot creates, by type.
type overview struct {
	widget.List
	rows              []overviewRow
	blocks, resources int
	focused           bool
}

type overviewRow struct {
	count int
	label draw.Line
	// filter finds what is counted in the tree.
	filter string
}

func newOverview(root *model.Module) overview {
	var o overview
	var gaps []overviewRow
	types, data := map[string]int{}, 0
	for block := range root.All() {
		count := len(block.Instances)
		switch {
		case isNamedValue(block) || block.Kind == model.BlockProvider:
			continue
		case block.Kind == model.BlockModule && !block.Loaded && (count > 0 || block.State == model.Waiting):
			gaps = append(gaps, overviewRow{label: draw.Text(draw.Plain, block.Address).Add(draw.Warning, " not loaded"), filter: block.Address})
		case block.Kind != model.BlockResource && block.Kind != model.BlockModule:
			data += count
		case block.State != model.Evaluated:
			gaps = append(gaps, overviewRow{label: draw.Text(draw.Plain, block.Address).Join(remark(&row{block: block})), filter: block.Address})
		case block.Kind == model.BlockResource && count > 0:
			types[block.Type] += count
			o.resources += count
		}
		o.blocks += min(count, 1)
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		o.rows = append(o.rows, overviewRow{types[name], draw.Text(draw.Function, name), name + "."})
	}
	slices.SortStableFunc(o.rows, func(a, b overviewRow) int { return cmp.Compare(b.count, a.count) })
	o.rows = append(o.rows, gaps...)
	if data > 0 {
		o.rows = append(o.rows, overviewRow{data, draw.Text(draw.Dim, "data sources, which create nothing"), "data."})
	}
	return o
}

func (o *overview) pane() draw.Pane {
	cells := func(n int) []draw.Line { return []draw.Line{o.rows[n].figure(), o.rows[n].label} }
	title := draw.Text(draw.Plain, "Creates "+draw.Count(o.resources, "resource"))
	if slices.ContainsFunc(o.rows, func(r overviewRow) bool { return r.count == 0 }) {
		title = title.Add(draw.Warning, ", and more that cannot be counted yet")
	}
	return draw.Pane{Title: title, Note: o.Position(len(o.rows)), Focused: o.focused, Rows: len(o.rows), Body: func(size draw.Size) draw.Block {
		return o.DrawTable(size, len(o.rows), o.focused, cells, draw.Figure, draw.Path)
	}}
}

func (v *View) overviewBindings() []view.Binding {
	o := &v.overview
	list := func() {
		o.focused = false
		v.filter.Set(widget.At(o.rows, o.Cursor).filter)
		v.refilter()
	}
	return widget.While(o.focused, []view.Binding{
		view.Key("list the instances of a type in the overview", list, "enter", "l", "right").Hinted("list them"),
		view.Key("go back to the tree", func() { o.focused = false }, "esc", "h", "left", "shift+tab").Hinted("back"),
	}, o.Bindings(len(o.rows), nil))
}

// text gives what writes the overview for a chat.
func (o *overview) text() func() string {
	rows, title := o.rows, o.pane().Title.String()
	return func() string {
		lines := []string{title}
		for _, r := range rows {
			lines = append(lines, fmt.Sprintf("%6s  %s", r.figure(), r.label))
		}
		return strings.Join(lines, "\n")
	}
}

func (r overviewRow) figure() draw.Line {
	if r.count == 0 {
		return draw.Text(draw.Warning, draw.SignUnknown)
	}
	return draw.Text(draw.Number, strconv.Itoa(r.count))
}

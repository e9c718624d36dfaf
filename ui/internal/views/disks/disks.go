// Package disks is the view of machines with their disks drawn under them.
package disks

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type row = present.DiskRow

// View is the Disks tab.
type View struct {
	view.Base
	answer view.Answer[*engine.Snapshot, *present.Chart]
	chart  *present.Chart
	list   widget.FilterList[row]
	source widget.Source
}

// New returns the view.
func New(shell view.Shell) *View {
	return &View{Base: view.Base{Shell: shell}, list: widget.FilterList[row]{
		Key: func(r row) string { return r.Address },
		Text: func(r row) string {
			return strings.Join([]string{r.Address, r.Machine.Address, r.Machine.Name, r.Machine.Type, r.Disk.Name, r.Disk.Type, r.Disk.Device}, " ")
		},
		Near: func(r row, address string) bool { return r.Address != "" && model.Overlap(address, r.Address) },
	}}
}

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.list.Filter.Set("")
	v.list.Go(address)
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	r := v.list.Current()
	return view.Spot{Address: r.Address, Place: r.Place}
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	r := v.list.Current()
	follow := func(address string) func() {
		return func() { v.Shell.Follow(view.Target{Address: address}) }
	}
	return slices.Concat([]view.Binding{
		view.Key("inspect the machine or the disk", follow(r.Address), "enter").Hinted("inspect"),
		view.Key("inspect the attribute that attaches the disk", follow(r.Disk.Via), "a").Hinted("attachment").When(r.Disk.Via != ""),
	}, v.list.Bindings(v.Shell))
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	snapshot := v.Scene.Snapshot
	ready := v.answer.Get(v.Shell, snapshot, func(ctx context.Context) (*present.Chart, error) {
		disks, err := snapshot.Disks(ctx)
		if err != nil {
			return nil, err
		}
		return present.Disks(disks), nil
	})
	if ready && v.answer.Err != nil {
		return draw.Stack(size, draw.Message("Disks", draw.Bad, v.answer.Err.Error()))
	}
	if v.chart != v.answer.Value && v.answer.Value != nil {
		v.chart = v.answer.Value
		v.list.Set(v.chart.Rows)
		v.list.Wanted = cmp.Or(v.list.Wanted, v.list.Current().Address)
	}
	switch {
	case v.chart == nil:
		return draw.Stack(size, draw.Message("Disks", draw.Dim, "Looking for machines…"))
	case len(v.chart.Rows) == 0:
		return draw.Stack(size, draw.Message("Disks", draw.Dim,
			"There are no machines or disks at this layer. This view knows those of Google Cloud, AWS, Azure and OpenStack."))
	}
	cells := func(r row) []draw.Line { return v.cells(r, size.Width) }
	panes := []draw.Pane{v.list.Pane("Disks", "", true, cells, draw.Path, draw.Prose, draw.Figure, draw.Prose, draw.Prose, draw.Prose)}
	panes[0].Note = v.chart.Totals
	if r := v.list.Current(); r.Address != "" {
		panes = append(panes, v.details(r, size.Width-4))
	}
	return draw.Stack(size, v.source.After(panes, v.Base, v.list.Current().Place, true)...)
}

// detailRows is fixed, so that the chart holds still as the cursor moves.
const detailRows = 3

func (v *View) details(r row, width int) draw.Pane {
	var lines draw.Block
	for _, diag := range v.Scene.Problems.Around(r.Address, r.Disk.Via) {
		lines = append(lines, draw.Summary(diag))
	}
	lines = append(lines, draw.Wrap(draw.Plain, r.Explain(), width)...)
	title := r.Address
	if r.Hidden != nil {
		title = "May hold more"
	}
	return draw.TextPane(draw.Text(draw.Plain, title), detailRows, lines)
}

// roomyFrom is the least width that has room for bars, zones and ordinary links beside the names.
const roomyFrom = 110

func (v *View) cells(r row, width int) []draw.Line {
	name, link, bar := v.Scene.Changes.Sign(r.Address).Join(draw.Space(1), r.Line), r.Link, draw.Line(nil)
	share, isOrdinary := r.Disk.SizeGB/v.chart.LargestGB, r.Disk.Link == model.LinkReference || r.Disk.Link == model.LinkInline
	switch {
	case width < roomyFrom && isOrdinary && !r.Disk.Possible:
		link = nil
	case width < roomyFrom:
	case r.Depth == 0:
		link = draw.Text(draw.Dim, r.Machine.Zone)
	case share > 0 && share <= 1:
		bar = draw.Text(draw.Accent, strings.Repeat(draw.SignSizeBar, int(math.Ceil(share*float64(width/10)))))
	}
	if diagnostics := v.Scene.Problems.Around(r.Address, r.Disk.Via); len(diagnostics) > 0 && r.Depth > 0 {
		link = link.Join(draw.Badge(diagnostics[0].Severity))
	}
	return []draw.Line{name, bar, r.Size, r.Type, r.Traits, link}
}

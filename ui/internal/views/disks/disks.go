// Package disks is the view of machines with their disks drawn under them.
package disks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Disks tab.
type View struct {
	view.Base
	answer view.Answer[*engine.Snapshot, *chart]
	chart  *chart
	list   widget.FilterList[row]
	source widget.Source
}

// New returns the view.
func New(shell view.Shell) *View {
	address := func(r row) string { return r.address }
	return &View{Base: view.Base{Shell: shell}, list: widget.FilterList[row]{Key: address, Text: row.searchText, Near: row.concerns}}
}

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.list.Filter.Set("")
	v.list.Go(address)
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	r := v.list.Current()
	return view.Spot{Address: r.address, Place: r.place}
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	r := v.list.Current()
	follow := func(address string) func() {
		return func() { v.Shell.Follow(view.Target{Address: address}) }
	}
	return slices.Concat([]view.Binding{
		view.Key("inspect the machine or the disk", follow(r.address), "enter").Hinted("inspect"),
		view.Key("inspect the attribute that attaches the disk", follow(r.via()), "a").Hinted("attachment").When(r.via() != ""),
	}, v.list.Bindings(v.Shell))
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	snapshot := v.Scene.Snapshot
	ready := v.answer.Get(v.Shell, snapshot, func(ctx context.Context) (*chart, error) {
		disks, err := snapshot.Disks(ctx)
		if err != nil {
			return nil, err
		}
		return newChart(disks), nil
	})
	if ready && v.answer.Err != nil {
		return draw.Stack(size, draw.Message("Disks", draw.Bad, v.answer.Err.Error()))
	}
	if v.chart != v.answer.Value && v.answer.Value != nil {
		v.chart = v.answer.Value
		v.list.Set(v.chart.rows)
		v.list.Wanted = cmp.Or(v.list.Wanted, v.list.Current().address)
	}
	switch {
	case v.chart == nil:
		return draw.Stack(size, draw.Message("Disks", draw.Dim, "Looking for machines…"))
	case len(v.chart.rows) == 0:
		return draw.Stack(size, draw.Message("Disks", draw.Dim,
			"There are no machines or disks at this layer. This view knows those of Google Cloud, AWS, Azure and OpenStack."))
	}
	cells := func(r row) []draw.Line { return v.cells(r, size.Width) }
	panes := []draw.Pane{v.list.Pane("Disks", "", true, cells, draw.Path, draw.Prose, draw.Figure, draw.Prose, draw.Prose, draw.Prose)}
	panes[0].Note = v.chart.totals()
	if r := v.list.Current(); r.address != "" {
		panes = append(panes, v.details(r, size.Width-4))
	}
	return draw.Stack(size, v.source.After(panes, v.Base, v.list.Current().place, true)...)
}

// detailRows is fixed, so that the chart holds still as the cursor moves.
const detailRows = 3

func (v *View) details(r row, width int) draw.Pane {
	var lines draw.Block
	for _, diag := range v.Scene.Problems.Around(r.address, r.via()) {
		lines = append(lines, draw.Summary(diag))
	}
	lines = append(lines, draw.Wrap(draw.Plain, r.explain(), width)...)
	title := r.address
	if r.hidden != nil {
		title = "May hold more"
	}
	return draw.TextPane(draw.Text(draw.Plain, title), detailRows, lines)
}

// roomyFrom is the least width that has room for bars, zones and ordinary links beside the names.
const roomyFrom = 110

func (v *View) cells(r row, width int) []draw.Line {
	roomy := func(cell draw.Line) draw.Line {
		if width < roomyFrom {
			return nil
		}
		return cell
	}
	name := v.Scene.Changes.Sign(r.address).Join(draw.Space(1))
	switch {
	case r.hidden != nil:
		return []draw.Line{draw.Space(2).Add(draw.Unknown, draw.SignUnknown+" "+draw.Count(len(r.hidden), "block")+" may hold more")}
	case r.disk == nil && r.machine == nil:
		return []draw.Line{name.Add(draw.Bold, "unattached")}
	case r.disk == nil:
		return []draw.Line{
			name.Add(draw.Bold, r.machineName()), nil, draw.Gigabytes(draw.Bold, r.total), draw.Text(draw.Function, r.machine.Type),
			nil, roomy(draw.Text(draw.Dim, r.machine.Zone)),
		}
	}
	disk := r.disk
	kind := cmp.Or(disk.Type, disk.Image[strings.LastIndex(disk.Image, "/")+1:])
	link := draw.DiskLink(disk.Link)
	if disk.Link == model.LinkReference || disk.Link == model.LinkInline {
		link = roomy(link)
	}
	if disk.Possible {
		link = link.Add(draw.Unknown, " (possible)")
	}
	if disk.ReadOnly {
		link = link.Add(draw.Dim, " read-only")
	}
	if diagnostics := v.Scene.Problems.Around(r.address, r.via()); len(diagnostics) > 0 {
		link = link.Join(draw.Badge(diagnostics[0].Severity))
	}
	return []draw.Line{
		name.Join(draw.Branch(r.last)).Add(draw.Plain, diskName(disk)), roomy(bar(disk.SizeGB, v.chart.largest, width/10)),
		draw.Gigabytes(draw.Number, disk.SizeGB), draw.Text(draw.Plain, kind), draw.Text(draw.Dim, disk.Device), link,
	}
}

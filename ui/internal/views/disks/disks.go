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
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Disks tab.
type View struct {
	shell  view.Shell
	scene  *view.Scene
	answer view.Answer[*engine.Snapshot, *chart]
	chart  *chart
	rows   []row
	list   widget.List
	filter widget.Filter
	source widget.Source
	// wanted is the row that the user last chose.
	wanted string
}

// New returns the view.
func New(shell view.Shell) *View { return &View{shell: shell} }

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) { v.scene = scene }

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.wanted = address
	v.filter.Set("")
	v.narrow()
}

func (v *View) narrow() {
	if v.chart == nil {
		return
	}
	v.rows = widget.Keep(&v.filter, v.chart.rows, row.searchText)
	at := slices.IndexFunc(v.rows, func(r row) bool { return r.address() == v.wanted })
	if at < 0 {
		at = slices.IndexFunc(v.rows, func(r row) bool { return r.concerns(v.wanted) })
	}
	if at < 0 {
		at = v.list.Cursor
	}
	v.list.Select(at, len(v.rows))
	v.wanted = cmp.Or(v.wanted, v.selected().address())
}

// refilter keeps the row that the filter found once the filter is cleared.
func (v *View) refilter() {
	v.wanted, v.list.Cursor = v.selected().address(), 0
	v.narrow()
}

func (v *View) selected() row {
	if v.list.Cursor >= len(v.rows) {
		return row{}
	}
	return v.rows[v.list.Cursor]
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	r := v.selected()
	return view.Spot{Address: r.address(), Place: r.place()}
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	r := v.selected()
	follow := func(address string) func() {
		return func() { v.shell.Follow(view.Target{Address: address}) }
	}
	via := ""
	if r.disk != nil {
		via = r.disk.Via
	}
	return slices.Concat([]view.Binding{
		view.Key("inspect the machine or the disk", follow(r.address()), "enter").Hinted("inspect"),
		view.Key("inspect the attribute that attaches the disk", follow(via), "a").Hinted("attachment").When(via != ""),
	}, v.list.Bindings(len(v.rows), func() { v.wanted = v.selected().address() }), v.filter.Bindings(v.shell, v.refilter))
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	snapshot := v.scene.Snapshot
	ready := v.answer.Get(v.shell, snapshot, func(ctx context.Context) (*chart, error) {
		disks, err := snapshot.Disks(ctx)
		if err != nil {
			return nil, err
		}
		return newChart(disks), nil
	})
	if ready && v.answer.Err != nil {
		return draw.Stack(size, draw.Message("Disks", draw.Bad, v.answer.Err.Error()))
	}
	if v.chart != v.answer.Value {
		v.chart = v.answer.Value
		v.narrow()
	}
	switch {
	case v.chart == nil:
		return draw.Stack(size, draw.Message("Disks", draw.Dim, "Looking for machines…"))
	case len(v.chart.rows) == 0:
		return draw.Stack(size, draw.Message("Disks", draw.Dim,
			"There are no machines or disks at this layer. This view knows those of Google Cloud, AWS, Azure and OpenStack."))
	}
	panes := []draw.Pane{{
		Title: v.filter.Title("Disks"), Note: v.chart.totals(), Focused: true, Rows: len(v.rows), Body: v.drawRows,
	}}
	if r := v.selected(); r.address() != "" {
		panes = append(panes, v.details(r, size.Width-4))
	}
	if place := v.selected().place(); !place.IsZero() {
		source := v.source.Pane(v.shell, snapshot, place)
		source.Optional = true
		panes = append(panes, source)
	}
	return draw.Stack(size, panes...)
}

func (v *View) drawRows(size draw.Size) draw.Block {
	if len(v.rows) == 0 {
		return v.filter.Empty("", size)
	}
	cells := func(n int) []draw.Line { return v.cells(v.rows[n], max(size.Width/8, 4)) }
	return v.list.DrawTable(size, len(v.rows), true, cells, draw.Path, draw.Prose, draw.Figure, draw.Prose, draw.Prose, draw.Prose)
}

// detailRows is fixed, so that the chart holds still as the cursor moves.
const detailRows = 3

func (v *View) details(r row, width int) draw.Pane {
	var lines draw.Block
	for _, problem := range v.problems(r) {
		lines = append(lines, inspect.ProblemLink(problem).Left)
	}
	lines = append(lines, draw.Wrap(draw.Plain, r.explain(), width)...)
	return draw.Pane{Title: draw.Text(draw.Plain, r.address()), Rows: detailRows, Body: func(draw.Size) draw.Block { return draw.Indent(lines) }}
}

func (v *View) problems(r row) []*model.Diagnostic {
	problems := v.scene.Problems.Around(r.address())
	if r.disk != nil {
		for _, problem := range v.scene.Problems.Around(r.disk.Via) {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (v *View) cells(r row, barWidth int) []draw.Line {
	name := draw.ChangeSign(v.scene.Changes.Kind(r.address())).Join(draw.Space(1))
	switch {
	case r.hidden != "":
		return []draw.Line{name.Add(draw.Unknown, "? "+r.hidden), nil, nil, nil, nil, draw.Text(draw.Dim, "may hold more")}
	case r.disk == nil && r.machine == nil:
		return []draw.Line{name.Add(draw.Bold, "unattached")}
	case r.disk == nil:
		return []draw.Line{
			name.Add(draw.Bold, r.machineName()), nil, gigabytes(draw.Bold, r.total), draw.Text(draw.Function, r.machine.Type),
			nil, draw.Text(draw.Dim, r.machine.Zone),
		}
	}
	disk, branch := r.disk, "├─ "
	if r.last {
		branch = "└─ "
	}
	link := linkLabel(disk)
	if problems := v.problems(r); len(problems) > 0 {
		link = link.Join(draw.Badge(problems[0].Severity))
	}
	return []draw.Line{
		name.Add(draw.Border, branch).Add(draw.Plain, diskName(disk)), bar(disk.SizeGB, v.chart.largest, barWidth),
		gigabytes(draw.Number, disk.SizeGB), draw.Text(draw.Plain, cmp.Or(disk.Type, disk.Image[strings.LastIndex(disk.Image, "/")+1:])),
		draw.Text(draw.Dim, disk.Device), link,
	}
}

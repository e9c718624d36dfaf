// Package matrix is the view of what differs between a module's environments.
package matrix

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Matrix tab.
type View struct {
	view.Base
	answer view.Answer[*view.Environments, *table]
	table  *table
	list   widget.FilterList[*row]
	top    int // the first row on screen

	values   valueList
	inValues bool
}

// New returns the view.
func New(shell view.Shell) *View {
	return &View{Base: view.Base{Shell: shell}, list: widget.FilterList[*row]{
		Key:  func(r *row) string { return r.Address },
		Text: func(r *row) string { return r.text },
		Near: func(r *row, address string) bool { return model.Overlap(r.Address, address) },
	}}
}

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.inValues = false
	v.list.Filter.Set("")
	v.list.Go(address)
}

// Here implements [view.View]. In the list it describes the value in the scene's environment.
func (v *View) Here() view.Spot {
	r := v.list.Current()
	if r == nil {
		return view.Spot{}
	}
	source := v.values.current()
	if !v.inValues {
		source = v.values.of(v.Scene.Environment)
	}
	if !r.HasOrigins() {
		return view.Spot{Address: cmp.Or(r.Parent, r.Address)}
	}
	return view.Spot{Address: r.Address, Value: source.value, Place: source.place}
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	switchPane := func() { v.inValues = !v.inValues && len(v.list.Rows) > 0 }
	return slices.Concat(
		widget.While(!v.inValues,
			[]view.Binding{view.Key("go to the row's values", switchPane, "enter", "tab", "l", "right").Hinted("values")},
			v.list.Bindings(v.Shell)),
		widget.While(v.inValues, []view.Binding{
			view.Key("go to the value, in an environment that has it", v.follow, "enter", "l", "right").Hinted("go there"),
			view.Key("show the line that sets it", v.showLine, "o").Hinted("its line"),
			view.Key("go back to the rows", switchPane, "esc", "tab", "h", "left").Hinted("back"),
		}, v.values.Bindings(len(v.values.sources), nil)))
}

// environment is where the selected value is to be seen: the scene's if it has that value.
func (v *View) environment() string {
	names := v.values.current().environments
	return widget.At(names, max(slices.Index(names, v.Scene.Environment), 0))
}

func (v *View) follow() {
	target := view.Target{Environment: v.environment(), Address: v.Here().Address}
	if r := v.list.Current(); r != nil && r.Kind == model.MatrixDisk {
		target.View = view.Disks
	}
	v.Shell.Follow(target)
}

func (v *View) showLine() {
	if place := v.Here().Place; place.IsZero() {
		v.Shell.Say("No line sets this.")
	} else {
		v.Shell.Follow(view.Target{Environment: v.environment(), Place: place})
	}
}

const noEnvironments = "This view shows what differs between environments, and there are not two here. " +
	"tfpeel finds them from tfvars files, such as env/dev.tfvars and env/prod.tfvars, or reads them from tfpeel.hcl. " +
	"With -var-file or -var it shows only what you typed, unless you add --env."

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	environments := v.Scene.Environments.All()
	if len(environments) < 2 {
		return draw.Stack(size, draw.Message("Matrix", draw.Dim, noEnvironments))
	}
	ready := v.answer.Get(v.Shell, v.Scene.Environments, func(ctx context.Context) (*table, error) { return newTable(ctx, environments) })
	if ready && v.answer.Err != nil {
		return draw.Stack(size, draw.Message("Matrix", draw.Bad, v.answer.Err.Error()))
	}
	if v.table != v.answer.Value && v.answer.Value != nil {
		v.table = v.answer.Value
		v.list.Set(v.table.rows)
	}
	if v.table == nil {
		return draw.Stack(size, draw.Message("Matrix", draw.Dim, "Evaluating "+draw.Count(len(environments), "environment")+"…"))
	}
	var panes []draw.Pane
	if failures := v.table.failures; len(failures) > 0 {
		panes = append(panes, draw.TextPane(draw.Text(draw.Bad, "Left out"), min(len(failures), 2), failures))
	}
	rows := draw.Pane{
		Title: v.list.Filter.Title("What differs in " + draw.Count(len(v.table.names), "environment")),
		Note:  v.list.Position(len(v.list.Rows)), Focused: !v.inValues, Body: v.drawRows,
	}
	r := v.list.Current()
	if r == nil {
		v.inValues, rows.Rows = false, size.Height
		return draw.Stack(size, append(panes, rows)...)
	}
	// The heights do not depend on the row while the cursor is among the rows, so that they hold still.
	values := v.values.pane(v.Shell, v.table, r, v.Scene.Environment, v.inValues, size.Width)
	steady := min(len(v.table.names)+1, size.Height/3)
	if v.inValues {
		steady = max(steady, min(values.Rows, size.Height/2))
	}
	values.Rows = steady
	values.Priority, rows.Priority = true, true
	rows.Rows = size.Height - values.Rows - 3
	for _, pane := range panes {
		rows.Rows -= pane.Rows + 1
	}
	return draw.Stack(size, append(panes, rows, values)...)
}

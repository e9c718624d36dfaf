// Package layers is the view of the stack: which layer sets which variable,
// what each one changes downstream, and what would happen without it.
package layers

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

type focus int

const (
	onStack focus = iota
	onVariables
	onChanges
	paneCount
)

// View is the Layers tab.
type View struct {
	view.Base
	files fs.FS
	focus focus

	// stack's cursor is the scene's layer, except after a what-if. The scene
	// then shows every layer, and the cursor stays on the one that was changed.
	stack     widget.List
	layers    []model.Layer
	variables matrix
	changes   changeList
	source    widget.Source
}

// New returns the view. It offers the tfvars files in files, which may be nil.
func New(shell view.Shell, files fs.FS) *View {
	v := &View{Base: view.Base{Shell: shell}, files: files}
	v.variables.Key, v.variables.Near = variable.address, variable.contains
	v.variables.Text = func(v variable) string { return v.name }
	v.changes.Key = func(change *model.Change) string { return change.Address }
	return v
}

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) {
	if v.Scene == nil || scene.Environment != v.Scene.Environment || scene.Project == v.Scene.Project && scene.Snapshot != v.Scene.Snapshot {
		v.stack.Cursor = scene.Snapshot.Layer
	}
	if v.Scene == nil || scene.Snapshot != v.Scene.Snapshot {
		v.layers = scene.Project.Layers()
		v.variables.show(scene)
	}
	v.Scene = scene
	v.stack.Select(v.stack.Cursor, len(v.layers))
	v.changes.show(scene.Changes.All)
}

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.focus = onStack
	v.variables.Filter.Set("")
	v.variables.Go(address)
	if v.variables.Current().contains(address) {
		v.focus = onVariables
	}
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	var selection view.Spot
	switch variable, change := v.variables.Current(), v.changes.Current(); {
	case v.focus == onChanges && change != nil:
		selection = view.Spot{Address: change.Address, Value: change.After}
	case v.focus == onVariables && variable.name != "":
		selection.Address, selection.Value = variable.address(), variable.value
		selection.Input = inspect.Assignment(selection.Address, selection.Value)
	}
	focus := v.focus
	selection.Place, selection.Return = v.place(), func() { v.focus = focus }
	return selection
}

// place is the selected variable's line in the selected layer, or else the
// line that wins, or else the layer's first.
func (v *View) place() model.Place {
	if v.focus == onVariables {
		return v.variables.Current().placeIn(v.stack.Cursor)
	}
	return v.variables.layers[v.stack.Cursor].first
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	setLayer := func() { v.Shell.SetLayer(v.stack.Cursor) }
	moveFocus := func(by focus) func() { return func() { v.focus = (v.focus + by) % paneCount } }
	return slices.Concat(
		widget.While(v.focus == onStack, []view.Binding{
			view.Key("turn the layer off or on", v.toggle, "space").Hinted("off/on"),
			view.Key("move the layer later", func() { v.move(1) }, "J").HintedAs("J K", "reorder"),
			view.Key("move the layer earlier", func() { v.move(-1) }, "K"),
			view.Key("go to the variables", moveFocus(1), "enter"),
		}, v.stack.Bindings(len(v.layers), setLayer)),
		widget.While(v.focus != onStack, []view.Binding{view.Key("inspect a variable or a change", v.follow, "enter").Hinted("inspect")}),
		[]view.Binding{
			view.Key("add a tfvars file as a layer", v.add, "a").Hinted("add"),
			view.Key("go to the next pane", moveFocus(1), "tab").Hinted("pane"),
			view.Key("go to the pane before", moveFocus(paneCount-1), "shift+tab"),
		},
		widget.While(v.focus == onVariables, v.variables.Bindings(v.Shell)),
		widget.While(v.focus == onChanges, v.changes.Bindings(v.Shell)),
		[]view.Binding{view.Key("go back to the layers", func() { v.focus = onStack }, "esc").When(v.focus != onStack)},
	)
}

func (v *View) follow() {
	selection := v.Here()
	if v.focus == onVariables && v.variables.Current().undeclared {
		selection.Address = ""
	}
	v.Shell.Follow(view.Target{Address: selection.Address, Place: selection.Place})
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	layer := v.layers[v.stack.Cursor]
	stack := draw.Pane{
		Title: draw.Text(draw.Plain, "Layers"), Note: draw.Text(draw.Dim, "later ones win"),
		Focused: v.focus == onStack, Rows: len(v.layers), Body: v.drawStack,
	}
	title := draw.Text(draw.Plain, strings.TrimSuffix("Changes: "+v.Scene.Cause, ": "))
	details := []draw.Pane{
		v.variables.pane(v.Scene, v.layers, layer.Index, v.focus == onVariables),
		v.changes.pane(title, v.Scene, v.focus == onChanges),
	}
	return draw.ListBeside(size, stack, v.source.After(details, v.Base, v.place(), v.focus != onVariables)...)
}

func (v *View) drawStack(size draw.Size) draw.Block {
	return v.stack.DrawTable(size, len(v.layers), v.focus == onStack, func(n int) []draw.Line {
		layer := v.layers[n]
		name := draw.Text(draw.Layer(n), layer.Name)
		remark := draw.Text(draw.Dim, "sets "+strconv.Itoa(v.variables.layers[n].settings))
		if layer.Off {
			name, remark = draw.Text(draw.Dim|draw.Strike, layer.Name), draw.Text(draw.Warning, "off")
		}
		return []draw.Line{draw.Text(draw.Layer(n)|draw.Bold, draw.LayerTag(n)), name, remark}
	}, draw.Prose, draw.Path, draw.Prose)
}

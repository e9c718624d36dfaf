package layers

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// matrix is the pane with variables down and layers across.
type matrix struct {
	widget.FilterList[variable]
	layers []layerSummary
}

type layerSummary struct {
	settings int
	first    model.Place
}

type variable struct {
	name     string
	value    model.Value
	declared model.Place
	settings []model.Setting
	// winner is the layer whose value holds at the scene's layer.
	winner              int
	missing, undeclared bool
}

func (v variable) address() string { return "var." + v.name }

func (v variable) contains(address string) bool { return model.Within(address, v.address()) }

func (v variable) touched() bool {
	return v.missing || slices.ContainsFunc(v.settings, func(s model.Setting) bool { return s.Layer > 0 })
}

func (v variable) placeIn(layer int) model.Place {
	for _, wanted := range []int{layer, v.winner} {
		for _, setting := range v.settings {
			if setting.Layer == wanted && !setting.Place.IsZero() {
				return setting.Place
			}
		}
	}
	if v.undeclared {
		return v.settings[0].Place
	}
	return v.declared
}

func (m *matrix) show(scene *view.Scene) {
	layers := scene.Project.Layers()
	var all []variable
	m.layers = make([]layerSummary, len(layers))
	index := map[string]int{}
	for _, block := range scene.Snapshot.Root.Blocks {
		if block.Kind == model.BlockVariable {
			index[block.Name] = len(all)
			v := variable{name: block.Name, value: block.Value, declared: block.Place, missing: block.Missing, winner: model.NoLayer}
			all = append(all, v)
		}
	}
	for _, setting := range scene.Project.Settings() {
		if _, known := index[setting.Variable]; !known {
			index[setting.Variable] = len(all)
			all = append(all, variable{name: setting.Variable, undeclared: true, winner: model.NoLayer})
		}
		v, summary := &all[index[setting.Variable]], &m.layers[setting.Layer]
		v.settings = append(v.settings, setting)
		if !v.undeclared && setting.Layer <= scene.Snapshot.Layer && !layers[setting.Layer].Off {
			v.winner = setting.Layer
		}
		summary.settings, summary.first = summary.settings+1, cmp.Or(summary.first, setting.Place)
	}
	// What no layer touches goes last, as a module may have hundreds of those.
	m.Set(present.MovedFirst(all, variable.touched))
}

// cellWidth is the room for one layer's sign.
const cellWidth = 4

const legend = draw.SignWins + " wins " + draw.SignReplaced + " replaced " + draw.SignNotApplied + " not applied"

func (m *matrix) pane(scene *view.Scene, layers []model.Layer, current int, focused bool) draw.Pane {
	touched := 0
	for touched < len(m.Rows) && m.Rows[touched].touched() {
		touched++
	}
	body := func(size draw.Size) draw.Block {
		if len(m.Rows) == 0 {
			return m.Filter.Empty("This module has no variables.", size)
		}
		// The columns scroll with the selected layer, and leave room for names and values.
		count := min(len(layers), max(size.Width/3/cellWidth, 1))
		first := max(min(current-count/2, len(layers)-count), 0)
		shown := layers[first : first+count]
		size.Height--
		from, to := m.Window(len(m.Rows), size.Height)
		table := [][]draw.Line{{nil, heading(shown, current), draw.Text(draw.Dim, "value at "+draw.LayerTag(scene.Snapshot.Layer))}}
		for _, v := range m.Rows[from:to] {
			table = append(table, v.cells(scene, shown))
		}
		lines := draw.Table(table, size.Width-widget.Gutter-1, draw.Path, draw.Prose, draw.Prose)
		rows := m.Draw(size, len(m.Rows), focused, func(n int) draw.Line { return lines[1+n-from] })
		return append(draw.Block{draw.Space(widget.Gutter).Join(lines[0])}, rows...)
	}
	pane := draw.Pane{
		Title: m.Filter.Title("Variables"), Note: draw.Text(draw.Dim, legend),
		Focused: focused, Rows: 1 + len(m.Rows), Body: body,
	}
	if !focused {
		pane.Rows = 1 + max(touched, min(len(m.Rows), 6))
	}
	return pane
}

func heading(layers []model.Layer, current int) draw.Line {
	var line draw.Line
	for _, layer := range layers {
		style := draw.Layer(layer.Index)
		if layer.Index == current {
			style |= draw.Bold | draw.Underline
		}
		line = line.Join(draw.Text(style, draw.LayerTag(layer.Index)).Fit(cellWidth))
	}
	return line.Slice(0, line.Width()-1)
}

func (v variable) cells(scene *view.Scene, layers []model.Layer) []draw.Line {
	var signs draw.Line
	for _, layer := range layers {
		sign := draw.Text(draw.Border, draw.SignSeparator)
		switch {
		case !slices.ContainsFunc(v.settings, func(s model.Setting) bool { return s.Layer == layer.Index }):
		case v.undeclared:
			sign = draw.Text(draw.Warning, draw.SignIgnored)
		case layer.Index == v.winner:
			sign = draw.Text(draw.Layer(layer.Index), draw.SignWins)
		case layer.Off || layer.Index > scene.Snapshot.Layer:
			sign = draw.Text(draw.Dim, draw.SignNotApplied)
		default:
			sign = draw.Text(draw.Layer(layer.Index), draw.SignReplaced)
		}
		signs = signs.Join(sign.Fit(cellWidth))
	}
	value := draw.Value(v.value)
	switch {
	case v.undeclared:
		value = draw.Text(draw.Warning, "ignored: no such variable")
	case v.missing:
		value = draw.Text(draw.Warning, "not set")
	}
	name := draw.ChangeSign(scene.Changes.Kind(v.address())).Add(draw.Plain, " "+v.name).
		Join(draw.Badge(scene.Problems.Worst(v.address())))
	return []draw.Line{name, signs.Slice(0, signs.Width()-1), value}
}

package app

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// maxLayerName is the most that one name may take of a crowded strip.
const maxLayerName = 28

// drawStrips gives the environments, if there are several, and the layers. The count of changes goes beside the first.
func (h header) drawStrips() draw.Block {
	scene, layers, width := h.nav.scene, h.session.Project.Layers(), h.width-2
	var tally draw.Line
	room := width
	if !scene.Unmarked {
		counts := view.Changes{}.Tally()
		switch {
		case scene.Changes.Known:
			counts = scene.Changes.Tally()
		case scene.Changes.Err != nil:
			counts = draw.Text(draw.Bad, "failed")
		default:
			counts = draw.Text(draw.Dim, draw.SignCut).Fit(counts.Width()) // so that the strip does not move when they come
		}
		tally = draw.Text(draw.Dim, scene.Cause).CutMiddle(max(width*2/3-counts.Width(), 10)).Add(draw.Dim, ": ").Join(counts)
		room -= 2 + tally.Width()
	}
	beside := func(line draw.Line) draw.Line { return draw.Space(1).Join(line.Fit(width-tally.Width()), tally) }
	if len(scene.Environments.All()) > 1 {
		return draw.Block{beside(environmentStrip(scene, room)), draw.Space(1).Join(strip(layers, h.session.Layer, width))}
	}
	line := strip(layers, h.session.Layer, room)
	if len(layers) == 1 && h.access.FS != nil && scene.Unmarked {
		line = line.Add(draw.Dim, "  no tfvars: press 2 and then a to add one")
	}
	return draw.Block{beside(line)}
}

// environmentStrip draws the environments around the scene's, as many as fit.
func environmentStrip(scene *view.Scene, width int) draw.Line {
	all := scene.Environments.All()
	current := slices.IndexFunc(all, func(e view.Environment) bool { return e.Name == scene.Environment })
	return around(current, len(all), width, func(from, to int) (line draw.Line) {
		for n := from; n < to; n++ {
			if n == current {
				line = line.Add(draw.Accent|draw.Bold|draw.Selected, "["+all[n].Name+"]")
			} else {
				line = line.Add(draw.Dim, " "+all[n].Name+" ")
			}
		}
		return line
	})
}

// strip draws the layers around the current one, as many as fit. Before it
// leaves any out, it tries shorter names.
func strip(layers []model.Layer, current, width int) draw.Line {
	var runs [][]model.Layer
	at := 0
	for n, layer := range layers {
		if n > 0 && isVarFlag(layer) && isVarFlag(layers[n-1]) {
			runs[len(runs)-1] = append(runs[len(runs)-1], layer)
		} else {
			runs = append(runs, []model.Layer{layer})
		}
		if n == current {
			at = len(runs) - 1
		}
	}
	if line := stripRange(runs, current, func(name string) string { return name }); line.Width() <= width {
		return line
	}
	short := func(name string) string {
		name = path.Base(name)
		name = cmp.Or(strings.TrimSuffix(name, ".tfvars"), name)
		return draw.Text(draw.Plain, name).CutMiddle(maxLayerName).String()
	}
	return around(at, len(runs), width, func(from, to int) draw.Line { return stripRange(runs[from:to], current, short) })
}

func isVarFlag(layer model.Layer) bool { return layer.Kind == model.LayerFlag && !layer.Off }

// around draws as many of count items as fit around the current one, and counts those left out at each end.
func around(current, count, width int, items func(from, to int) draw.Line) draw.Line {
	part := func(from, to int) draw.Line {
		line := items(from, to)
		if from > 0 {
			line = draw.Text(draw.Dim, draw.SignPrevious+strconv.Itoa(from)+" ").Join(line)
		}
		if to < count {
			line = line.Add(draw.Dim, " "+strconv.Itoa(count-to)+draw.SignNext)
		}
		return line
	}
	from, to := current, current+1
	for grew := true; grew; {
		grew = false
		if to < count && part(from, to+1).Width() <= width {
			to, grew = to+1, true
		}
		if from > 0 && part(from-1, to).Width() <= width {
			from, grew = from-1, true
		}
	}
	return part(from, to)
}

// stripRange draws each run of layers as one, except that it names the current layer while that is partway through.
func stripRange(runs [][]model.Layer, current int, name func(string) string) (line draw.Line) {
	for n, run := range runs {
		first, last := run[0].Index, run[len(run)-1].Index
		style, joint := draw.Layer(min(last, current)), draw.SignApplied
		if first > current {
			style, joint = draw.Dim, draw.SignPending
		}
		if n > 0 {
			line = line.Add(draw.Border, " "+joint+joint+" ")
		}
		text := draw.LayerTag(first) + " " + name(run[0].Name)
		switch {
		case first <= current && current < last:
			text = fmt.Sprintf("%s %s, %d of %d", draw.LayerTag(current), name(run[current-first].Name), current-first+1, len(run))
		case first < last:
			text = fmt.Sprintf("%s-%d -var ×%d", draw.LayerTag(first), last, len(run))
		}
		label := draw.Text(style, text)
		if run[0].Off {
			label = label.With(draw.Strike).Add(draw.Warning, " off")
		}
		if first <= current && current <= last {
			label = draw.Text(style, "[").Join(label).Add(style, "]").With(draw.Bold | draw.Selected)
		}
		line = line.Join(label)
	}
	return line
}

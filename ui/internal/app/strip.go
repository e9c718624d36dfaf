package app

import (
	"cmp"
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
	scene, tally := h.nav.scene, draw.Line(nil)
	if scene.Changes.Known && (scene.Snapshot.Layer > 0 || scene.Cause != "") {
		tally = scene.Changes.Tally()
	}
	labelled := draw.Text(draw.Dim, cmp.Or(scene.Cause, "this layer")+": ").Join(tally)
	layers := h.session.Project.Layers()
	if len(scene.Environments.All()) > 1 {
		if len(tally) == 0 {
			labelled = nil
		}
		room := h.width - 2
		if !scene.Unmarked {
			// The count gets its room before it is known, so that the strip does not move when it appears.
			room -= 1 + max(labelled.Width(), min(h.width/2, 44))
		}
		return draw.Block{
			draw.Spread(draw.Space(1).Join(environmentStrip(scene, room)), labelled, h.width-1),
			draw.Space(1).Join(strip(layers, h.session.Layer, h.width-2)),
		}
	}
	// The tally always gets this much width, for the same reason.
	const tallyWidth = 12
	line := strip(layers, h.session.Layer, h.width-2-max(tallyWidth, tally.Width()+1))
	if h.session.LastLayer() == 0 && h.access.FS != nil {
		line = line.Add(draw.Dim, "  no tfvars: press 2 and then a to add one")
	}
	if len(tally) > 0 && line.Width()+labelled.Width()+4 <= h.width {
		tally = labelled
	}
	return draw.Block{draw.Space(1).Join(line).Fit(h.width - 1 - tally.Width()).Join(tally)}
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
	whole := func(name string) string { return name }
	if line := stripRange(layers, current, 0, len(layers), whole); line.Width() <= width {
		return line
	}
	short := func(name string) string {
		name = path.Base(name)
		name = cmp.Or(strings.TrimSuffix(name, ".tfvars"), name)
		return draw.Text(draw.Plain, name).CutMiddle(maxLayerName).String()
	}
	return around(current, len(layers), width, func(from, to int) draw.Line { return stripRange(layers, current, from, to, short) })
}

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

func stripRange(layers []model.Layer, current, from, to int, name func(string) string) draw.Line {
	var line draw.Line
	for n := from; n < to; n++ {
		style, joint := draw.Layer(n), draw.SignApplied
		if n > current {
			style, joint = draw.Dim, draw.SignPending
		}
		if n > from {
			line = line.Add(draw.Border, " "+joint+joint+" ")
		}
		label := draw.Text(style, draw.LayerTag(n)+" "+name(layers[n].Name))
		if layers[n].Off {
			label = label.With(draw.Strike).Add(draw.Warning, " off")
		}
		if n == current {
			label = draw.Text(style, "[").Join(label).Add(style, "]").With(draw.Bold | draw.Selected)
		}
		line = line.Join(label)
	}
	return line
}

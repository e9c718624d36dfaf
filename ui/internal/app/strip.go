package app

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// maxLayerName is the most that one name may take of a crowded strip.
const maxLayerName = 28

func (h header) drawStrip() draw.Line {
	scene, tally := h.nav.scene, draw.Line(nil)
	if scene.Changes.Known && (scene.Snapshot.Layer > 0 || scene.Cause != "") {
		tally = scene.Changes.Tally()
	}
	// The tally always gets this much width, so that the strip does not move when it appears.
	const tallyWidth = 12
	line := strip(h.session.Project.Layers(), h.session.Layer, h.width-2-max(tallyWidth, tally.Width()+1))
	if h.session.LastLayer() == 0 && h.access.FS != nil {
		line = line.Add(draw.Dim, "  no tfvars: press 2 and then a to add one")
	}
	labelled := draw.Text(draw.Dim, cmp.Or(scene.Cause, "this layer")+": ").Join(tally)
	if len(tally) > 0 && line.Width()+labelled.Width()+4 <= h.width {
		tally = labelled
	}
	return draw.Space(1).Join(line).Fit(h.width - 1 - tally.Width()).Join(tally)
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
	from, to := current, current+1
	for grew := true; grew; {
		grew = false
		if to < len(layers) && stripRange(layers, current, from, to+1, short).Width() <= width {
			to, grew = to+1, true
		}
		if from > 0 && stripRange(layers, current, from-1, to, short).Width() <= width {
			from, grew = from-1, true
		}
	}
	return stripRange(layers, current, from, to, short)
}

func stripRange(layers []model.Layer, current, from, to int, name func(string) string) draw.Line {
	var line draw.Line
	if from > 0 {
		line = draw.Text(draw.Dim, draw.SignPrevious+strconv.Itoa(from)+" ")
	}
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
	if to < len(layers) {
		line = line.Add(draw.Dim, " "+strconv.Itoa(len(layers)-to)+draw.SignNext)
	}
	return line
}

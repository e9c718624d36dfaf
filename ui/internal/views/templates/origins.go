package templates

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// traceLine asks for the origins of the cursor's line, and reports whether they have arrived.
func (v *View) traceLine() bool {
	key, snapshot := lineKey{v.shown, v.lines.Cursor}, v.Scene.Snapshot
	if key.line >= len(key.of.Lines) {
		v.origins.Rows, v.inOrigins = nil, false
		return true
	}
	if !v.why.Get(v.Shell, key, func(ctx context.Context) ([]widget.Link, error) {
		all, err := key.of.Why(ctx, key.line)
		return originLinks(snapshot, all), err
	}) {
		return false
	}
	v.origins.Rows = v.why.Value
	if v.why.Err != nil {
		v.origins.Rows = []widget.Link{{Left: draw.Text(draw.Bad, v.why.Err.Error())}}
	}
	v.inOrigins = v.inOrigins && len(v.origins.Rows) > 0
	if !v.inOrigins {
		v.origins.List = widget.List{}
	}
	return true
}

// shownOrigins bounds the rows of one interpolation.
const shownOrigins = 20

// originLinks gives each interpolation a row that leads to the instance that it
// reads, and a row for each place where a part of it is written.
func originLinks(snapshot *engine.Snapshot, all []model.Provenance) (rows []widget.Link) {
	continued := "  " + draw.TreeLast
	for _, p := range all {
		label := draw.Text(draw.Keyword, "${").Add(draw.Plain, p.Address).Add(draw.Keyword, "}").Cut(longestLabel).
			Add(draw.Dim, " = ").Join(draw.Value(p.Value))
		add := func(text draw.Line, target view.Target) {
			rows = append(rows, widget.Link{Left: label, Right: text, Target: target})
			label = draw.Text(draw.Border, continued)
		}
		instance := instanceOn(snapshot, p.Steps)
		if instance != "" && !slices.ContainsFunc(p.Origins, func(o model.Origin) bool { return o.Name == instance }) {
			add(draw.Text(draw.Accent, instance), view.Target{Address: instance})
		}
		for n, origin := range p.Origins[:min(len(p.Origins), shownOrigins)] {
			if len(p.Origins) > 1 && (n > 0 || instance != "") {
				label = label.Join(draw.Space(1), draw.Value(origin.Value))
			} else if label.String() == continued {
				label = label.Add(draw.Dim, " written at")
			}
			if _, _, _, err := snapshot.Locate(origin.Name); err == nil {
				add(present.Long.Origin(origin), view.Target{Address: origin.Name})
			} else {
				add(present.Short.Origin(origin), view.Target{Place: origin.Place})
			}
		}
		if len(p.Origins) == 0 && instance == "" {
			add(nil, view.Target{})
		}
	}
	return rows
}

const longestLabel = 40

// instanceOn gives the first attribute of an instance that a value passed through.
func instanceOn(snapshot *engine.Snapshot, steps []model.Step) string {
	for _, step := range steps {
		if _, instance, _, err := snapshot.Locate(step.Address); err == nil && instance != "" && step.Depth == 0 {
			return step.Address
		}
	}
	return ""
}

package inspect

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// cells gives a row's name, value and origin.
func (l *leafList) cells(scene *view.Scene, r row, width int) []draw.Line {
	if r.open {
		r.change = "" // The rows below tell it more exactly.
	}
	label := draw.ChangeSign(r.change).Join(draw.Space(1 + min(2*r.depth, width/4)))
	if r.folds {
		label = label.Join(draw.FoldSign(true, r.open))
	}
	switch gone := draw.Dim | draw.Strike; {
	case r.unlisted > 0:
		return []draw.Line{label.Add(draw.Dim, draw.SignCut+" "+strconv.Itoa(r.unlisted)+" more"), nil, nil}
	case r.change == model.Removed:
		return []draw.Line{label.Add(gone, r.label()), draw.Text(gone, r.value.Brief(200)), nil}
	}
	label = label.Add(draw.Plain, r.label())
	if l.subject.Address != "" && r.path != "" {
		label = label.Join(draw.Badge(scene.Problems.On(l.subject.Address, r.path)))
	}
	switch traced := l.tracedAt(r); {
	case r.open:
	case l.subject.forces(r.path):
		label = label.Add(draw.Bad, " forces replacement")
	case traced != nil && editWarning(&traced.Provenance) != "":
		label = label.Add(draw.Dim, " "+draw.SignReplace)
	}
	switch {
	case r.open:
		return []draw.Line{label, nil, nil}
	case r.folds:
		return []draw.Line{label, summary(r.value), nil}
	}
	value, origin := draw.Value(r.value), draw.Line(nil)
	if traced := l.tracedAt(r); traced != nil {
		origin = present.Short.Origins(withoutVarFileFolders(traced.Origins))
		if r.value.Kind() == model.KindUnknown {
			value, origin = unknownCells(&traced.Provenance, l.subject.Address)
		}
	}
	if r.change == model.Changed {
		if r.value.Kind() == model.KindNull {
			// Left dim, it would run into the words that follow.
			value = draw.Text(draw.Warning, value.String())
		}
		value = value.Add(draw.Dim, " was "+r.before.Brief(200))
	}
	return []draw.Line{label, value, origin}
}

// editWarning explains the sign beside an argument that cannot always be changed in place.
func editWarning(p *model.Provenance) string {
	if p == nil || p.EditReplaces == nil {
		return ""
	}
	switch always, sometimes := p.EditReplaces(); {
	case always:
		return draw.SignReplace + " forces new"
	case sometimes:
		return draw.SignReplace + " may force new"
	}
	return ""
}

// withoutVarFileFolders leaves room for values. The layer's tag tells the files apart, and the trace has the folder.
func withoutVarFileFolders(origins []model.Origin) []model.Origin {
	origins = slices.Clone(origins)
	for n, origin := range origins {
		if name := path.Base(origin.Place.File); origin.Layer > 0 && strings.Contains(name, ".tfvars") {
			origins[n].Place.File = name
		}
	}
	return origins
}

// mostSearched is the most attributes among which summary looks for a name.
const mostSearched = 100

// summary stands for a folded collection: its size, and its name if it has one.
func summary(value model.Value) draw.Line {
	if value.Kind() == model.KindList {
		return draw.Text(draw.Dim, draw.Count(value.Len(), "item"))
	}
	size := draw.Text(draw.Dim, draw.Count(value.Len(), "key"))
	if value.Len() <= mostSearched {
		for child := range value.Children() {
			if child.Key == "name" && child.Value.Kind() == model.KindString {
				return draw.Value(child.Value).Join(draw.Space(1), size)
			}
		}
	}
	return size
}

// unknownCells shows an unknown as its known text with holes, or as what it refers to. Only one that the
// user can supply is coloured for attention. Beside is an address whose module need not be named again.
func unknownCells(p *model.Provenance, beside string) (value, origin draw.Line) {
	holes := slices.DeleteFunc(slices.Clone(p.Origins), func(o model.Origin) bool { return o.Kind != model.FromUnknown })
	if len(holes) == 0 {
		return draw.Value(p.Value), present.Short.Origins(p.Origins)
	}
	if slices.ContainsFunc(holes, func(o model.Origin) bool { return o.Note == model.LeftByErrorNote }) {
		return draw.Value(p.Value), draw.Text(draw.Bad, "left by an error")
	}
	style, origin, lead := draw.Function, present.Short.Origin(holes[0]), holes[0]
	if at := slices.IndexFunc(holes, func(o model.Origin) bool { return !o.AfterApply }); at >= 0 {
		style, origin, lead = draw.Unknown, draw.Text(draw.Warning, "needs a value"), holes[at]
	}
	if !lead.In.IsZero() {
		origin = present.Short.Origin(lead)
	}
	module := draw.ModulePrefix(beside)
	if p.Partial == "" {
		value = draw.Text(style, draw.SignTo+" "+strings.TrimPrefix(lead.Name, module))
		if len(holes) > 1 {
			value = value.Add(draw.Dim, " +"+strconv.Itoa(len(holes)-1))
		}
		return value, origin
	}
	for rest := p.Partial; rest != "" && value.Width() < 400; {
		known, after, isHole := strings.Cut(rest, "‹")
		var hole string
		hole, rest, _ = strings.Cut(after, "›")
		if value = value.Add(draw.String, known); isHole {
			value = value.Add(style, "‹"+strings.TrimPrefix(hole, module)+"›")
		}
	}
	return value, origin
}

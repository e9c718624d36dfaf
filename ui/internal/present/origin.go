package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// suppliers has the words for a value that the configuration does not write.
var suppliers = map[model.OriginKind]string{
	model.FromAssumed: "assumed", model.FromMock: "mock", model.FromPlan: "from the plan", model.FromState: "from state",
}

// Origin says where a value is written, or what it waits for.
func (f Form) Origin(origin model.Origin) draw.Line {
	supplier := suppliers[origin.Kind]
	isSetByName := origin.Name != "" && (origin.Kind == model.FromEnv || origin.Kind == model.FromFlag)
	switch {
	case !origin.In.IsZero():
		return f.fromRoot(origin)
	case origin.Kind == model.FromPlan && origin.Name == string(model.LayerPlan):
		return draw.Text(draw.Warning, "the plan's variables")
	case supplier != "" && f == Long:
		return draw.Text(draw.Accent, origin.Name).Add(draw.Warning, " ("+supplier+")")
	case origin.Kind == model.FromMock:
		return draw.Text(draw.Warning|draw.Bold, supplier+" ").Join(f.Place(origin.Place, model.NoLayer))
	case supplier != "":
		return draw.Text(draw.Warning, supplier)
	case f == Long && isSetByName:
		return draw.Text(draw.Accent, origin.Name)
	case f == Long && origin.Kind == model.FromUnknown:
		return draw.Text(draw.Unknown, origin.Name)
	case origin.Kind == model.FromUnknown && origin.AfterApply:
		return draw.Text(draw.Dim, "after apply")
	case origin.Kind == model.FromUnknown:
		return draw.Text(draw.Unknown, "needs "+strings.TrimPrefix(origin.Name, draw.ModulePrefix(origin.Name)))
	case isSetByName:
		return draw.Text(draw.Layer(origin.Layer), draw.LayerTag(origin.Layer)+" "+origin.Name)
	case origin.Kind == model.FromDefault && f == Long: // On screen, the tag L0 says so.
		return f.Place(origin.Place, origin.Layer).Add(draw.Accent, " (default)")
	case origin.Kind == model.FromWorkspace && f == Short:
		return draw.Text(draw.Accent, "workspace")
	case origin.Place.IsZero() && f == Long:
		return draw.Text(draw.Accent, cmp.Or(origin.Name, string(origin.Kind)))
	}
	return f.Place(origin.Place, origin.Layer)
}

// Origins names the first origins of a leaf, and counts the others. One that is unknown or
// supplied comes first, so that it is never among those that are only counted.
func (f Form) Origins(origins []model.Origin) (line draw.Line) {
	isUnwritten := func(o model.Origin) bool {
		return o.Kind == model.FromUnknown || suppliers[o.Kind] != "" || !o.In.IsZero()
	}
	// A pane asks for each of its rows at each key, and a value can have thousands of origins.
	if f == Short && len(origins) > 0 {
		return f.Origin(origins[max(slices.IndexFunc(origins, isUnwritten), 0)]).Join(plusMore(len(origins) - 1))
	}
	const most = 2
	seen := map[string]bool{}
	for _, origin := range MovedFirst(origins, isUnwritten) {
		name := f.Origin(origin)
		if !seen[name.String()] && len(seen) < most {
			line = joined(line, ", ", name)
		}
		seen[name.String()] = true
	}
	return line.Join(plusMore(len(seen) - most))
}

func plusMore(count int) draw.Line {
	if count <= 0 {
		return nil
	}
	return draw.Text(draw.Dim, " +"+strconv.Itoa(count))
}

// joined puts a separator between two lines, unless one is empty.
func joined(left draw.Line, separator string, right draw.Line) draw.Line {
	if len(left) > 0 && len(right) > 0 {
		left = left.Add(draw.Dim, separator)
	}
	return left.Join(right)
}

package draw

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
)

// briefLimit is more of a value than any row has room for.
const briefLimit = 400

// Value gives a value on one line, in the colour of its kind.
func Value(value model.Value) Line { return Text(ValueStyle(value), value.Brief(briefLimit)) }

// ValueStyle gives the colour of a value's kind.
func ValueStyle(value model.Value) Style { return kindStyles[value.Kind()] }

var kindStyles = map[model.Kind]Style{
	model.KindString: String, model.KindNumber: Number, model.KindBool: Number,
	model.KindNull: Dim, model.KindUnknown: Unknown, model.KindMasked: Keyword,
}

// PieceStyles colours the pieces of a template's output.
var PieceStyles = map[model.PieceKind]Style{
	model.PieceValue: String, model.PieceHole: Unknown, model.PieceMasked: Keyword,
	model.PieceFailed: Bad, model.PieceStripped: Warning | Strike,
}

// LayerTag gives a layer's number, as in L2.
func LayerTag(layer int) string { return "L" + strconv.Itoa(layer) }

// Place gives a place in the colour of its layer, as in L2 eu.tfvars:3.
func Place(place model.Place, layer int) Line {
	switch {
	case place.IsZero():
		return nil
	case layer < 0:
		return Text(Dim, shortPlace(place))
	}
	text := shortPlace(place)
	folder, file := path.Split(text)
	saysNoMore := strings.HasPrefix(file, path.Base(folder)+".") // as in prod/prod.tfvars
	wouldBeCut := len(file) > longestPlace*2/3 && strings.Contains(file, ".tfvars")
	if strings.HasPrefix(folder, SignCut) && (saysNoMore || wouldBeCut) {
		text = file
	}
	return Text(Layer(layer), LayerTag(layer)+" "+text)
}

// longestPlace is about the width that a row has for a place. The source pane has the whole path.
const longestPlace = 30

// shortPlace drops folders from the front of a long path. It keeps the last, which often names an environment or a module.
func shortPlace(place model.Place) string {
	text := place.String()
	for rest := text; len(text) > longestPlace && strings.Count(rest, "/") > 1; text = SignCut + "/" + rest {
		_, rest, _ = strings.Cut(rest, "/")
	}
	return text
}

var modulePrefix = regexp.MustCompile(`^((?:module\.[\w-]+(?:\[[^]]*])?\.)+)[\w-]+\.`)

// ModulePrefix gives the modules before a resource in an address, with the dot after them.
func ModulePrefix(address string) string {
	if match := modulePrefix.FindStringSubmatch(address); match != nil {
		return match[1]
	}
	return ""
}

// Origin says in a few words where a value is written, or what it waits for.
func Origin(origin model.Origin) Line {
	switch origin.Kind {
	case model.FromAssumed:
		return Text(Warning, "assumed")
	case model.FromMock:
		return Text(Warning|Bold, "mock ").Join(Place(origin.Place, model.NoLayer))
	case model.FromPlan:
		return Text(Warning, "from the plan")
	case model.FromState:
		return Text(Warning, "from state")
	case model.FromWorkspace:
		return Text(Accent, "workspace")
	case model.FromUnknown:
		if origin.AfterApply {
			return Text(Dim, "after apply")
		}
		return Text(Unknown, "needs "+strings.TrimPrefix(origin.Name, ModulePrefix(origin.Name)))
	case model.FromEnv, model.FromFlag:
		if origin.Name != "" {
			return Text(Layer(origin.Layer), LayerTag(origin.Layer)+" "+origin.Name)
		}
	}
	return Place(origin.Place, origin.Layer)
}

// Origins gives the origin that matters most, and counts the rest. One that is
// unknown, assumed, a mock, or from state or a plan comes first, so that it is always shown.
func Origins(origins []model.Origin) Line {
	if len(origins) == 0 {
		return nil
	}
	lead := origins[max(slices.IndexFunc(origins, func(o model.Origin) bool {
		return slices.Contains([]model.OriginKind{model.FromUnknown, model.FromAssumed, model.FromMock, model.FromState, model.FromPlan}, o.Kind)
	}), 0)]
	if len(origins) == 1 {
		return Origin(lead)
	}
	return Origin(lead).Add(Dim, " +"+strconv.Itoa(len(origins)-1))
}

// Choosers gives those of a leaf's SelectedBy that its Conditions do not stand for, each once. Beside
// a condition, the constants that it compares with say nothing more.
func Choosers(p *model.Provenance) (origins []model.Origin) {
	for _, origin := range p.SelectedBy {
		told := func(c model.Step) bool {
			return c.Place == origin.Place || origin.Kind == model.FromFile && origin.Layer == model.NoLayer
		}
		same := func(o model.Origin) bool { return o.Place == origin.Place && o.Name == origin.Name }
		if !slices.ContainsFunc(p.Conditions, told) && !slices.ContainsFunc(origins, same) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// Count gives a number with its noun, as in "1 disk" and "2 disks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// IterationKey gives what goes before an iteration's value: its index, as in [0], or its key and =.
func IterationKey(iteration model.Iteration) Line {
	switch kind := iteration.Key.Kind(); {
	case kind == model.KindAbsent || iteration.Key.Equal(iteration.Value):
		return nil
	case kind == model.KindNumber:
		return Text(Dim, "["+iteration.Key.String()+"] ")
	}
	return Value(iteration.Key).With(Bold).Add(Dim, " = ")
}

// DiskLink says how a disk is attached to its machine.
func DiskLink(link model.Link) Line {
	switch link {
	case model.LinkReference:
		return Text(Good, "by reference")
	case model.LinkName:
		return Text(Warning, "by name")
	}
	return Text(Dim, string(link))
}

// Gigabytes gives a disk's size, or nothing if that is not known.
func Gigabytes(style Style, size float64) Line {
	if size <= 0 {
		return nil
	}
	return Text(style, strconv.FormatFloat(math.Round(size*100)/100, 'f', -1, 64)+" GB")
}

// Consequence says what Terraform would do about a change, where its kind alone would mislead. It is empty otherwise.
func Consequence(change model.Change) Line {
	switch {
	case change.Kept:
		return Text(Good, "Moved from "+change.From+". Terraform keeps it.")
	case change.Protected:
		return Text(Bad, "This would destroy it, which prevent_destroy forbids.")
	case change.Forgotten:
		return Text(Warning, "Terraform forgets it, and does not destroy it.")
	case change.Ignored:
		return Text(Dim, "ignore_changes hides this change from a plan.")
	case change.Kind == model.Moved:
		return Text(Warning, "These values were at "+change.From+". Terraform would destroy and create it.")
	}
	return nil
}

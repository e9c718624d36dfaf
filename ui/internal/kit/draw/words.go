package draw

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
)

// briefLimit is more of a value than any row has room for.
const briefLimit = 400

// Value gives a value on one line, in the colour of its kind.
func Value(value model.Value) Line {
	style := Plain
	switch value.Kind() {
	case model.KindString:
		style = String
	case model.KindNumber, model.KindBool:
		style = Number
	case model.KindNull:
		style = Dim
	case model.KindUnknown:
		style = Unknown
	case model.KindMasked:
		style = Keyword
	}
	return Text(style, value.Brief(briefLimit))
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
	return Text(Layer(layer), LayerTag(layer)+" "+shortPlace(place))
}

// longestPlace is about what a row can spare. The source pane has the whole path.
const longestPlace = 30

// shortPlace drops folders from the front of a long path.
func shortPlace(place model.Place) string {
	text := place.String()
	for rest := text; len(text) > longestPlace; {
		var more bool
		if _, rest, more = strings.Cut(rest, "/"); !more {
			break
		}
		text = "…/" + rest
	}
	return text
}

// modulePrefix matches the modules before a resource, which a row has no room for.
var modulePrefix = regexp.MustCompile(`^(?:module\.[\w-]+(?:\[[^]]*])?\.)+([\w-]+\.)`)

// Origin says in a few words where a value is written, or what it waits for.
func Origin(origin model.Origin) Line {
	switch origin.Kind {
	case model.FromAssumed:
		return Text(Warning, "assumed")
	case model.FromState:
		return Text(Warning, "from state")
	case model.FromWorkspace:
		return Text(Accent, "workspace")
	case model.FromUnknown:
		return Text(Unknown, "needs "+modulePrefix.ReplaceAllString(origin.Name, "$1"))
	case model.FromEnv, model.FromFlag:
		if origin.Name != "" {
			return Text(Layer(origin.Layer), LayerTag(origin.Layer)+" "+origin.Name)
		}
	}
	return Place(origin.Place, origin.Layer)
}

// Origins gives the origin that matters most, and counts the rest. One that is
// unknown, assumed or from state leads, so that it is never out of sight.
func Origins(origins []model.Origin) Line {
	if len(origins) == 0 {
		return nil
	}
	lead := origins[0]
	for _, origin := range origins {
		if origin.Kind == model.FromUnknown || origin.Kind == model.FromAssumed || origin.Kind == model.FromState {
			lead = origin
			break
		}
	}
	if len(origins) == 1 {
		return Origin(lead)
	}
	return Origin(lead).Add(Dim, " +"+strconv.Itoa(len(origins)-1))
}

// Mark gives the one-cell sign of a change, or a space for none.
func Mark(kind model.ChangeKind) Line {
	switch kind {
	case model.Added:
		return Text(Good|Bold, "+")
	case model.Removed:
		return Text(Bad|Bold, "-")
	case model.Changed:
		return Text(Warning|Bold, "~")
	case model.Moved:
		return Text(Warning|Bold, "→")
	}
	return Space(1)
}

// Severity gives the colour and the one-cell sign of a severity. The sign is
// empty for none.
func Severity(severity model.Severity) (Style, string) {
	switch severity {
	case model.Error:
		return Bad, "✘"
	case model.Warning:
		return Warning, "▲"
	case model.Note:
		return Accent, "•"
	}
	return Plain, ""
}

// Badge gives a severity's sign after a space, or nothing for none.
func Badge(severity model.Severity) Line {
	style, sign := Severity(severity)
	if sign == "" {
		return nil
	}
	return Text(style, " "+sign)
}

// Count gives a number with its noun, as in "1 disk" and "2 disks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Difference sums up a change: its first leaf, and the number of others.
func Difference(change model.Change) Line {
	if change.Kind == model.Moved {
		return Text(Warning, "from "+strings.TrimPrefix(change.From, change.Parent))
	}
	leaves := change.Leaves()
	if len(leaves) == 0 {
		return nil
	}
	first := leaves[0]
	line := Text(Dim, strings.TrimLeft(first.Path+" ", ". "))
	if first.Kind == model.Changed {
		line = line.Add(Dim, first.Before.Brief(30)+" → ").Join(Value(first.After).Cut(30))
	} else {
		line = line.Add(Dim, string(first.Kind))
	}
	if len(leaves) > 1 {
		line = line.Add(Dim, " and "+strconv.Itoa(len(leaves)-1)+" more")
	}
	return line
}

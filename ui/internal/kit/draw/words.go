package draw

import (
	"path"
	"regexp"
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

// Count gives a number with its noun, as in "1 disk" and "2 disks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

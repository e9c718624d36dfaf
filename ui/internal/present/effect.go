package present

import (
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// actionWords has each action's colour and sign, and how a sentence that starts with "Terraform" goes on.
var actionWords = map[model.Action]struct {
	style          draw.Style
	sign, sentence string
}{
	model.ActionCreate:  {draw.Good, draw.SignAdded, "creates it"},
	model.ActionUpdate:  {draw.Warning, draw.SignChanged, "updates it in place"},
	model.ActionReplace: {draw.Bad, draw.SignReplace, "replaces it"},
	model.ActionDestroy: {draw.Bad, draw.SignRemoved, "destroys it"},
	model.ActionMove:    {draw.Accent, draw.SignTo, "keeps it"},
	model.ActionForget:  {draw.Accent, draw.SignSkipped, "forgets it, and does not destroy it"},
	model.ActionRead:    {draw.Accent, draw.SignFrom, "reads it"},
}

// labelWidth is that of the longest label, "± replace".
const labelWidth = 9

// EffectLabel gives an effect's sign and verb, as in "+ create", padded so that what follows lines up.
func EffectLabel(e *model.Effect) draw.Line {
	if e.RekeyedFrom != "" {
		return draw.Text(draw.Bad, draw.SignReplace+" re-key").Fit(labelWidth)
	}
	words := actionWords[e.Action]
	return draw.Text(words.style, words.sign+" "+string(e.Action)).Fit(labelWidth)
}

// Consequence says in a sentence or two what Terraform does to an instance.
func Consequence(e *model.Effect) draw.Line {
	text, style := "Terraform "+actionWords[e.Action].sentence, draw.Warning
	switch {
	case e.RekeyedFrom != "":
		text = "Re-keyed from " + e.RekeyedFrom + ": without a moved block, Terraform destroys and creates it"
	case e.Possible:
		text = "Terraform may " + string(e.Action) + " it, which cannot be decided offline"
	case e.MayReplace:
		text = "Terraform updates or replaces it, as the provider decides"
	case e.Action == model.ActionReplace && len(e.ReplacePaths) > 0:
		text += ", because " + strings.TrimPrefix(e.ReplacePaths[0], ".") + " changes"
	case e.Action == model.ActionCreate || e.Action == model.ActionMove:
		style = draw.Good
	}
	if e.From != "" {
		text = "Moved from " + e.From + ". " + text
	}
	if e.Note != "" {
		text += ": " + e.Note
	}
	if e.Destroys() {
		style = draw.Bad
	}
	line := draw.Text(style, text+".")
	switch {
	case e.Protected:
		return line.Add(draw.Bad|draw.Bold, " prevent_destroy forbids this.")
	case e.LosesData():
		return line.Add(draw.Bad|draw.Bold, " It loses its data.")
	}
	return line
}

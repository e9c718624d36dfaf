package present

import (
	"slices"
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
	model.ActionImport:  {draw.Accent, draw.SignFrom, "imports it"},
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

// EffectRow gives the row that names an effect. The leaves that force a replacement come first.
func EffectRow(e *model.Effect) ChangeRow {
	name, remarks := draw.Text(draw.Plain, e.Address), draw.Line(nil)
	if e.RekeyedFrom != "" {
		name = draw.Text(draw.Plain, e.RekeyedFrom+" "+draw.SignTo+" "+e.Address)
	}
	if e.From != "" {
		remarks = remarks.Add(draw.Dim, "  from "+e.From)
	}
	if e.Possible {
		remarks = remarks.Add(draw.Dim, "  possible")
	} else if e.MayReplace {
		remarks = remarks.Add(draw.Dim, "  may replace")
	}
	if e.Protected {
		remarks = remarks.Add(draw.Bad|draw.Bold, "  prevent_destroy forbids this")
	} else if e.LosesData() {
		remarks = remarks.Add(draw.Bad|draw.Bold, "  loses its data")
	}
	row := namedRow(e.Address, EffectLabel(e), name, remarks)
	row.Effect = e
	row.Leaves = MovedFirst(e.Leaves, row.forcesReplacement)
	return row
}

func (r *ChangeRow) forcesReplacement(leaf model.LeafChange) bool {
	return r.Effect != nil && r.Effect.Action == model.ActionReplace &&
		slices.ContainsFunc(r.Effect.ReplacePaths, func(path string) bool { return model.Overlap(leaf.Path, path) })
}

// LeafRemark marks a leaf that forces a replacement. It is nil for any other.
func (r *ChangeRow) LeafRemark(leaf model.LeafChange) draw.Line {
	if r.forcesReplacement(leaf) {
		return draw.Text(draw.Bad, "forces replacement")
	}
	return nil
}

// EffectDetails gives the rows under an effect: its first leaves, and its note.
func (r *ChangeRow) EffectDetails() Paragraph {
	const mostLeaves = 10
	rows, note := r.LeafRows(mostLeaves), r.Effect.Note
	if r.Effect.RekeyedFrom != "" {
		note = "destroyed and created with the same values; 'tfpeel review --moved --write' adds the block that keeps it"
	}
	if note != "" {
		rows = append(rows, textRow(2, draw.Text(draw.Dim, note)))
	}
	return rows
}

// countedActions are what a tally counts, the gravest first.
var countedActions = []string{"to destroy", "to replace", "to update", "to create", "to import", "to move", "to forget", "possible", "left unmanaged"}

// PlannedEffect gives a real plan's entry as it is shown, with its import, and with a deposed object told from its instance.
func PlannedEffect(planned *model.Planned) *model.Effect {
	effect := planned.Effect
	switch {
	case planned.Deposed != "":
		effect.Address += " (deposed)"
	case planned.Importing && effect.Action == model.ActionNone:
		effect.Action = model.ActionImport
	case planned.Importing:
		effect.Note = strings.TrimSuffix("it is imported first; "+effect.Note, "; ")
	}
	return &effect
}

// PlanTally counts a real plan's actions, as in "2 to destroy".
func PlanTally(plan []model.Planned) []string {
	counts := map[string]int{}
	for _, planned := range plan {
		if counts["to "+string(planned.Action)]++; planned.Importing {
			counts["to import"]++
		}
	}
	return counted(counts, countedActions...)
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

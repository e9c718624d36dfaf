package present

import (
	"cmp"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// Tidy leaves out of a trace the rows that say nothing on screen: a step that repeats the one before, and a
// constant that "chose" the value by being an index, a template's file name or a part of a step already shown.
func Tidy(leaf model.Provenance) model.Provenance {
	var steps []model.Step
	for _, step := range leaf.Steps {
		if n := len(steps) - 1; n >= 0 && repeats(steps[n], step) {
			steps[n].Note, steps[n].Address = cmp.Or(step.Note, steps[n].Note), cmp.Or(step.Address, steps[n].Address)
		} else {
			steps = append(steps, step)
		}
	}
	isConstant := func(o model.Origin) bool { return o.Kind == model.FromFile && o.Layer == model.NoLayer }
	// fileNames holds the lines that name a file of the trace, where "${path.module}/a.tpl" has two constants.
	fileNames := map[string]bool{}
	for _, origin := range leaf.SelectedBy {
		isInFile := func(s model.Step) bool { return path.Base(s.Place.File) == path.Base(origin.Value.Content()) }
		if isConstant(origin) && slices.ContainsFunc(steps, isInFile) {
			fileNames[origin.Place.String()] = true
		}
	}
	leaf.Steps, leaf.SelectedBy = steps, slices.DeleteFunc(slices.Clone(leaf.SelectedBy), func(o model.Origin) bool {
		isOnItsLine := func(s model.Step) bool {
			return s.Place.File == o.Place.File && s.Place.Start.Line == o.Place.Start.Line
		}
		return isConstant(o) && (o.Value.Kind() == model.KindNumber || fileNames[o.Place.String()] || slices.ContainsFunc(steps, isOnItsLine))
	})
	return leaf
}

func repeats(before, step model.Step) bool {
	return before.Kind == model.StepVia && step.Kind == model.StepVia && before.Depth == step.Depth && before.Text == step.Text &&
		before.Place.String() == step.Place.String() && (before.Note == step.Note || before.Note == "" || step.Note == "")
}

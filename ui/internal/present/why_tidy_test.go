package present

import (
	"testing"

	"github.com/tfpeel/tfpeel/model"
)

func TestTidyShowsARepeatedStepOnce(t *testing.T) {
	step := func(line int, note string) model.Step {
		return model.Step{Kind: model.StepVia, Text: "var.size", Note: note, Place: model.Place{File: "main.tf", Start: model.Position{Line: line}}}
	}
	steps := Tidy(model.Provenance{Steps: []model.Step{step(3, ""), step(3, "is 2"), step(9, "")}}).Steps
	if len(steps) != 2 || steps[0].Note != "is 2" || steps[1].Place.Start.Line != 9 {
		t.Errorf("got %+v, want line 3 once, with its note, and then line 9", steps)
	}
}

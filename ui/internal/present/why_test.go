package present

import (
	"slices"
	"testing"

	"github.com/tfpeel/tfpeel/model"
)

func TestBranchesStartOnlyAtOperands(t *testing.T) {
	steps := []model.Step{
		{Depth: 0, Kind: model.StepVia},
		{Depth: 1, Kind: model.StepVia},
		{Depth: 1, Kind: model.StepVia},
		{Depth: 2, Kind: model.StepOrigin},
		{Depth: 2, Kind: model.StepUnknown},
		{Depth: 1, Kind: model.StepVia},
		{Depth: 1, Kind: model.StepOrigin},
		{Depth: 1, Kind: model.StepOverridden},
	}
	want := []string{"", "├ ", "│ ", "│ ├ ", "│ └ ", "└ ", "  ", "  "}
	if got := branches(steps); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

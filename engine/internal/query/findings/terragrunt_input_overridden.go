package findings

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/model"
)

var inputOverridden = &Rule{
	Code: "input-overridden", Severity: model.Warning,
	Description: "A tfvars file beats a Terragrunt input.",
	Help:        "Terragrunt passes inputs as TF_VAR_ variables, which any tfvars file beats. Set the value in one place.",
	Run:         findOverriddenInputs,
}

func findOverriddenInputs(p *Pass) {
	for i := range p.Result.Root.Cells {
		cell := &p.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable {
			continue
		}
		history := cell.History()
		for _, input := range slices.Backward(history) {
			if input.Layer.Kind != model.LayerTerragrunt {
				continue
			}
			if winner := history[len(history)-1]; beatsUnawares(p, cell, winner, input) {
				p.Report(input.Range, "", func() model.Diagnostic { return describeOverriddenInput(p, cell, winner, input) }, cell.Address())
			}
			break
		}
	}
}

// beatsUnawares leaves out a file that is typed, and one of the unit's own over a shared input: those are meant to win.
func beatsUnawares(p *Pass, cell *eval.Cell, winner, input layers.Placed) bool {
	if winner.Layer.Kind != model.LayerFile || p.Result.Stack[winner.Index].Automatic == 0 {
		return false
	}
	name := path.Base(winner.Layer.Name)
	withModule := name != winner.Layer.Name && (strings.HasPrefix(name, "terraform.tfvars") || strings.Contains(name, ".auto.tfvars"))
	lost, _ := cell.Constraint.Apply(input.Value) // one that does not fit differs
	kept, _ := cell.Constraint.Apply(winner.Value)
	return (terragrunt.IsUnitFile(input.Layer.Name) || withModule) && input.Value.IsKnown() && !kept.RawEquals(lost)
}

func describeOverriddenInput(p *Pass, cell *eval.Cell, winner, input layers.Placed) model.Diagnostic {
	file := model.Printable(winner.Layer.Name)
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s beats the input %s", file, cell.Name),
		Detail:  fmt.Sprintf("Terragrunt passes an input as TF_VAR_%s, and Terraform prefers any tfvars file, so the input is not used.", cell.Name),
		Mend:    fmt.Sprintf("Remove %s from %s, or from the inputs.", cell.Name, file),
		Related: []model.Related{
			inLayer(winner.Index, p.related(winner.Range, "this value is used")),
			inLayer(input.Index, p.related(input.Range, "this input is not")),
		},
	}
}

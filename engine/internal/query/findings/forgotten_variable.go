package findings

import (
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// forgottenVariable has no Run, since MarkForgotten makes it from a note of the evaluation.
var forgottenVariable = &Rule{
	Code: "forgotten-variable", Severity: model.Warning,
	Description: "A required variable is set only in the root's other environments.",
	Help:        "Set it in this environment's files too, unless it is passed when planning.",
}

// MarkForgotten turns the note about an unset variable into a warning, where setBy names environments that set it.
// A variable that CI passes is missing from every environment's files. Other environments set this
// one, so it was probably forgotten here.
func MarkForgotten(s *model.Snapshot, setBy map[string][]string, ignore []string) {
	if len(setBy) == 0 || slices.Contains(ignore, forgottenVariable.Code) {
		return
	}
	for _, block := range s.Root.Blocks {
		if !block.Missing || len(setBy[block.Name]) == 0 {
			continue
		}
		for i := range s.Diagnostics {
			if d := &s.Diagnostics[i]; d.Severity == model.Note && d.Address == block.Address && d.Code == "" {
				d.Code, d.Severity, d.Mend = forgottenVariable.Code, forgottenVariable.Severity, forgottenVariable.Help
				d.Summary = "Required variable is set only in other environments"
				d.Detail = fmt.Sprintf("No layer sets %s here, and it is set in %s.", block.Address, model.Some(setBy[block.Name], 4))
			}
		}
	}
}

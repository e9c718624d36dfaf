package findings

import (
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

var inputAsText = &Rule{
	Code: "input-as-text", Severity: model.Warning,
	Description: "A Terragrunt input that is a list or a map reaches a variable with no type as JSON text.",
	Help:        "Terraform parses a TF_VAR_ only for a variable whose type says so. Give the variable a type, even any.",
	Run:         findInputsAsText,
}

func findInputsAsText(p *Pass) {
	for i := range p.Result.Root.Cells {
		cell := &p.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable || cell.Constraint.Expr != nil || cell.Origin != eval.FromLayer {
			continue
		}
		history := cell.History()
		winner := history[len(history)-1]
		text, ok := winner.Expr.(*link.Term)
		if !ok || text.Change != link.Encoded {
			continue
		}
		if input, ok := text.From.(*link.Term); !ok || !input.Plain().CanIterateElements() || isDecoded(cell) {
			continue
		}
		p.Report(winner.Range, "", func() model.Diagnostic {
			return model.Diagnostic{
				Summary: fmt.Sprintf("%s gets JSON text, and no list or map", cell.Key),
				Detail:  fmt.Sprintf("Terragrunt passes the input as JSON in TF_VAR_%s. The variable has no type, so Terraform keeps that as a string.", cell.Name),
				Mend:    fmt.Sprintf("Add a type to variable %s, even type = any.", model.Quote(cell.Name)),
				Related: []model.Related{p.related(cell.Range, "%s has no type", cell.Key), inLayer(winner.Index, p.related(winner.Range, "the input"))},
			}
		}, cell.Address())
	}
}

// isDecoded reports whether the module expects text in a variable, and decodes it.
func isDecoded(variable *eval.Cell) bool {
	reads := func(ref *expr.Ref) bool { return ref.Name == variable.Key }
	decodes := func(call *expr.Call) bool {
		return call.Traits.Flow == funcs.Decodes && slices.ContainsFunc(expr.OuterRefs(call), reads)
	}
	return slices.ContainsFunc(variable.Module.Decls, func(decl *config.Decl) bool {
		return slices.ContainsFunc(decl.Expressions(), func(root expr.Expr) bool { return holdsCall(root, decodes) })
	})
}

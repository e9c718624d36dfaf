package workspaces

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// payload is the arguments of a module call that only fill in the tfe_variable blocks inside it.
type payload struct {
	call      *config.Tree
	arguments []model.Span
	// holders are the workspaces and the variable sets that get those variables.
	holders []*eval.Instance
}

func (d *declarations) notePayload(variable, holder *eval.Instance) {
	call := variable.Cell.Module.Tree
	if call.Parent == nil || len(call.Children) > 0 {
		return
	}
	at := slices.IndexFunc(d.payloads, func(p *payload) bool { return p.call == call })
	if at < 0 {
		at, d.payloads = len(d.payloads), append(d.payloads, &payload{call: call})
		for _, argument := range call.Call.Body.Arguments {
			if d.onlyFillsVariables(call, argument) {
				d.payloads[at].arguments = append(d.payloads[at].arguments, d.span(argument.Expr.Range()))
			}
		}
	}
	d.payloads[at].holders = append(d.payloads[at].holders, holder)
}

// onlyFillsVariables reports whether an argument reaches nothing but tfe_variable blocks, and does not decide who gets them.
func (d *declarations) onlyFillsVariables(call *config.Tree, argument *expr.Argument) bool {
	readers := d.Result.Config.ReadersOf(config.Site{Tree: call.Parent, Expr: expr.Unwrap(argument.Expr)})
	return !slices.ContainsFunc(call.Decls, func(decl *config.Decl) bool {
		if decl.Type == "tfe_variable" && decl.Body != nil {
			return readers.HasPart(call, decl.Body, "workspace_id") || readers.HasPart(call, decl.Body, "variable_set_id")
		}
		return decl.Kind != model.BlockVariable && decl.Kind != model.BlockLocal && readers.HasDecl(call, decl)
	})
}

func (d *declarations) payloadsNotOf(holders []*eval.Instance) (spans []model.Span) {
	for _, p := range d.payloads {
		if !slices.ContainsFunc(holders, func(holder *eval.Instance) bool { return slices.Contains(p.holders, holder) }) {
			spans = append(spans, p.arguments...)
		}
	}
	return spans
}

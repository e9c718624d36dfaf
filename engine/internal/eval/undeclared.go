package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// AssumedUndeclared gives what is assumed of a resource or a call that a pasted root module refers to and does not
// declare, with the assumptions that give it, the winner first. They must name it: a * must not hide a typo.
func (r *Result) AssumedUndeclared(module *config.Module, ref *expr.Ref) (value cty.Value, used []*supplied.Assumption) {
	value = cty.DynamicVal
	for n := len(r.Assumptions) - 1; n >= 0 && module == r.Config.Root.Module; n-- {
		a := r.Assumptions[n]
		if a.Variable() != "" || !model.Within(a.Address, ref.Name) {
			continue
		}
		path := a.Pattern[strings.Count(ref.Name, ".")+1:]
		// An assumption about web[0] does not say how many instances web[*] has.
		if isOneOfMany := len(path) > 0 && path[0].Kind != address.Attr; !isOneOfMany || len(ref.Rest) > 0 {
			value, used = a.Fill(value, path), append(used, a)
		}
	}
	return value, used
}

// withAssumedAsNotes turns the error of each undeclared reference that is assumed into a note.
func (r *Result) withAssumedAsNotes(diags hcl.Diagnostics) (all hcl.Diagnostics) {
	for _, diag := range diags {
		if missing, ok := diag.Extra.(config.Undeclared); ok {
			if _, used := r.AssumedUndeclared(missing.Module, missing.Ref); len(used) > 0 {
				diag = syntax.Notef(*diag.Subject, "Assumed but not declared", "This module declares no %s, so Terraform refuses it.", missing.Ref.Name)
				diag.Extra = missing
			}
		}
		all = append(all, diag)
	}
	return all
}

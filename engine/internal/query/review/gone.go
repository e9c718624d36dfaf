package review

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

// gone decides about an instance of the base that has no place in the head. A removed block may
// leave its object in place, and if its block is still there, prevent_destroy may protect it.
func (p *predictor) gone(old *eval.Instance) *outcome {
	o := &outcome{old: old}
	o.Address, o.Action = p.AddressAfterMoves(old), model.ActionDestroy
	if o.Address != old.Address {
		o.From = old.Address
	}
	if p.head.Query == nil {
		return o
	}
	o.Causes = p.presenceCauses(p.base, p.head, old)
	path, _ := address.Parse(o.Address) // an odd label only fails to match
	path = slices.DeleteFunc(path, func(step address.Step) bool { return step.Kind != address.Attr })
	for tree := p.head.Result.Config.Root; tree != nil && len(path) >= 2; path = path[2:] {
		for _, removal := range tree.Removals {
			if !removal.Destroy && strings.HasPrefix(path.Address()+".", removal.From.Address()+".") {
				o.Action, o.Causes = model.ActionForget, append(o.Causes, p.cite(p.head, removal.Range)...)
				return o
			}
		}
		decl := tree.Decl(path[:2].Address())
		if decl != nil && decl.Kind == model.BlockResource {
			o.Protected = decl.Lifecycle.PreventDestroy
			break
		}
		tree = tree.Children[decl]
	}
	return o
}

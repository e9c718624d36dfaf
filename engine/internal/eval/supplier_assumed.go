package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// assumptionSupplier gives what the user has assumed.
type assumptionSupplier struct{}

// Match is an assumption about a part of one instance.
type Match struct {
	*supplied.Assumption
	Path address.Path
}

// Assumptions lists those about the instance. The latest comes first, and wins.
func (i *Instance) Assumptions() (matches []Match) {
	all := i.Cell.Module.Result.Assumptions
	if len(all) == 0 || i.Child != nil {
		return nil
	}
	module, local := i.Cell.Module.Path(), i.LocalPath()
	for n := len(all) - 1; n >= 0; n-- {
		if path, ok := all[n].Match(module, local); ok {
			matches = append(matches, Match{all[n], path})
		}
	}
	return matches
}

func (assumptionSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	for _, match := range i.Assumptions() {
		if !attrs.IsKnown() { // a module that is not loaded may have more outputs than are assumed
			attrs = open.Object(map[string]cty.Value{})
		}
		attrs = match.Fill(attrs, match.Path)
	}
	return attrs
}

func (assumptionSupplier) Origin(i *Instance, path address.Path) SuppliedOrigin {
	origin := SuppliedOrigin{Kind: model.FromAssumed, Note: "assumed"}
	for _, match := range i.Assumptions() {
		n := min(len(match.Path), len(path.Parts()))
		if slices.EqualFunc(match.Path[:n], path[:n], func(a, b address.Step) bool { return a.Text() == b.Text() }) {
			origin.Range, origin.Name = match.Range, match.Address
			break
		}
	}
	return origin
}

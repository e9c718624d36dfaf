package findings

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// hasBareOptional reports whether any variable or output has an optional() with
// no default. Without one there is no null of an unset attribute to look for.
func hasBareOptional(p *Pass) bool {
	for _, module := range p.Result.Config.Modules {
		for _, decl := range module.Decls {
			if decl.Constraint.Tree.HasBareOptional() {
				return true
			}
		}
	}
	return false
}

// unset is a null that an optional() left.
type unset struct {
	trace.Source
	// variable is the one whose type has the optional(), and path leads to the null.
	variable *eval.Cell
	path     address.Path
}

// unsetOptional tells whether a null is that of an attribute that was left out.
func unsetOptional(p *Pass, value part) (null unset, found bool) {
	trail := p.Trace.Node(value.node, value.path, trace.Query{Observe: func(v trace.Visit) bool {
		if v.Cell != nil && v.Cell.Kind == model.BlockVariable && v.Copied {
			null.variable, null.path = v.Cell, v.Path
		}
		return v.Instance == nil
	}})
	if len(trail.Origins) != 1 || !trail.Origins[0].UnsetOptional {
		return null, false
	}
	null.Source = trail.Origins[0]
	return null, true
}

// nameOfUnset gives the address of the attribute, as far as it may be shown.
func nameOfUnset(p *Pass, null unset) string {
	if null.variable == nil || len(null.path) == 0 {
		return "the attribute"
	}
	holder, found := address.Follow(null.variable.Value, null.path[:len(null.path)-1])
	if p.Show.Masks(holder) || !found && p.Show.MasksAny(null.variable.Value) {
		return "an attribute of " + null.variable.Address()
	}
	return null.variable.Address() + null.path.String()
}

// placesOfUnset gives the object that leaves the attribute out, and the optional().
func placesOfUnset(p *Pass, null unset) (places []model.Related) {
	if null.variable != nil && len(null.path) > 0 {
		origins := p.Trace.Cell(null.variable, null.path[:len(null.path)-1].Then(shape), trace.Query{}).Origins
		if len(origins) > 0 && origins[0].Range.Filename != "" {
			places = append(places, inLayer(origins[0].Layer, p.related(origins[0].Range, "%s is left out here", nameOfUnset(p, null))))
		}
	}
	return append(places, p.related(null.Range, "optional() with no default makes it null"))
}

package project

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/load/plan"
	"github.com/tfpeel/tfpeel/model"
)

// readPlan reads a real plan, and puts on top of the layers those of its variables that they give otherwise. The name may be empty.
func (p *Loaded) readPlan(name string) error {
	if name == "" {
		return nil
	}
	src, err := p.Files.ReadFile(name)
	if err != nil {
		return fmt.Errorf("cannot read the plan %w", err)
	}
	saved, err := plan.Parse(src)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !saved.Time.IsZero() {
		p.Inputs.Library.SetPlanTime(saved.Time)
	}
	given, differing := p.Inputs.Stack.Values(), map[string]cty.Value{}
	for variable, planned := range saved.Variables {
		decl := p.Root.Decl("var." + variable)
		if decl == nil {
			continue
		}
		value, isSet := given[variable]
		if !isSet {
			value, isSet = decl.Default, decl.Expr != nil
		}
		plain := func(v cty.Value) model.Value {
			if converted, err := decl.Constraint.Apply(v); err == nil {
				v = converted
			}
			v, _ = v.UnmarkDeep()
			return model.Reveal(v)
		}
		if !isSet || !plain(value).Equal(plain(planned)) {
			differing[variable] = planned
		}
	}
	if p.Inputs.Plan.Real = saved; len(differing) > 0 {
		p.Inputs.Stack = p.layerReader().WithPlan(p.Inputs.Stack, differing)
	}
	return nil
}

package engine

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/load/plan"
	planquery "github.com/tfpeel/tfpeel/engine/internal/query/plan"
	"github.com/tfpeel/tfpeel/model"
)

// readPlan reads a real plan, and puts on top of the layers those of its variables that they give otherwise. The name may be empty.
func (p *Project) readPlan(name string) error {
	if name == "" {
		return nil
	}
	src, err := p.files.ReadFile(name)
	if err != nil {
		return fmt.Errorf("cannot read the plan %w", err)
	}
	saved, err := plan.Parse(src)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	given, differing := p.inputs.Stack.Values(), map[string]cty.Value{}
	for variable, planned := range saved.Variables {
		decl := p.root.Decl("var." + variable)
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
	if p.inputs.Plan.Real = saved; len(differing) > 0 {
		p.inputs.Stack = p.layerReader().WithPlan(p.inputs.Stack, differing)
	}
	return nil
}

// HasPlan reports whether a real plan was given.
func (p *Project) HasPlan() bool { return p.inputs.Plan.Real != nil }

// Plan lists what the real plan does to each instance, in its order. It is empty without Options.Plan.
func (s *Snapshot) Plan(ctx context.Context) ([]model.Planned, error) {
	return queryAll(ctx, s, planquery.List)
}

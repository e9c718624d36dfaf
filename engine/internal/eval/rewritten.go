package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// Planned gives what is written as the provider plans it, so that "West Europe" is "westeurope".
// What only the provider can spell stays as it is.
func (i *Instance) Planned() cty.Value { return i.rewritten(true) }

// rewritten is Planned, or without keepsOwn has unknowns for what only the provider can spell.
func (i *Instance) rewritten(keepsOwn bool) cty.Value {
	planned := i.Written
	for _, rewrite := range i.Cell.Rewrites {
		if spelling := i.Cell.spelling(rewrite); spelling != schema.AsWritten && (spelling != schema.OwnSpelling || !keepsOwn) {
			planned = respell(planned, rewrite.Names, schema.Spellings[spelling])
		}
	}
	return planned
}

func (c *Cell) spelling(rewrite schema.Rewrite) schema.Spelling {
	return rewrite.Spelling(func() string { return c.Module.Result.Config.Constraint(c.Provider) })
}

// spellingTaint is Offline if some steps into an instance may reach an argument that only the provider can spell.
func (c *Cell) spellingTaint(steps hcl.Traversal) expr.Taint {
	for _, rewrite := range c.Rewrites {
		if (len(steps) == 0 || address.FromTraverser(steps[0]).Text() == rewrite.Names[0]) && c.spelling(rewrite) == schema.OwnSpelling {
			return expr.Offline
		}
	}
	return 0
}

// respell changes the text that some names lead to, in each of the blocks on the way. With no function, it makes it unknown.
func respell(v cty.Value, names []string, spell func(string) string) cty.Value {
	plain, marks := v.Unmark()
	switch {
	case len(names) > 0 && !address.IsLeaf(v):
		return open.MapParts(v, func(name string, _ int, part cty.Value) cty.Value {
			switch name {
			case "":
				return respell(part, names, spell)
			case names[0]:
				return respell(part, names[1:], spell)
			}
			return part
		})
	case len(names) > 0 || plain.Type() != cty.String || plain.IsKnown() && plain.IsNull():
		return v
	case spell == nil || !ctyval.HasValue(plain): // what is known of its start may not hold
		return cty.UnknownVal(cty.String).WithMarks(marks)
	}
	return cty.StringVal(cmp.Or(spell(plain.AsString()), plain.AsString())).WithMarks(marks)
}

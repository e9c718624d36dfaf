package eval

import "github.com/tfpeel/tfpeel/engine/internal/lang/schema"

// Rules says what edits to a resource do, for the version of its provider that the configuration allows.
func (c *Cell) Rules() *schema.Rules {
	return schema.RulesFor(c.Provider, c.Type, c.Module.Result.Config.Constraint(c.Provider))
}

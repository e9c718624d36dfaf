package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

func (c *Cell) checkConditions() {
	r := c.Module.Result
	for _, condition := range c.Conditions {
		if !c.IsResource() {
			if c.State == model.Evaluated {
				r.report(c, c.Address(), c.check(condition, c.scope()))
			}
			continue
		}
		for _, instance := range c.Instances {
			scope := instance.Scope(r.Run)
			if condition.Self != nil {
				self := instance.Value()
				if c.meetsGuess() {
					self = expr.WithoutSecrets(self)
				}
				scope = condition.Self.Bind(scope, cty.StringVal(instance.Address), self)
			}
			r.report(c, instance.Address, c.check(condition, scope))
		}
	}
}

// check passes a condition that is unknown, as a plan does.
func (c *Cell) check(condition *config.Condition, scope expr.Scope) hcl.Diagnostics {
	value, diags := condition.Test.Value(scope)
	value, _ = value.Unmark()
	if diags.HasErrors() || !value.IsKnown() {
		return diags
	}
	holds, err := convert.Convert(value, cty.Bool)
	if err != nil || holds.IsNull() {
		summary := "Invalid condition result"
		if c.Kind == model.BlockVariable {
			summary = "Invalid variable validation result"
		}
		return diags.Append(blame(syntax.Errorf(condition.Test.Range(), summary, "A condition must be true or false."), condition.Test, scope))
	}
	if holds.True() {
		return nil
	}
	diag := syntax.Errorf(condition.Test.Range(), "Resource "+condition.Kind+" failed", "%s", message(condition, scope))
	diag = blame(diag, condition.Test, scope)
	switch c.Kind {
	case model.BlockOutput:
		diag.Summary = "Module output value precondition failed"
	case model.BlockVariable:
		diag.Summary, diag.Subject = "Invalid value for variable", c.SetAt().Ptr()
		diag.Detail += "\nThe rule is at " + syntax.PlaceOf(condition.Range).String() + "."
		diag.Expression = nil // so that each rule is reported
	}
	diag.Extra = FailedCondition{condition}
	return hcl.Diagnostics{diag}
}

// FailedCondition is the Extra of a diagnostic about a condition that is false.
type FailedCondition struct{ *config.Condition }

func message(condition *config.Condition, scope expr.Scope) string {
	switch text, _ := condition.Message.Value(scope); { // an error in it must not hide the condition
	case text.IsMarked():
		return "The condition's message holds a sensitive value, and is not shown."
	case !text.IsKnown() || text.IsNull() || !text.Type().IsPrimitiveType():
		return "The condition is false, and its message is not known."
	default:
		return strings.TrimSpace(expr.Text(text))
	}
}

package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// History lists the settings of a root variable in the layers that are applied.
func (c *Cell) History() []layers.Placed {
	r := c.Module.Result
	return r.Stack[:r.Last+1].History(c.Name)
}

// SetAt is the place that Terraform blames for a variable's value.
func (c *Cell) SetAt() hcl.Range {
	if c.Module.Instance != nil {
		if argument := c.Module.Call.Body.Argument(c.Name); argument != nil {
			return argument.Expr.Range()
		}
	} else if history := c.History(); len(history) > 0 && history[len(history)-1].Layer.Kind.IsInFile() {
		return history[len(history)-1].Expr.Range()
	}
	return c.Range
}

// Mismatch is the Extra of a diagnostic about a variable's value.
type Mismatch struct {
	Variable *Cell
	// Path leads to the part that does not fit, where that is known.
	Path cty.Path
}

func (c *Cell) variable() {
	if c.Module.Instance == nil {
		c.rootVariable()
		return
	}
	call := c.Module.Instance.Cell
	argument := call.Body.Argument(c.Name)
	if argument == nil {
		c.useDefault()
		return
	}
	if first := call.shared[c.Name]; first != nil {
		c.Value, c.Given, c.Taint = first.Value, first.Given, first.Taint
		c.State, c.Origin, c.HasEvalError = first.State, first.Origin, first.HasEvalError
		return
	}
	if c.Module.inputScope == nil {
		c.Module.inputScope = c.Module.Instance.Scope(c.Module.Result.Run)
	}
	value, taint := c.compute(argument.Expr, c.Module.inputScope)
	if !c.Ephemeral && taint&expr.Secret != 0 && value.HasMarkDeep(funcs.Ephemeral) {
		c.fail(syntax.Errorf(argument.Expr.Range(), "Ephemeral value not allowed",
			"The value is ephemeral, and %s is not declared so.", c.Key))
	}
	c.setGiven(value, taint, FromCaller)
	if argument.Invariant && len(call.Instances) > 1 {
		if call.shared == nil {
			call.shared = map[string]*Cell{}
		}
		call.shared[c.Name] = c
	}
}

func (c *Cell) rootVariable() {
	r := c.Module.Result
	if history := c.History(); len(history) > 0 {
		winner := history[len(history)-1]
		c.fail(winner.Diags...)
		c.HasEvalError = c.HasEvalError || winner.Layer.HasSyntaxError && !winner.Value.IsKnown()
		var taint expr.Taint
		_, isTerm := winner.Expr.(*link.Term)
		if c.HasEvalError || winner.SecretsAsUnknown || isTerm || winner.Layer.Kind == model.LayerScratch {
			taint = (expr.Offline | expr.Secret).Narrow(winner.Value)
		}
		value := winner.Value
		if r.Hides != nil && !c.Sensitive && r.Hides(winner.Layer, winner.Setting) {
			value, taint = value.Mark(funcs.Hidden), taint|expr.Secret
		}
		c.setGiven(value, taint, FromLayer)
		return
	}
	c.useDefault()
	if c.Origin != NotSet {
		return
	}
	switch {
	case len(r.Stack.History(c.Name)) > 0:
		c.Origin, c.State = SetByLaterLayer, model.Waiting
	case r.Last < len(r.Stack)-1 || r.Stack.HasSyntaxError():
	case r.MissingIsUnknown:
		c.State = model.Waiting
		note := syntax.Errorf(c.Range, "Required variable is unknown", "No layer sets %s, so it must be passed when planning.", c.Key)
		note.Severity = hcl.DiagWarning
		r.report(c, c.Address(), hcl.Diagnostics{expr.UnsetVariable.Mark(note)})
	default:
		diag := syntax.Errorf(c.Range, model.UnsetVariable, "%s has no default, and no layer sets it.", c.Key)
		r.report(c, c.Address(), hcl.Diagnostics{expr.UnsetVariable.Mark(diag)})
	}
}

func (c *Cell) useDefault() {
	if c.Expr == nil {
		c.setValue(c.Constraint.Unknown(), expr.Offline)
		c.Origin, c.State = NotSet, model.Failed
		return
	}
	if c.HasPlainDefault && !c.Sensitive && !c.Ephemeral && c.Module.Result.Secrets[c.Decl] == nil {
		c.Value, c.Taint, c.State = c.Default, c.DefaultTaint, model.Evaluated
		return
	}
	c.setValue(c.Default, c.DefaultTaint)
}

// setGiven converts the value given for a variable to its type, and applies nullable = false.
func (c *Cell) setGiven(given cty.Value, taint expr.Taint, origin Origin) {
	c.Given, c.Origin = given, origin
	value, err := c.Constraint.Apply(given)
	var diag *hcl.Diagnostic
	switch {
	case err != nil && c.Constraint.Type.HasDynamicTypes() && taint.LacksType(given):
		_, marks := given.UnmarkDeep()
		value = c.Constraint.Unknown().WithMarks(marks)
	case err != nil:
		secret := c.Sensitive || c.Ephemeral || taint&expr.Secret != 0 && given.ContainsMarked()
		diag = syntax.Errorf(c.SetAt(), "Invalid value for input variable", "The value does not suit the type of %s, declared at %s: %s.",
			c.Key, syntax.PlaceOf(c.Range), config.DescribeMismatch(err, secret))
		diag.Extra = Mismatch{c, config.MismatchPath(err)}
	case !value.IsNull() || c.Nullable:
	case c.Expr != nil:
		value, taint, c.Origin = c.Default, c.DefaultTaint, FromNull
	default:
		diag = syntax.Errorf(c.SetAt(), "Required variable not set", "%s is null, and has nullable = false and no default.", c.Key)
		diag.Extra = Mismatch{Variable: c}
	}
	if diag != nil {
		c.fail(diag)
		value, taint = c.Constraint.Unknown(), expr.Offline
	}
	if !c.Nullable && !value.IsKnown() && value.Type() != cty.DynamicPseudoType {
		value = value.RefineNotNull()
	}
	c.setValue(value, taint)
}

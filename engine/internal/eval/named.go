package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// compute evaluates an expression for this cell.
func (c *Cell) compute(e expr.Expr, scope expr.Scope) (cty.Value, expr.Taint) {
	value, diags := e.Value(scope)
	c.Module.Result.Run.CheckSize(value, 1, e.Range())
	c.fail(diags...)
	frame := expr.FrameOf(scope)
	taintOf := frame.Taint
	if scope == frame.Root {
		taintOf = frame.TaintOnce
	}
	taint := taintOf(e)
	if diags.HasErrors() {
		taint |= expr.Offline
	}
	return value, taint.Narrow(value)
}

// withSuspected marks what a name or a use makes a secret of, in a value of the cell.
func (c *Cell) withSuspected(name string, value cty.Value, taint expr.Taint) (cty.Value, expr.Taint) {
	value, changed := secret.Mark(name, value, c.Module.Result.Secrets[c.Decl]...)
	if changed {
		taint |= expr.Secret
	}
	return value, taint
}

// setValue stores the final value, with its secrets marked.
func (c *Cell) setValue(value cty.Value, taint expr.Taint) {
	if c.Sensitive {
		value, taint = value.Mark(funcs.Sensitive), taint|expr.Secret
	}
	if c.Ephemeral {
		value, taint = value.Mark(funcs.Ephemeral), taint|expr.Secret
	}
	c.Value, c.Taint = c.withSuspected(c.Name, value, taint)
	c.State = model.Evaluated
	if c.HasEvalError {
		c.State = model.Failed
	}
}

func (c *Cell) output() {
	value, taint := c.compute(c.Expr, c.scope())
	c.Given = value
	value, err := c.Constraint.Apply(value)
	if err != nil {
		c.fail(blame(syntax.Errorf(c.Expr.Range(), "Invalid output value", "The value does not suit the output's type: %s.",
			config.DescribeMismatch(err, taint&expr.Secret != 0 || c.Sensitive)), c.Expr, c.scope()))
		value, taint = c.Constraint.Unknown(), expr.Offline
	}
	c.setValue(value, taint)
	root := c.Module.Instance == nil
	var diag *hcl.Diagnostic
	switch {
	case root && c.Ephemeral:
		diag = syntax.Errorf(c.Range, "Ephemeral output not allowed", "Only a child module can have an ephemeral output.")
	case taint&expr.Secret == 0:
	case !c.Ephemeral && value.HasMarkDeep(funcs.Ephemeral):
		diag = syntax.Errorf(c.Expr.Range(), "Ephemeral value not allowed", "The value is ephemeral, and the output is not declared so.")
	case root && !c.Sensitive && value.HasMarkDeep(funcs.Sensitive):
		diag = syntax.Errorf(c.Range, "Output refers to sensitive values",
			"A root output that holds a secret must say so with sensitive = true.")
	}
	if diag != nil {
		c.Module.Result.report(c, c.Address(), hcl.Diagnostics{diag})
	}
}

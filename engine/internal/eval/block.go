package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// instanceCost is the work charged for an instance, beyond its expressions.
const instanceCost = 4

func (c *Cell) resource() {
	if c.expand(); len(c.Instances) == 0 {
		return
	}
	r := c.Module.Result
	r.report(nil, "", c.Remarks)
	c.referenced.readAtApply = c.Kind == model.BlockData && c.waitsFor((*Instance).isNew)
	taint := expr.FrameOf(c.scope()).Taint(c.Body)
	for _, instance := range c.Instances {
		if c.evaluateBody(instance) {
			taint |= expr.Offline
		}
		if taint&expr.Secret != 0 && c.Kind != model.BlockEphemeral {
			r.report(c, instance.Address, c.checkEphemeral(instance))
		}
	}
	c.referenced.taint, c.bodyTaint = taint, taint
	for _, instance := range c.Instances {
		if instance.settleFate(); instance.lacksTypes() {
			c.referenced.suppliedTaint |= expr.FromJSON
		}
		instance.link()
	}
}

// evaluateBody sets an instance's Written, and reports whether it had an error.
func (c *Cell) evaluateBody(instance *Instance) (failed bool) {
	r := c.Module.Result
	written, diags := c.Body.Value(instance.Scope(r.Run))
	r.Run.Spend(instanceCost + r.Run.CheckSize(written, len(c.Instances), c.Range)/8)
	instance.Written = written
	instance.derive()
	r.report(c, instance.Address, diags)
	return diags.HasErrors()
}

func (c *Cell) checkEphemeral(instance *Instance) (diags hcl.Diagnostics) {
	for _, argument := range c.Body.Arguments {
		if argument.Schema != nil && !argument.Schema.WriteOnly && instance.Written.GetAttr(argument.Name).HasMarkDeep(funcs.Ephemeral) {
			diags = diags.Append(syntax.Errorf(argument.Expr.Range(), "Invalid use of ephemeral value",
				"%q is kept in the state, so it cannot take an ephemeral value. Only a write-only argument can.", argument.Name))
		}
	}
	return diags
}

func (c *Cell) call() {
	tree := c.Module.Children[c.Decl]
	if tree != nil && c.SourceExpr != nil {
		if given, _ := c.compute(c.SourceExpr, c.scope()); !secret.Cleared(given).RawEquals(cty.StringVal(tree.Source)) {
			note := syntax.Errorf(c.SourceRange, "Module source differs",
				"With these layers the source is not %s, which is the module that was read.", source.Mask(tree.Source))
			note.Severity = hcl.DiagWarning
			c.fail(note)
			return
		}
	}
	c.expand()
	for _, instance := range c.Instances {
		if instance.Written = cty.DynamicVal; tree != nil {
			instance.Child = c.Module.Result.newModule(tree, instance)
		}
	}
}

// gatherInputs sets Written for a call's instances. It comes last, since one
// call's input may need another call's outputs.
func (c *Cell) gatherInputs() {
	if !c.ready() {
		return
	}
	c.forceOutputs()
	for _, instance := range c.Instances {
		c.Module.Result.Run.Spend(instanceCost)
		if instance.Child == nil {
			c.evaluateBody(instance)
			continue
		}
		inputs := make(map[string]cty.Value, len(c.Body.Arguments))
		for _, argument := range c.Body.Arguments {
			if variable := instance.Child.Cell("var." + argument.Name); variable != nil {
				variable.force()
				inputs[argument.Name] = variable.Value
			}
		}
		instance.Written = cty.ObjectVal(inputs)
	}
}

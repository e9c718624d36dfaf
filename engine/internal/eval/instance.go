package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// Value gives the instance as a reference sees it: a call's outputs, or all of a
// resource's attributes. What is not written is unknown, unless a Supplier knows it.
func (i *Instance) Value() cty.Value {
	i.once.Do(func() {
		if i.Child != nil {
			i.value = i.Child.outputObject()
			return
		}
		i.value = i.unsupplied()
		for _, supplier := range suppliers {
			i.value = supplier.Supply(i, i.value)
		}
		i.value = expr.MarkSecrets(i.value, i.Cell.Layout.Schema, schema.Single)
		if len(i.formulas) > 0 || !i.Cell.Module.Result.suppliesNothing() { // what is written has its marks
			i.value, _ = i.Cell.withSuspected("", i.value, 0)
		}
		if i.Cell.Kind == model.BlockEphemeral {
			i.value = i.value.Mark(funcs.Ephemeral)
		}
		if i.Cell.Module.Result.SecretsAsUnknown {
			i.value = expr.WithoutSecrets(i.value)
		}
	})
	return i.value
}

// pickedInstance gives the one instance of a resource that a reference names, or nil, and the steps into it.
func (c *Cell) pickedInstance(ref *expr.Ref) (*Instance, hcl.Traversal) {
	switch {
	case !c.IsResource() || !c.ready() || len(c.Instances) == 0 || len(ref.Rest) == 0:
		return nil, nil
	case c.Loop == nil:
		return c.Instances[0], ref.Rest
	}
	return c.Instance(address.FromTraverser(ref.Rest[0])), ref.Rest[1:]
}

// writtenArgument gives the part of Value that the first of some steps names, if that is surely just what
// the block writes, in the provider's spelling. Reading a name or a location then spares building an object of the whole schema.
func (i *Instance) writtenArgument(steps hcl.Traversal) (cty.Value, bool) {
	c := i.Cell
	if len(steps) == 0 || c.Kind != model.BlockResource || c.bodyTaint&expr.Secret != 0 || !c.Module.Result.suppliesNothing() {
		return cty.NilVal, false
	}
	step, _ := steps[0].(hcl.TraverseAttr)
	argument := c.Body.Argument(step.Name)
	if argument == nil || argument.Schema == nil || c.Body.Group(step.Name) != nil {
		return cty.NilVal, false
	}
	attr, value := argument.Schema, i.Written.GetAttr(step.Name)
	for _, rewrite := range c.Rewrites {
		if rewrite.Names[0] != step.Name {
			continue
		}
		if spelling := c.spelling(rewrite); spelling != schema.AsWritten {
			value = respell(value, rewrite.Names[1:], schema.Spellings[spelling])
		}
	}
	return value, (attr.Required || attr.Optional) && attr.Nested == nil && !value.ContainsMarked() && ctyval.HasValue(value)
}

// valueTaint gives the taint of a resource instance's Value.
func (i *Instance) valueTaint() expr.Taint {
	i.taintOnce.Do(func() { i.taint = (i.Cell.bodyTaint | i.Cell.unwrittenTaint() | expr.Secret).Narrow(i.Value()) })
	return i.taint
}

// unsupplied gives the attributes as they are before any Supplier is asked.
func (i *Instance) unsupplied() cty.Value {
	if i.Cell.Kind == model.BlockModule {
		return cty.DynamicVal
	}
	return i.attributes(cty.NilVal)
}

func (m *Module) outputObject() cty.Value {
	outputs := make(map[string]cty.Value, len(m.outputs()))
	for i := range m.outputs() {
		output := &m.outputs()[i]
		outputs[output.Name] = output.Value
	}
	if m.HasSyntaxError {
		return open.Object(outputs)
	}
	return cty.ObjectVal(outputs)
}

// Keyed reports whether the instance's address ends in a key.
func (i *Instance) Keyed() bool { return i.Cell.Loop != nil }

// LocalPath is the instance's address within its module, as steps.
func (i *Instance) LocalPath() address.Path {
	path, _ := address.Parse(i.Cell.Key) // an odd label only fails to match
	if i.Keyed() {
		path = append(path, address.FromKey(i.Key))
	}
	return path
}

// Scope gives a new scope in which each or count is the instance's.
func (i *Instance) Scope(run *expr.Run) expr.Scope {
	scope := run.Scope(i.Cell.Module)
	if i.Keyed() {
		return i.Cell.Loop.Bind(scope, i.Key, i.Each)
	}
	return scope
}

package eval

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// referenced is a resource or a call as a reference sees it. Most are never read, so
// it is built on demand, which may be after the evaluation.
type referenced struct {
	once  sync.Once
	value cty.Value
	taint expr.Taint
	// suppliedTaint is what a state or a plan adds to the attributes that are not written.
	suppliedTaint expr.Taint
	// forced is set once a call's outputs are evaluated.
	forced      bool
	readAtApply bool

	keysOnce sync.Once
	keys     cty.Value
}

// HasProvider implements expr.Host.
func (m *Module) HasProvider(name string) bool { return m.Providers[name] != "" }

// Taint implements expr.Host.
func (m *Module) Taint(ref *expr.Ref) expr.Taint {
	_, taint, _, _ := m.read(ref)
	if taint&expr.Secret != 0 && m.refMeetsGuess(ref) {
		return taint | expr.Offline
	}
	return taint
}

// Read implements expr.Host.
func (m *Module) Read(ref *expr.Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	value, taint, rest, diags := m.read(ref)
	if taint&expr.Secret != 0 && m.refMeetsGuess(ref) {
		value = expr.WithoutSecrets(value)
	}
	return value, rest, diags
}

func (m *Module) read(ref *expr.Ref) (cty.Value, expr.Taint, hcl.Traversal, hcl.Diagnostics) {
	if ref.Kind == expr.RefBuiltin {
		value := m.builtin(ref.Name)
		return value, (expr.Offline | expr.Secret).Narrow(value), ref.Rest, nil
	}
	decl := m.Target(ref)
	if decl == nil { // reported when the module was read
		if value, used := m.Result.AssumedUndeclared(m.Module, ref); len(used) > 0 {
			return value, (expr.Offline | expr.Secret).Narrow(value), ref.Rest, nil
		}
		return cty.DynamicVal, expr.Offline, nil, nil
	}
	c := &m.Cells[decl.Index]
	c.force()
	if c.Kind == model.BlockModule && m.Children[decl] != nil && c.ready() && len(c.Instances) > 0 {
		if name, steps := config.OutputName(decl, ref.Rest); name != "" {
			return c.readOutput(ref, name, steps)
		}
	}
	if instance, rest := c.pickedInstance(ref); instance != nil { // the others may never be read
		if value, ok := instance.writtenArgument(rest); ok {
			return value, c.bodyTaint | c.unwrittenTaint(), rest[1:], nil
		}
		return instance.Value(), instance.valueTaint() | c.spellingTaint(rest), rest, nil
	}
	value, taint := c.Referenced()
	return value, taint, ref.Rest, nil
}

func (c *Cell) ready() bool { return c.progress == finished && c.State == model.Evaluated }

// readOutput evaluates only the output that is asked for. Two calls may then
// feed each other, as Terraform allows.
func (c *Cell) readOutput(ref *expr.Ref, name string, steps int) (cty.Value, expr.Taint, hcl.Traversal, hcl.Diagnostics) {
	instance := c.Instances[0]
	if c.Loop != nil {
		if instance = c.Instance(address.FromTraverser(ref.Rest[0])); instance == nil {
			c.referenced.keysOnce.Do(func() { c.referenced.keys = c.gather(func(*Instance) cty.Value { return cty.EmptyObjectVal }) })
			return c.referenced.keys, 0, ref.Rest, nil
		}
	}
	output := instance.Child.Cell("output." + name)
	switch {
	case output != nil:
		output.force()
		return output.Value, output.Taint, ref.Rest[steps:], nil
	case instance.Child.HasSyntaxError:
		return cty.DynamicVal, expr.Offline, nil, nil
	}
	diag := syntax.Errorf(ref.Rest[steps-1].SourceRange(), "Unsupported attribute", "%s has no output named %q.%s",
		c.Key, name, suggest.Question(name, instance.Child.Names(model.BlockOutput)))
	return cty.DynamicVal, expr.Offline, nil, hcl.Diagnostics{diag}
}

func (m *Module) builtin(name string) cty.Value {
	switch name {
	case "path.module":
		return cty.StringVal(m.PathModule())
	case "path.root":
		return cty.StringVal(".")
	case "path.cwd":
		return cty.StringVal(m.Result.Library.Files.Cwd())
	case "terraform.workspace", "tofu.workspace":
		return config.WorkspaceValue(m.Result.Workspace)
	default:
		return cty.False.Mark(funcs.Ephemeral) // applying
	}
}

// Referenced gives the value that a reference to the cell has.
func (c *Cell) Referenced() (cty.Value, expr.Taint) {
	switch {
	case c.Kind != model.BlockModule && !c.IsResource():
		return c.Value, c.Taint
	case !c.ready():
		return cty.DynamicVal, expr.Offline
	}
	if c.Kind == model.BlockModule {
		c.forceOutputs()
	}
	c.referenced.once.Do(func() {
		w := c.referenced
		w.value = c.gather((*Instance).Value)
		switch {
		case c.IsResource():
			w.taint = (w.taint | c.unwrittenTaint() | c.spellingTaint(nil) | expr.Secret).Narrow(w.value)
		case c.Module.Children[c.Decl] == nil || c.Module.Children[c.Decl].HasSyntaxError:
			w.taint = (expr.Offline | expr.Secret).Narrow(w.value)
		default:
			c.eachOutput(func(output *Cell) { w.taint |= output.Taint })
		}
	})
	return c.referenced.value, c.referenced.taint
}

func (c *Cell) forceOutputs() {
	if !c.referenced.forced {
		c.eachOutput((*Cell).force)
		c.referenced.forced = true
	}
}

func (c *Cell) eachOutput(visit func(*Cell)) {
	for _, instance := range c.Instances {
		if instance.Child != nil {
			for i := range instance.Child.outputs() {
				visit(&instance.Child.outputs()[i])
			}
		}
	}
}

// outputs gives the last of the cells, where the outputs are.
func (m *Module) outputs() []Cell { return m.Cells[m.FirstOutput:] }

// gather shapes the instances' values as the block's repetition does.
func (c *Cell) gather(value func(*Instance) cty.Value) cty.Value {
	switch {
	case c.Repetition == model.Count:
		all := make([]cty.Value, len(c.Instances))
		for i, instance := range c.Instances {
			all[i] = value(instance)
		}
		return cty.TupleVal(all)
	case c.Repetition == model.ForEach:
		all := make(map[string]cty.Value, len(c.Instances))
		for _, instance := range c.Instances {
			all[instance.Key.AsString()] = value(instance)
		}
		return cty.ObjectVal(all)
	case len(c.Instances) == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	default:
		return value(c.Instances[0])
	}
}

package query

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Target is what an address names.
type Target struct {
	Cell *eval.Cell
	// Instance is nil for a named value, and for all instances of a block.
	Instance *eval.Instance
	// Path leads into the value, and Value is the part there.
	Path  address.Path
	Value cty.Value
	// Unwritten is set for an attribute that the configuration does not write.
	Unwritten bool
}

// Base is the address of the instance, or else of the cell.
func (t Target) Base() string {
	switch {
	case t.Instance != nil:
		return t.Instance.Address
	case t.Cell != nil:
		return t.Cell.Address()
	}
	return ""
}

// Whole gives the target of all that is written for an instance.
func Whole(instance *eval.Instance) Target {
	return Target{Cell: instance.Cell, Instance: instance, Value: instance.Planned()}
}

// AsWritten gives the target with its text as it is before a provider rewrites it.
func (t Target) AsWritten() Target {
	if t.Instance != nil && !t.Unwritten && len(t.Cell.Rewrites) > 0 {
		if written, found := address.Follow(t.Instance.Written, t.Path); found {
			t.Value = written
		}
	}
	return t
}

// Position is a place in the evaluation where an expression can be typed.
type Position struct {
	Module *eval.Module
	// Loop is the innermost loop around it, and Scope binds that loop's
	// variables. Both are nil outside any loop.
	Loop  *expr.Loop
	Scope expr.Scope
}

// Position gives the position inside a target. A loaded call's instance stands
// for the inside of its module.
func (t Target) Position(run *expr.Run) Position {
	switch instance := t.Instance; {
	case instance != nil && instance.Child != nil:
		return Position{Module: instance.Child}
	case instance != nil && instance.Keyed():
		return Position{t.Cell.Module, t.Cell.Loop, instance.Scope(run)}
	}
	return Position{Module: t.Cell.Module}
}

// NotFound describes an address that names nothing.
type NotFound struct {
	Reason string
	// nearest, if set, finds the suggestions, which takes a look at every name.
	nearest func() []string
	// Empty is a block on the way that has no instance.
	Empty *eval.Cell
	// Holder is the block or the collection that lacks Key, if the address got that far.
	Holder Target
	Key    string
}

const suggestions = 3

// Nearest suggests some addresses that do name something.
func (n *NotFound) Nearest() []string {
	if n.nearest == nil {
		return nil
	}
	return n.nearest()
}

// Locate finds what an address names. It stops at a masked value, so as not to
// tell which keys are in it.
func Locate(result *eval.Result, text string, show redact.Policy) (Target, *NotFound) {
	path, err := address.Parse(text)
	if err != nil {
		return Target{}, &NotFound{Reason: err.Error()}
	}
	module := result.Root
	for {
		cell, rest := declared(module, path)
		if cell == nil {
			return Target{}, undeclared(module, path)
		}
		if !cell.IsResource() && cell.Kind != model.BlockModule && cell.Kind != model.BlockProvider {
			return descend(Target{Cell: cell, Value: cell.Value}, rest, show)
		}
		instance, rest, missing := pickInstance(cell, rest)
		switch {
		case instance == nil:
			return Target{Cell: cell}, missing
		case instance.Child == nil || len(rest) == 0:
			return inInstance(instance, rest, show)
		}
		module, path = instance.Child, rest
		if cell, _ = declared(module, path); cell == nil { // a call's outputs and inputs go by their bare names
			for _, prefix := range []string{"var", "output"} {
				if module.Cell(prefix+"."+rest[0].Text()) != nil {
					path = rest.Under(address.Step{Name: prefix})
				}
			}
		}
	}
}

func declared(module *eval.Module, path address.Path) (*eval.Cell, address.Path) {
	lengths := []int{2, 3}
	if path[0].Name == "provider" { // provider.aws.east is not a part of provider.aws
		lengths = []int{3, 2}
	}
	for _, length := range lengths {
		if len(path) >= length {
			if cell := module.Cell(keyOf(path[:length])); cell != nil {
				return cell, path[length:]
			}
		}
	}
	return nil, nil
}

func keyOf(path address.Path) (key string) {
	for _, step := range path {
		key += "." + step.Text()
	}
	return key[1:]
}

func undeclared(module *eval.Module, path address.Path) *NotFound {
	length := 2
	if path[0].Name == "data" || path[0].Name == "ephemeral" {
		length = 3
	}
	wrong := keyOf(path[:min(length, len(path))])
	return &NotFound{Reason: "nothing is declared as " + module.Qualify(wrong), nearest: func() (nearest []string) {
		// The right name in another module is nearer than a wrong one in this.
		for _, other := range module.Result.Modules {
			if len(nearest) < suggestions && other.Cell(wrong) != nil {
				nearest = append(nearest, other.Qualify(wrong))
			}
		}
		var keys []string
		for _, decl := range module.Decls {
			keys = append(keys, decl.Key)
		}
		for _, key := range suggest.Nearest(wrong, keys, suggestions-len(nearest)) {
			nearest = append(nearest, module.Qualify(key))
		}
		return nearest
	}}
}

func pickInstance(cell *eval.Cell, path address.Path) (*eval.Instance, address.Path, *NotFound) {
	switch {
	case cell.Loop == nil && len(cell.Instances) == 1:
		return cell.Instances[0], path, nil
	case len(path) == 0:
		return nil, nil, nil
	case len(cell.Instances) == 0:
		return nil, nil, &NotFound{Reason: cell.Address() + " has no instance", nearest: func() []string { return []string{cell.Address()} }, Empty: cell}
	}
	if instance := cell.Instance(path[0]); instance != nil {
		return instance, path[1:], nil
	}
	missing, rest := &NotFound{Reason: cell.Address() + " has no instance " + path[0].String()}, path[1:]
	missing.Holder, missing.Key = Target{Cell: cell}, path[0].Text()
	if path[0].Kind == address.Attr {
		missing.Reason, rest = cell.Address()+" needs an instance key", path
	}
	missing.nearest = func() (keys []string) {
		for _, instance := range cell.Instances {
			keys = append(keys, instance.Address[len(cell.Address()):])
		}
		return between(cell.Address(), suggest.Nearest(path[0].String(), keys, suggestions), rest.String())
	}
	return nil, nil, missing
}

// inInstance looks in what is written for an instance, and then in the attributes that it is given.
func inInstance(instance *eval.Instance, path address.Path, show redact.Policy) (Target, *NotFound) {
	target, missing := descend(Whole(instance), path, show)
	if missing != nil {
		all := Target{Cell: instance.Cell, Instance: instance, Value: instance.Value(), Unwritten: true}
		if target, still := descend(all, path, show); still == nil {
			return target, nil
		}
	}
	return target, missing
}

// Part finds a part of a value that has no address of its own.
func Part(v cty.Value, path address.Path, show redact.Policy) (Target, bool) {
	target, missing := descend(Target{Value: v}, path, show)
	return target, missing == nil
}

func descend(target Target, path address.Path, show redact.Policy) (Target, *NotFound) {
	for i, step := range path {
		if show.Masks(target.Value) {
			break
		}
		plain, marks := target.Value.Unmark()
		if !plain.IsKnown() || target.Unwritten && isOpenWithout(plain, step) {
			target.Path, target.Value = target.Path.Then(path[i:]...), cty.DynamicVal.WithMarks(marks)
			break
		}
		part, taken, ok := address.Pick(plain, step)
		if !ok {
			return Target{}, noPart(target, plain, step)
		}
		target.Path, target.Value = target.Path.Then(taken), part.WithMarks(marks)
	}
	return target, nil
}

func noPart(target Target, plain cty.Value, step address.Step) *NotFound {
	base := target.Base() + target.Path.String()
	missing := &NotFound{Reason: base + " has no " + step.String(), nearest: func() []string { return []string{base} }}
	if address.IsLeaf(plain) {
		return missing
	}
	if step.Named() {
		missing.Holder, missing.Key = target, step.Text()
	}
	missing.nearest = func() (steps []string) {
		for step := range address.Elements(plain) {
			steps = append(steps, step.String())
		}
		return between(base, suggest.Nearest(step.String(), steps, suggestions), "")
	}
	return missing
}

func between(before string, names []string, after string) []string {
	for i, name := range names {
		names[i] = before + name + after
	}
	return names
}

func isOpenWithout(v cty.Value, step address.Step) bool {
	return open.Is(v) && !v.Type().HasAttribute(step.Text())
}

// KeyPath leads from the value of a for_each to the key of one of its instances.
func KeyPath(instance *eval.Instance) address.Path {
	if instance.Cell.Value.Type().IsSetType() {
		return address.Path{{Kind: address.Member, Member: instance.Key}}
	}
	return address.Path{address.FromKey(instance.Key), {Kind: address.KeyOf}}
}

package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/model"
)

// stateSupplier gives the attributes that a state holds and the block does not write, or ignores.
type stateSupplier struct{}

func (stateSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	stored := i.stored()
	if !ctyval.IsPresent(stored) {
		return attrs
	}
	attrs = i.attributes(stored)
	if ignored := i.Cell.Lifecycle.IgnoreChanges; len(ignored) > 0 {
		applied := complete(cty.EmptyObjectVal, stored, i.Cell.Layout, nil)
		for _, path := range ignored {
			attrs = keepApplied(attrs, applied, path)
		}
	}
	return attrs
}

func (stateSupplier) Origin(i *Instance, path address.Path) SuppliedOrigin {
	if i.KeepsApplied(path) {
		return SuppliedOrigin{Kind: model.FromState, Range: i.Cell.Lifecycle.Range, Note: "from state, under ignore_changes"}
	}
	return SuppliedOrigin{Kind: model.FromState, Note: "from state"}
}

// stored gives the instance's object in the state, or cty.NilVal if a plan would not keep it.
func (i *Instance) stored() cty.Value {
	stored := i.Cell.Module.Result.State[i.Address]
	if !ctyval.IsPresent(stored) || i.Cell.Kind == model.BlockModule || i.Cell.ReadAtApply() {
		return cty.NilVal
	}
	const triggers = "triggers_replace"
	if i.Cell.Type == "terraform_data" && !i.ignores(address.Path{{Name: triggers}}) {
		now, before := attribute(i.Written, triggers), attribute(stored, triggers)
		if ctyval.IsPresent(now) && ctyval.IsPresent(before) && now.IsWhollyKnown() && !model.Reveal(now).Equal(model.Reveal(before)) {
			return cty.NilVal
		}
	}
	return stored
}

// KeepsApplied reports whether ignore_changes makes a part keep the value in the state, whatever is written.
func (i *Instance) KeepsApplied(path address.Path) bool {
	return i.ignores(path) && ctyval.IsPresent(i.stored())
}

func (i *Instance) ignores(path address.Path) bool {
	return slices.ContainsFunc(i.Cell.Lifecycle.IgnoreChanges, func(ignored address.Path) bool {
		return len(ignored) <= len(path) &&
			slices.EqualFunc(ignored, path[:len(ignored)], func(a, b address.Step) bool { return a.Text() == b.Text() })
	})
}

// keepApplied gives a value whose part at a path is as it was applied. A map's key comes and goes with it.
func keepApplied(now, applied cty.Value, path address.Path) cty.Value {
	if len(path) == 0 {
		return applied.WithSameMarks(now)
	}
	plain, marks := now.Unmark()
	if !plain.IsKnown() || plain.IsNull() || !plain.CanIterateElements() {
		return now
	}
	key := path[0].Text()
	before, existed := address.Follow(applied, path[:1])
	if plain.Type().IsMapType() && len(path) == 1 {
		parts := map[string]cty.Value{key: before}
		for name, part := range plain.AsValueMap() {
			if name != key {
				parts[name] = part
			}
		}
		if !existed {
			delete(parts, key)
		}
		if len(parts) == 0 {
			return cty.MapValEmpty(plain.Type().ElementType()).WithMarks(marks)
		}
		return open.MapOf(parts).WithMarks(marks)
	}
	if !existed {
		return now
	}
	return open.MapParts(now, func(name string, n int, part cty.Value) cty.Value {
		if name == key || name == "" && address.At(n).Text() == key {
			return keepApplied(part, before, path[1:])
		}
		return part
	})
}

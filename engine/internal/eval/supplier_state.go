package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// stateSupplier gives the attributes that a state holds and the block does not write, or ignores.
type stateSupplier struct{}

func (stateSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	if i.MayBeReplaced() {
		return i.withoutIgnored(attrs)
	}
	stored := i.stored
	if !ctyval.IsPresent(stored) {
		return attrs
	}
	attrs = i.attributes(stored)
	if ignored := i.Ignored(); len(ignored) > 0 {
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

// fate is what a plan would do with an instance's object in the state.
type fate uint8

const (
	// notStored is also the fate of a data source that would be read with other arguments, or later.
	notStored fate = iota
	kept
	updated
	// mayBeReplaced is for what only the provider can decide, which it has done by the time of a plan.
	mayBeReplaced
	replaced
)

// settleFate compares what is written with the state. It runs with the block's evaluation, since it may read other cells.
func (i *Instance) settleFate() {
	c := i.Cell
	object, isStored := c.Module.Result.State[i.Address]
	if !isStored || !c.IsResource() || c.ReadAtApply() {
		return
	}
	edits := i.editsSince(object.Value)
	if c.Kind != model.BlockResource {
		if len(edits) == 0 && !c.waitsFor((*Instance).changes) {
			i.fate, i.stored = kept, object.Value
		}
		return
	}
	i.fate = max(kept, i.triggeredFate())
	var renewed []string
	for _, e := range edits {
		verdict := i.judge(object.Value, e)
		// Another provider may store a value in a form of its own, and plan no change.
		differs := storesAsWritten(c.Type) && !e.isHidden && (c.bodyTaint&expr.Offline == 0 || e.written.IsKnown())
		switch {
		case verdict.Changes == schema.Never:
		case verdict.Replaces == schema.Never:
			i.fate, renewed = max(i.fate, updated), slices.Concat(renewed, verdict.Renews, renewedBy(e, object.Value))
		case differs && min(verdict.Changes, verdict.Replaces) == schema.Surely:
			i.fate = replaced
		default:
			i.fate = max(i.fate, mayBeReplaced)
		}
	}
	switch i.fate {
	case kept:
		i.stored = object.Value
	case updated:
		plain, marks := object.Value.Unmark()
		attrs := plain.AsValueMap()
		maps.DeleteFunc(attrs, func(name string, _ cty.Value) bool { return slices.Contains(renewed, name) && !i.ignoresPartOf(name) })
		i.stored = cty.ObjectVal(attrs).WithMarks(marks)
	case mayBeReplaced:
		c.referenced.suppliedTaint |= expr.Offline
	}
}

const terraformData = "terraform_data"

// changes reports whether a plan may have an action for a managed instance.
func (i *Instance) changes() bool { return i.fate != kept }

// MayBeReplaced reports whether the state is left out for an instance, since the provider may replace it.
func (i *Instance) MayBeReplaced() bool { return i.fate == mayBeReplaced }

// triggeredFate applies replace_triggered_by, which acts if what it names changes.
func (i *Instance) triggeredFate() fate {
	module := i.Cell.Module
	for _, e := range i.Cell.Lifecycle.ReplaceTriggeredBy {
		named, _ := e.Value(i.Scope(module.Result.Run)) // with an error it is unknown
		for _, ref := range expr.OuterRefs(e) {
			if target := module.Target(ref); target != nil && module.Cells[target.Index].triggers(named) {
				return mayBeReplaced
			}
		}
	}
	return notStored
}

// triggers reports whether the part of a resource that replace_triggered_by names may change. An id that is still known does not.
func (c *Cell) triggers(named cty.Value) bool {
	for _, instance := range c.Instances {
		switch id := attribute(instance.Value(), "id"); {
		case !ctyval.IsScalar(id):
		case id.RawEquals(named):
			return false
		case ctyval.IsPresent(attribute(named, "id")) && id.RawEquals(attribute(named, "id")):
			return instance.changes()
		}
	}
	return !c.ready() || c.anyResource((*Instance).changes)
}

// renewedBy names the stored attributes that an update may change whatever the rules say: the
// edited one, the tags with the provider's defaults, and a version that counts up.
func renewedBy(e change, stored cty.Value) []string {
	names := []string{e.path[0].Name}
	if names[0] == "tags" || names[0] == "labels" {
		return append(names, "tags_all", "effective_labels", "terraform_labels")
	}
	for name := range stored.Type().AttributeTypes() {
		if strings.Contains(name, "version") || strings.HasPrefix(name, "qualified_") {
			names = append(names, name)
		}
	}
	return names
}

// withoutIgnored leaves unknown each argument that is the applied one or the written one, as the provider decides.
func (i *Instance) withoutIgnored(attrs cty.Value) cty.Value {
	stored := i.Cell.Module.Result.State[i.Address].Value
	return open.MapParts(attrs, func(name string, _ int, part cty.Value) cty.Value {
		old := attribute(stored, name)
		if !i.ignoresPartOf(name) || !ctyval.IsPresent(old) || ctyval.IsScalar(part) && ctyval.Unmarked(part).RawEquals(ctyval.Unmarked(old)) {
			return part
		}
		return cty.UnknownVal(part.Type()).WithSameMarks(part)
	})
}

// lacksTypes reports whether the instance's attributes may come from JSON that does not tell a set from a list.
func (i *Instance) lacksTypes() bool {
	r, block := i.Cell.Module.Result, i.Cell.Layout.Schema
	if r.suppliesNothing() || block != nil && !block.ImpliedType().HasDynamicTypes() {
		return false
	}
	_, isStored := r.State[i.Address]
	return isStored && (block == nil || r.State[i.Address].LacksTypes) || r.Plan.Real != nil && r.Plan.Real.After[i.Address].LacksTypes
}

// KeepsApplied reports whether ignore_changes makes a part keep the value in the state, whatever is written.
func (i *Instance) KeepsApplied(path address.Path) bool {
	return i.ignores(path) && ctyval.IsPresent(i.stored)
}

func (i *Instance) ignores(path address.Path) bool {
	return slices.ContainsFunc(i.Ignored(), func(ignored address.Path) bool {
		return len(ignored) <= len(path) &&
			slices.EqualFunc(ignored, path[:len(ignored)], func(a, b address.Step) bool { return a.Text() == b.Text() })
	})
}

func (i *Instance) ignoresPartOf(argument string) bool {
	return slices.ContainsFunc(i.Ignored(), func(path address.Path) bool { return len(path) == 0 || path[0].Text() == argument })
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

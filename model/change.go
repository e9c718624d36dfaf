package model

import "slices"

// ChangeKind says how something differs between two snapshots.
type ChangeKind string

// The kinds of change. A moved instance has the same values under another key,
// so Terraform would destroy it and create it again.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
	Moved   ChangeKind = "moved"
)

// Change is one instance, variable, local or output that differs.
type Change struct {
	Kind ChangeKind
	// Block is the kind of block that it belongs to, and Parent its address.
	Block   BlockKind
	Parent  string
	Address string
	// From is the earlier address of a moved instance.
	From string
	// Before or After is absent for what is on one side only.
	Before, After Value
	// Kept is set if a moved block, or the implied move to or from [0], carries From to Address, so
	// that Terraform keeps the object. Kind is then Moved if the values are equal, and otherwise Changed.
	Kept bool
	// Forgotten is set if a removed block leaves the object in place, Protected if prevent_destroy
	// forbids destroying it, and Ignored if it changes only under ignore_changes.
	Forgotten, Protected, Ignored bool
}

// LeafChange is one leaf that differs between two values.
type LeafChange struct {
	Kind ChangeKind
	// Path continues the address of the whole, as in .metadata[0].name.
	Path          string
	Before, After Value
	// From is the Path of Before, where an element of a list changed its position too.
	From string
}

// Leaves compares Before with After. It gives nothing unless both are present.
// Lists are aligned, so an element that only moves up or down is no change.
// A removed leaf has the path that it had, and any other the path that it has.
func (c Change) Leaves() []LeafChange {
	if c.Before.Kind() == KindAbsent || c.After.Kind() == KindAbsent {
		return nil
	}
	return compare(nil, Child{Value: c.Before}, Child{Value: c.After})
}

// compare takes two parts, each with its whole path as its Step.
func compare(found []LeafChange, old, now Child) []LeafChange {
	before, after := old.Value, now.Value
	switch {
	case before.Equal(after):
		return found
	case before.Len() == 0 && after.Len() == 0 && before.Kind() != KindAbsent && after.Kind() != KindAbsent:
		change := LeafChange{Kind: Changed, Path: now.Step, Before: before, After: after}
		if old.Step != now.Step {
			change.From = old.Step
		}
		return append(found, change)
	case before.Kind() != after.Kind():
		return oneSided(oneSided(found, Removed, old.Step, before), Added, now.Step, after)
	}
	pairUp := pairByKey
	if before.Kind() == KindList {
		pairUp = align
	}
	for _, p := range pairUp(slices.Collect(before.Children()), slices.Collect(after.Children())) {
		p.old.Step, p.now.Step = old.Step+p.old.Step, now.Step+p.now.Step
		found = compare(found, p.old, p.now)
	}
	return found
}

func oneSided(found []LeafChange, kind ChangeKind, path string, whole Value) []LeafChange {
	for rest, leaf := range whole.Leaves() {
		change := LeafChange{Kind: kind, Path: path + rest, Before: leaf}
		if kind == Added {
			change.Before, change.After = Value{}, leaf
		}
		found = append(found, change)
	}
	return found
}

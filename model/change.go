package model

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
}

// LeafChange is one leaf that differs between two values.
type LeafChange struct {
	Kind ChangeKind
	// Path continues the address of the whole, as in .metadata[0].name.
	Path          string
	Before, After Value
}

// Leaves compares Before with After. It gives nothing unless both are present.
func (c Change) Leaves() []LeafChange {
	if c.Before.Kind() == KindAbsent || c.After.Kind() == KindAbsent {
		return nil
	}
	return compare(nil, "", c.Before, c.After)
}

func compare(found []LeafChange, path string, before, after Value) []LeafChange {
	switch {
	case before.Equal(after):
		return found
	case before.Len() == 0 && after.Len() == 0:
		return append(found, LeafChange{Changed, path, before, after})
	case before.Kind() != after.Kind():
		return oneSided(oneSided(found, Removed, path, before), Added, path, after)
	}
	earlier := make(map[string]Value, before.Len())
	for child := range before.Children() {
		earlier[child.Key] = child.Value
	}
	for child := range after.Children() {
		if old, both := earlier[child.Key]; both {
			found = compare(found, path+child.Step, old, child.Value)
			delete(earlier, child.Key)
		} else {
			found = oneSided(found, Added, path+child.Step, child.Value)
		}
	}
	for child := range before.Children() {
		if _, gone := earlier[child.Key]; gone {
			found = oneSided(found, Removed, path+child.Step, child.Value)
		}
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

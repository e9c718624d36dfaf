package model

// ChangeKind says how something differs between two snapshots.
type ChangeKind string

// The kinds of change. A moved instance has the same values under a new address, and its old one is gone.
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
	// Effect is what a plan does to a managed instance. It is nil if it does nothing, or if only values were compared.
	Effect *Effect
	// Ignored is set if ignore_changes keeps the change out of a plan.
	Ignored bool
	// FindLeaves puts off the work of Leaves until they are wanted.
	FindLeaves func() []LeafChange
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

// Leaves lists the parts of a Changed value that differ. Lists are aligned, so an element that only moves up or down
// is no change. A removed leaf has the path that it had, and any other the path that it has.
func (c Change) Leaves() []LeafChange {
	if c.FindLeaves == nil {
		return nil
	}
	return c.FindLeaves()
}

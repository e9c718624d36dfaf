package model

// FromRoot is the kind of an output of another root, where a trace goes no further.
const FromRoot OriginKind = "root"

// OtherRoot names an environment of another root module. The zero OtherRoot is none.
type OtherRoot struct {
	// Root is a path in the file system, and Environment the Name of one of its environments.
	Root, Environment string
	// Name is the root's path from the top of the repository.
	Name string
}

// IsZero reports whether it names no root.
func (o OtherRoot) IsZero() bool { return o.Root == "" }

// Is reports whether it names an environment.
func (o OtherRoot) Is(e Environment) bool { return o.Root == e.Root && o.Environment == e.Name }

// String gives "network", or "network (prod)" for a root with environments.
func (o OtherRoot) String() string {
	if o.Environment == DefaultEnvironment {
		return o.Name
	}
	return o.Name + " (" + o.Environment + ")"
}

// RootLink is a data source or a Terragrunt dependency that reads the outputs of a state.
type RootLink struct {
	// Address is that of the data source's instance, or dependency.NAME.
	Address string
	// To writes that state. Where it is zero, Reason says why.
	To     OtherRoot
	Reason string
}

// LinkedRoot is one root's part in an environment as a whole.
type LinkedRoot struct {
	OtherRoot
	// Snapshot has no Root if the environment does not load, and then one diagnostic.
	Snapshot Snapshot
	Links    []RootLink
	// Reads are the roots that its links lead to, and Feeds those that read it, each once.
	Reads, Feeds []OtherRoot
}

// InOrder puts each item after those that it needs, and otherwise keeps the order. A circle is cut where it closes.
func InOrder[T comparable](items []T, needs func(T) []T) (ordered []T) {
	seen := map[T]bool{}
	var add func(T)
	add = func(item T) {
		if seen[item] {
			return
		}
		seen[item] = true
		for _, needed := range needs(item) {
			add(needed)
		}
		ordered = append(ordered, item)
	}
	for _, item := range items {
		add(item)
	}
	return ordered
}

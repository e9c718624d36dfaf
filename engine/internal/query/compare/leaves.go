package compare

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// alignChildren pairs the children of two maps, or of two lists.
func alignChildren(kind model.Kind, before, after []model.Child) []Match {
	if kind == model.KindMap {
		key := func(c model.Child) string { return c.Key }
		return ByKey(Each(before, key), Each(after, key))
	}
	value := func(c model.Child) model.Value { return c.Value }
	return Align(Each(before, value), Each(after, value))
}

// Leaves lists the leaves that differ between two values. It gives nothing unless both are present.
func Leaves(before, after model.Value) []model.LeafChange {
	if isAbsent(before) || isAbsent(after) {
		return nil
	}
	return appendLeaves(nil, model.Child{Value: before}, model.Child{Value: after})
}

// appendLeaves adds the leaves that differ between two parts. The Step of each part is its whole path.
func appendLeaves(found []model.LeafChange, old, now model.Child) []model.LeafChange {
	before, after := old.Value, now.Value
	isLeaf := func(v model.Value) bool { return v.Len() == 0 && !isAbsent(v) }
	switch {
	case before.Equal(after):
	case isLeaf(before) && isLeaf(after):
		change := model.LeafChange{Kind: model.Changed, Path: now.Step, Before: before, After: after}
		if old.Step != now.Step {
			change.From = old.Step
		}
		found = append(found, change)
	case before.Kind() != after.Kind():
		for path, leaf := range before.Leaves() {
			found = append(found, model.LeafChange{Kind: model.Removed, Path: old.Step + path, Before: leaf})
		}
		for path, leaf := range after.Leaves() {
			found = append(found, model.LeafChange{Kind: model.Added, Path: now.Step + path, After: leaf})
		}
	default:
		earlier, later := slices.Collect(before.Children()), slices.Collect(after.Children())
		for _, m := range alignChildren(before.Kind(), earlier, later) {
			a, b := At(earlier, m.Old, model.Child{}), At(later, m.Now, model.Child{})
			a.Step, b.Step = old.Step+a.Step, now.Step+b.Step
			found = appendLeaves(found, a, b)
		}
	}
	return found
}

func isAbsent(v model.Value) bool { return v.Kind() == model.KindAbsent }

package inspect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	// fewLeaves is the most in a collection that starts open.
	fewLeaves = 12
	// fewKeys is the most in an outermost object that starts open, whatever they hold.
	fewKeys = 20
	// fewChanges is the most changed leaves that open every collection around them.
	fewChanges = 40
	// firstRows is how many elements of a collection, or matches of a filter, are listed before a row that counts the rest.
	firstRows = 1000
	// fewNulls is how many nulls may stay in order among the other elements.
	fewNulls = 4
)

// row is a leaf, a collection that folds, or the count of the elements that are not listed.
type row struct {
	// name is the part of path that the rows above do not give.
	path, name    string
	depth         int
	value, before model.Value
	change        model.ChangeKind
	reason        *model.Provenance
	folds, open   bool
	// unlisted counts the rest of the collection at path.
	unlisted int
}

// marks indexes the changes to a value.
type marks struct {
	// at has each changed leaf, and each collection around one.
	at      map[string]model.LeafChange
	removed []model.LeafChange
	count   int
}

func indexChanges(subject *Subject) marks {
	leaves := subject.Change.Leaves()
	if subject.Change.Before.Kind() == model.KindAbsent {
		leaves = subject.Effect.Leaves // A real plan has no earlier snapshot.
	}
	m := marks{at: map[string]model.LeafChange{}}
	for _, leaf := range leaves {
		if leaf.Kind == model.Removed {
			m.removed = append(m.removed, leaf)
			continue
		}
		for whole := range view.Enclosing(leaf.Path) {
			m.at[whole] = model.LeafChange{Kind: model.Changed}
		}
		m.at[leaf.Path] = leaf
		m.count++
	}
	return m
}

// rowBuilder lists the open part of a value, and never looks into the rest.
type rowBuilder struct {
	marks marks
	// folds holds the user's choices, and extra how many more elements of a collection they asked for.
	folds map[string]bool
	extra map[string]int
	// wanted is a path that must have a row.
	wanted string
	rows   []row
}

func (b *rowBuilder) subject(subject *Subject) {
	for n := range subject.Reasons {
		reason := &subject.Reasons[n]
		b.rows = append(b.rows, row{path: reason.Address, name: reason.Address, value: reason.Value, reason: reason})
	}
	if subject.Value.Len() > 0 {
		b.elements("", subject.Value, 0)
	} else if subject.Value.Kind() != model.KindAbsent {
		b.rows = append(b.rows, b.marks.row("", "", subject.Value))
	}
	for _, gone := range b.marks.removed[:min(len(b.marks.removed), firstRows)] {
		b.rows = append(b.rows, row{path: gone.Path, name: gone.Path, value: gone.Before, change: model.Removed})
	}
}

func (m marks) row(path, name string, value model.Value) row {
	return row{path: path, name: name, value: value, change: m.at[path].Kind, before: m.at[path].Before}
}

func (b *rowBuilder) elements(path string, value model.Value, depth int) {
	var all []model.Child
	limit := firstRows + b.extra[path]
	wanted, seeking := strings.CutPrefix(b.wanted, path)
	for child := range value.Children() {
		isWanted := seeking && model.Within(wanted, child.Step)
		if len(all) < limit || isWanted {
			all = append(all, child)
		}
		if seeking = seeking && !isWanted && wanted != ""; len(all) >= limit && !seeking {
			break
		}
	}
	// A public module passes dozens of nulls to each resource. They go last, to keep what is set in sight.
	isPlainNull := func(c model.Child) bool {
		return c.Value.Kind() == model.KindNull && b.marks.at[path+c.Step].Kind == ""
	}
	if nulls := slices.DeleteFunc(slices.Clone(all), func(c model.Child) bool { return !isPlainNull(c) }); len(nulls) > fewNulls {
		all = append(slices.DeleteFunc(all, isPlainNull), nulls...)
	}
	for _, child := range all {
		b.element(path, child, depth, value.Len() == 1)
	}
	if rest := value.Len() - len(all); rest > 0 {
		b.rows = append(b.rows, row{path: path, depth: depth, unlisted: rest})
	}
}

func (b *rowBuilder) element(parent string, child model.Child, depth int, alone bool) {
	// A collection of one shares its element's row, as in metadata[0].name.
	for child.Value.Len() == 1 {
		for only := range child.Value.Children() {
			child.Step, child.Value = child.Step+only.Step, only.Value
		}
	}
	r := b.marks.row(parent+child.Step, child.Step, child.Value)
	r.depth, r.folds = depth, r.value.Len() > 0
	if r.folds {
		if len(b.wanted) > len(r.path) && model.Within(b.wanted, r.path) {
			b.folds[r.path] = true
		}
		open, chosen := b.folds[r.path]
		r.open = open || !chosen && (alone || b.startsOpen(r))
	}
	b.rows = append(b.rows, r)
	if r.open {
		b.elements(r.path, r.value, depth+1)
	}
}

func (b *rowBuilder) startsOpen(r row) bool {
	showsChange := r.change != "" && b.marks.count <= fewChanges
	isSmallOuterObject := r.depth == 0 && r.value.Kind() == model.KindMap && r.value.Len() <= fewKeys
	return showsChange || isSmallOuterObject || countLeaves(r.value, fewLeaves) <= fewLeaves
}

// countLeaves stops once the count is over a limit.
func countLeaves(value model.Value, limit int) (count int) {
	if size := value.Len(); size == 0 || size > limit {
		return max(size, 1)
	}
	for child := range value.Children() {
		if count += countLeaves(child.Value, limit-count); count > limit {
			break
		}
	}
	return count
}

// matches lists the leaves whose path or value a filter accepts, each by its whole path.
func matches(ctx context.Context, value model.Value, filter widget.Filter, m marks, limit int) ([]row, error) {
	var rows []row
	rest := 0
	for path, leaf := range value.Leaves() {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !filter.Match(path + " " + leaf.Content()):
		case len(rows) < limit:
			rows = append(rows, m.row(path, path, leaf))
		default:
			rest++
		}
	}
	if rest > 0 {
		rows = append(rows, row{unlisted: rest})
	}
	return rows, nil
}

func (r row) label() string { return cmp.Or(strings.TrimPrefix(r.name, "."), "value") }

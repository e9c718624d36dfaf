package inspect

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	// firstLeaves is how many are listed at once. The rest come in the background.
	firstLeaves = 200
	// fewNulls is how many nulls may stay in order among the other leaves.
	fewNulls = 4
)

type leaf struct {
	path          string
	value, before model.Value
	change        model.ChangeKind
	reason        *model.Provenance
	// text is what the filter searches, made ahead as there may be very many leaves.
	text string
}

// leafList is the pane of attributes.
type leafList struct {
	widget.List
	shell   view.Shell
	subject *Subject
	filter  widget.Filter
	// wanted is the path that the user last chose. It outlives the subject.
	wanted    string
	all, rows []*leaf
	partial   bool
	rest      view.Answer[*Subject, []*leaf]

	traced map[string]*model.Provenance
	// asked names the paths that are being traced.
	asked  string
	cancel func()
}

func (l *leafList) show(subject *Subject) {
	l.stopTracing()
	l.subject, l.traced = subject, map[string]*model.Provenance{}
	l.all = searchable(flatten(subject, firstLeaves))
	l.partial = len(l.all) >= firstLeaves
	l.applyFilter()
}

// complete swaps in the whole list of a large value once it is ready.
func (l *leafList) complete() {
	subject := l.subject
	whole := func(context.Context) ([]*leaf, error) { return searchable(flatten(subject, math.MaxInt)), nil }
	if l.partial && l.rest.Get(l.shell, subject, whole) {
		l.all, l.partial = l.rest.Value, false
		l.applyFilter()
	}
}

func searchable(leaves []leaf) []*leaf {
	rows := make([]*leaf, len(leaves))
	for n := range leaves {
		rows[n] = &leaves[n]
		rows[n].text = strings.ToLower(rows[n].path + " " + rows[n].value.Brief(200))
	}
	return rows
}

func flatten(subject *Subject, limit int) []leaf {
	var leaves []leaf
	for n := range subject.Reasons {
		reason := &subject.Reasons[n]
		leaves = append(leaves, leaf{path: reason.Address, value: reason.Value, reason: reason})
	}
	for path, value := range subject.Value.Leaves() {
		leaves = append(leaves, leaf{path: path, value: value})
		if len(leaves) >= limit {
			return leaves
		}
	}
	return nullsLast(markChanges(leaves, subject))
}

func markChanges(leaves []leaf, subject *Subject) []leaf {
	changes := model.Change{Before: subject.Before, After: subject.Value}.Leaves()
	if len(changes) == 0 {
		return leaves
	}
	index := make(map[string]int, len(leaves))
	for n, leaf := range leaves {
		index[leaf.path] = n
	}
	for _, change := range changes {
		if n, ok := index[change.Path]; ok {
			leaves[n].change, leaves[n].before = change.Kind, change.Before
		} else if change.Kind == model.Removed {
			leaves = append(leaves, leaf{path: change.Path, value: change.Before, change: model.Removed})
		}
	}
	return leaves
}

// nullsLast keeps what is set in sight: a public module passes dozens of nulls
// to each resource.
func nullsLast(leaves []leaf) []leaf {
	var set, nulls []leaf
	for _, leaf := range leaves {
		if leaf.value.Kind() == model.KindNull && leaf.change == "" {
			nulls = append(nulls, leaf)
		} else {
			set = append(set, leaf)
		}
	}
	if len(nulls) <= fewNulls {
		return leaves
	}
	return append(set, nulls...)
}

// applyFilter applies the filter and finds the cursor's row: the wanted path, or
// else the first change.
func (l *leafList) applyFilter() {
	l.rows = widget.Matching(&l.filter, l.all, func(leaf *leaf) string { return leaf.text })
	at := -1
	if l.wanted != "" {
		at = slices.IndexFunc(l.rows, func(leaf *leaf) bool { return view.Overlap(leaf.path, l.wanted) })
	}
	if at < 0 {
		at = slices.IndexFunc(l.rows, func(leaf *leaf) bool { return leaf.change != "" })
	}
	l.Select(at, len(l.rows))
}

func (l *leafList) selected() leaf {
	if l.Cursor >= len(l.rows) {
		return leaf{}
	}
	return *l.rows[l.Cursor]
}

func (l *leafList) bindings() []view.Binding {
	moves := l.Bindings(len(l.rows), func() { l.wanted = l.selected().path })
	return append(moves, l.filter.Bindings(l.shell, l.applyFilter)...)
}

func (l *leafList) pane(scene *view.Scene, notes draw.Block, focused bool) draw.Pane {
	body := func(size draw.Size) draw.Block {
		if len(l.rows) == 0 {
			return append(notes, l.filter.Empty("", size)...)
		}
		shown := notes[:min(len(notes), max(size.Height-min(len(l.rows), 2), 0))]
		size.Height -= len(shown)
		from, to := l.Window(len(l.rows), size.Height)
		l.trace(l.rows[from:to])
		cells := func(n int) []draw.Line { return l.cells(scene, *l.rows[n]) }
		return slices.Concat(shown, l.DrawTable(size, len(l.rows), focused, cells, draw.Path, draw.Prose, draw.Path))
	}
	return draw.Pane{
		Title: l.filter.Title(l.subject.Title), Note: l.Position(len(l.rows)),
		Focused: focused, Rows: len(notes) + len(l.rows), Body: body,
	}
}

func (l *leafList) cells(scene *view.Scene, leaf leaf) []draw.Line {
	name := strings.TrimPrefix(leaf.path, ".")
	if name == "" {
		name = "value"
	}
	if leaf.change == model.Removed {
		gone := draw.Dim | draw.Strike
		return []draw.Line{draw.ChangeSign(leaf.change).Join(draw.Space(1)).Add(gone, name), draw.Text(gone, leaf.value.Brief(200)), nil}
	}
	label := draw.ChangeSign(leaf.change).Add(draw.Plain, " "+name)
	if l.subject.Address != "" && leaf.path != "" {
		label = label.Join(draw.Badge(scene.Problems.On(l.subject.Address, leaf.path)))
	}
	value, origin := draw.Value(leaf.value), draw.Line(nil)
	if provenance := l.provenance(leaf); provenance != nil {
		origin = draw.Origins(provenance.Origins)
		if provenance.Partial != "" {
			value = draw.Text(draw.Unknown, provenance.Partial[:min(len(provenance.Partial), 400)])
		}
	}
	if leaf.change == model.Changed {
		if leaf.value.Kind() == model.KindNull {
			// Left dim, it would run into the words that follow.
			value = draw.Text(draw.Warning, value.String())
		}
		value = value.Add(draw.Dim, " was "+leaf.before.Brief(200))
	}
	return []draw.Line{label, value, origin}
}

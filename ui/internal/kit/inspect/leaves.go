package inspect

import (
	"cmp"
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
	widget.FilterList[*leaf]
	shell   view.Shell
	subject *Subject
	// partial is set while only the first leaves are listed, and rest is making the whole list.
	partial bool
	rest    view.Answer[*Subject, []*leaf]

	traced map[string]*model.Provenance
	// asked names the paths that are being traced.
	asked  string
	cancel func()
}

func newLeafList(shell view.Shell) leafList {
	return leafList{shell: shell, cancel: func() {}, FilterList: widget.FilterList[*leaf]{
		Key:  func(leaf *leaf) string { return leaf.path },
		Text: func(leaf *leaf) string { return leaf.text },
		Near: func(leaf *leaf, path string) bool { return view.Overlap(leaf.path, path) },
	}}
}

func (l *leafList) show(subject *Subject) {
	l.cancel()
	l.subject, l.traced, l.asked = subject, map[string]*model.Provenance{}, ""
	l.set(searchable(flatten(subject, firstLeaves)))
	l.partial = len(l.All) >= firstLeaves
}

// loadRest swaps in the whole list of a large value once it is ready.
func (l *leafList) loadRest() {
	subject := l.subject
	whole := func(context.Context) ([]*leaf, error) { return searchable(flatten(subject, math.MaxInt)), nil }
	if l.partial && l.rest.Get(l.shell, subject, whole) {
		l.partial = false
		l.set(l.rest.Value)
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
	changes := subject.Change.Leaves()
	if len(changes) == 0 {
		return leaves
	}
	index := make(map[string]int, len(leaves))
	for n, leaf := range leaves {
		index[leaf.path] = n
	}
	for _, change := range changes {
		if n, ok := index[change.Path]; ok && change.Kind != model.Removed {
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

// set lists some leaves, with the cursor on the wanted path or else on the first change.
func (l *leafList) set(leaves []*leaf) {
	l.Cursor = 0
	if !l.Filter.On() {
		l.Cursor = slices.IndexFunc(leaves, func(leaf *leaf) bool { return leaf.change != "" })
	}
	l.Set(leaves)
}

func (l *leafList) selected() leaf { return *cmp.Or(l.Current(), &leaf{}) }

func (l *leafList) pane(scene *view.Scene, notes draw.Block, focused bool) draw.Pane {
	body := func(size draw.Size) draw.Block {
		if len(l.Rows) == 0 {
			return append(notes, l.Filter.Empty("", size)...)
		}
		shown := notes[:min(len(notes), max(size.Height-min(len(l.Rows), 2), 0))]
		size.Height -= len(shown)
		from, to := l.Window(len(l.Rows), size.Height)
		l.trace(l.Rows[from:to])
		cells := func(n int) []draw.Line { return l.cells(scene, *l.Rows[n]) }
		return slices.Concat(shown, l.DrawTable(size, len(l.Rows), focused, cells, draw.Path, draw.Prose, draw.Path))
	}
	return draw.Pane{
		Title: l.Filter.Title(l.subject.Title), Note: l.Position(len(l.Rows)),
		Focused: focused, Rows: len(notes) + len(l.Rows), Body: body,
	}
}

func (l *leafList) cells(scene *view.Scene, leaf leaf) []draw.Line {
	name := cmp.Or(strings.TrimPrefix(leaf.path, "."), "value")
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

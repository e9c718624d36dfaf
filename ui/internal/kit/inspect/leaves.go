package inspect

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// smallValue is the most leaves that are compared at once. A larger value is compared in the background.
const smallValue = 200

// leafList is the pane of attributes: a tree that folds, or the leaves that a filter finds.
type leafList struct {
	widget.List
	rowBuilder
	shell   view.Shell
	subject *Subject

	filter widget.Filter
	found  view.Answer[search, []row]
	// searched is the search whose matches are the rows.
	searched search
	// unmarked is set until a large value has been compared.
	unmarked bool
	compared view.Answer[*Subject, marks]

	traced map[string]*tracedLeaf
	// tracing lets one batch finish before the next, since a screen drawn at two sizes asks for two. A failure leaves it set.
	tracing bool
	cancel  func()
}

type search struct {
	subject        *Subject
	text           string
	limit, changes int
}

func newLeafList(shell view.Shell) leafList {
	return leafList{shell: shell, cancel: func() {}, subject: &Subject{}, rowBuilder: rowBuilder{folds: map[string]bool{}, extra: map[string]int{}}}
}

func (l *leafList) show(subject *Subject) {
	l.cancel()
	isNew := subject.Title != l.subject.Title || len(l.subject.Effect.ReplacePaths) == 0
	if subject.Title != l.subject.Title {
		clear(l.folds)
		clear(l.extra)
	}
	l.subject, l.traced, l.tracing, l.marks, l.rows = subject, map[string]*tracedLeaf{}, false, marks{}, nil
	l.unmarked = countLeaves(subject.Change.Before, smallValue)+countLeaves(subject.Change.After, smallValue) > 2*smallValue
	if !l.unmarked {
		l.marks = indexChanges(subject)
	}
	if len(subject.Effect.ReplacePaths) > 0 && isNew {
		l.wanted = subject.Effect.ReplacePaths[0]
	}
	l.rebuild()
}

// update takes in what was worked out in the background.
func (l *leafList) update() {
	subject := l.subject
	if l.unmarked && l.compared.Get(l.shell, subject, func(context.Context) (marks, error) { return indexChanges(subject), nil }) {
		l.unmarked, l.marks = false, l.compared.Value
		l.rebuild()
	}
	if !l.filter.On() {
		return
	}
	filter, changes := l.filter, l.marks
	key := search{subject, filter.Text(), firstRows + l.extra[""], changes.count}
	find := func(ctx context.Context) ([]row, error) {
		return matches(ctx, subject.Value, filter, changes, key.limit)
	}
	if l.found.Get(l.shell, key, find) && l.searched != key {
		l.searched, l.rows = key, l.found.Value
		l.placeCursor()
	}
}

func (l *leafList) rebuild() {
	if !l.filter.On() {
		l.rows, l.searched = nil, search{}
		l.rowBuilder.subject(l.subject)
		l.placeCursor()
	}
}

// placeCursor goes to the wanted path, or else to the first change.
func (l *leafList) placeCursor() {
	at := widget.Prefer(l.rows,
		func(r row) bool { return l.wanted != "" && r.path == l.wanted },
		func(r row) bool { return l.wanted != "" && !r.open && model.Overlap(r.path, l.wanted) },
		func(r row) bool { return l.wanted != "" && model.Within(r.path, l.wanted) },
		func(r row) bool { return !r.open && r.change != "" && !l.filter.On() },
		func(r row) bool { return !r.open },
	)
	l.Select(at, len(l.rows))
}

func (l *leafList) selected() row { return widget.At(l.rows, l.Cursor) }

func (l *leafList) remember() {
	if r := l.selected(); len(l.rows) > 0 && r.unlisted == 0 {
		l.wanted = r.path
	}
}

// toggle folds or unfolds the selected collection, or lists more of one.
func (l *leafList) toggle() {
	r := l.selected()
	if r.unlisted > 0 {
		l.extra[r.path] += 4 * (firstRows + l.extra[r.path])
		l.wanted = l.rows[l.Cursor-1].path
	} else {
		l.wanted, l.folds[r.path] = r.path, !r.open
	}
	l.rebuild()
}

// fold closes the selected collection, or goes to the one around the selection. It reports whether there was either.
func (l *leafList) fold() bool {
	r := l.selected()
	switch {
	case r.open:
		l.toggle()
	case r.depth > 0:
		l.Cursor = l.Seek(len(l.rows), -1, func(n int) bool { return l.rows[n].depth < r.depth })
		l.remember()
	default:
		return false
	}
	return true
}

func (l *leafList) bindings() []view.Binding {
	return append(l.Bindings(len(l.rows), l.remember), l.filter.Bindings(l.shell, func() {
		l.remember() // so that clearing a filter stays on the row that it found
		l.rebuild()
	})...)
}

func (l *leafList) pane(scene *view.Scene, notes draw.Block, focused bool) draw.Pane {
	body := func(size draw.Size) draw.Block {
		switch {
		case len(l.rows) > 0:
		case l.filter.On() && l.searched.subject != l.subject:
			return append(notes, widget.Empty("Searching…", size)...)
		default:
			return append(notes, l.filter.Empty("", size)...)
		}
		shown := notes[:min(len(notes), max(size.Height-min(len(l.rows), 2), 0))]
		size.Height -= len(shown)
		from, to := l.Window(len(l.rows), size.Height)
		l.trace(l.rows[from:to])
		var cells [][]draw.Line
		for _, r := range l.rows[from:to] {
			cells = append(cells, l.cells(scene, r, size.Width))
		}
		lines := draw.ValueTable(cells, size.Width-widget.Gutter-1, func(n int) draw.Column {
			if l.rows[from+n].value.Kind() == model.KindUnknown {
				return draw.Path // It shows as an address.
			}
			return draw.Prose
		})
		return slices.Concat(shown, l.Draw(size, len(l.rows), focused, func(n int) draw.Line { return lines[n-from] }))
	}
	return draw.Pane{
		Title: l.filter.Title(l.subject.Title), Note: l.Position(len(l.rows)),
		Focused: focused, Rows: len(notes) + len(l.rows), Body: body,
	}
}

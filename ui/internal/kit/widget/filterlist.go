package widget

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// FilterList is a list of items with a filter. Its cursor stays on the item
// that the user last chose, as the filter, the layer or the files change.
type FilterList[T any] struct {
	// Key identifies an item, usually by its address. It must be set.
	Key func(T) string
	// Text gives what the filter searches. If it is nil, the filter searches Key.
	Text func(T) string
	// Near, if set, accepts an item in place of a wanted key that no row has.
	Near func(item T, wanted string) bool
	// Notice, if set, replaces the title, to say why the list is being shown.
	Notice string

	List
	Filter Filter
	// Rows are those of All that match the filter.
	All, Rows []T
	// Wanted is the key that the user last chose. It is kept through layers that lack it.
	Wanted string

	query  view.Answer[*engine.Snapshot, []T]
	loaded *engine.Snapshot
	// status is shown in place of rows while Load is working, or if it failed.
	status string
}

// Set replaces the items.
func (l *FilterList[T]) Set(items []T) {
	l.All = items
	l.update()
}

// Load asks for a snapshot's items in the background, and reports whether they have arrived.
func (l *FilterList[T]) Load(runner view.Runner, snapshot *engine.Snapshot, query func(context.Context) ([]T, error)) bool {
	if !l.query.Get(runner, snapshot, query) {
		l.status, l.loaded = "Searching…", nil
		return false
	}
	if l.loaded != snapshot {
		l.status, l.loaded = "", snapshot
		if l.query.Err != nil {
			l.status = l.query.Err.Error()
		}
		l.Set(l.query.Value)
	}
	return true
}

// Go moves the cursor to a key, or to what is near it.
func (l *FilterList[T]) Go(key string) {
	l.Wanted = key
	l.update()
}

func (l *FilterList[T]) update() {
	text := l.Text
	if text == nil {
		text = l.Key
	}
	l.Rows = l.All
	if l.Filter.On() {
		l.Rows = slices.DeleteFunc(slices.Clone(l.All), func(item T) bool { return !l.Filter.Match(text(item)) })
	}
	l.Select(l.Cursor, len(l.Rows))
	if l.Wanted == "" || len(l.Rows) == 0 || l.Key(l.Current()) == l.Wanted {
		return
	}
	isNear := func(item T) bool { return l.Near != nil && l.Near(item, l.Wanted) }
	if at := Prefer(l.Rows, func(item T) bool { return l.Key(item) == l.Wanted }, isNear); at >= 0 {
		l.Cursor = at
	}
}

// Current gives the item at the cursor, or the zero value if there are no rows.
func (l *FilterList[T]) Current() T { return At(l.Rows, l.Cursor) }

// Bindings gives the keys that move and filter.
func (l *FilterList[T]) Bindings(shell view.Shell) []view.Binding {
	remember := func() {
		if len(l.Rows) > 0 {
			l.Wanted = l.Key(l.Current())
		}
	}
	return append(l.List.Bindings(len(l.Rows), remember), l.Filter.Bindings(shell, func() {
		remember() // so that clearing a filter stays on the row that it found
		l.Cursor = 0
		l.update()
	})...)
}

// Pane draws the rows as a table, or else the text for an empty list.
func (l *FilterList[T]) Pane(title, empty string, focused bool, cells func(T) []draw.Line, columns ...draw.Column) draw.Pane {
	pane := draw.Pane{Title: l.Filter.Title(title), Note: l.Position(len(l.Rows)), Focused: focused, Rows: len(l.Rows)}
	if l.Notice != "" && !l.Filter.On() && len(l.Rows) > 0 {
		pane.Title = draw.Text(draw.Warning, l.Notice)
	}
	pane.Body = func(size draw.Size) draw.Block {
		switch {
		case len(l.Rows) > 0:
			return l.DrawTable(size, len(l.Rows), focused, func(n int) []draw.Line { return cells(l.Rows[n]) }, columns...)
		case l.status != "":
			return Empty(l.status, size)
		}
		return l.Filter.Empty(empty, size)
	}
	return pane
}

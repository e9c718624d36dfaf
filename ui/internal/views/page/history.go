package page

import (
	"context"
	"slices"
	"sync"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// History lists the commits that changed a value, as they are found.
type History struct {
	view.Base
	stop    func()
	address string
	list    widget.FilterList[engine.HistoryEntry]
	isDone  bool
	failure error
	// The search adds to found, and the spinner's ticks draw it.
	mu    sync.Mutex
	found []engine.HistoryEntry
}

// NewHistory starts a search, and returns its page.
func NewHistory(shell view.Shell, address string, search func(context.Context, func(engine.HistoryEntry) error) error) *History {
	h := &History{Base: view.Base{Shell: shell}, address: address}
	h.list.Key = func(entry engine.HistoryEntry) string { return entry.ID + " " + entry.Subject + " " + entry.Gap }
	h.stop = shell.Start(func(ctx context.Context) error {
		return search(ctx, func(entry engine.HistoryEntry) error {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.found = append(h.found, entry)
			return nil
		})
	}, func(err error) { h.isDone, h.failure = true, err })
	return h
}

// Here implements [view.View].
func (h *History) Here() view.Spot {
	return view.Spot{Address: h.address, Value: h.list.Current().After}
}

// Bindings implements [view.View].
func (h *History) Bindings() []view.Binding {
	leave := func() { h.stop(); h.Shell.Back() }
	return slices.Concat(
		[]view.Binding{view.Key("trace the value as of the commit", h.openTrace, "enter").Hinted("why then").When(h.list.Current().Kind != "")},
		h.list.Bindings(h.Shell), []view.Binding{view.Key("stop searching, and go back", leave, "esc", "backspace").When(!h.isDone)})
}

// Draw implements [view.View].
func (h *History) Draw(size draw.Size) draw.Block {
	h.mu.Lock()
	h.list.Set(h.found)
	h.mu.Unlock()
	cells := func(entry engine.HistoryEntry) []draw.Line {

		cells := present.Short.HistoryCells(entry.HistoryEntry, size.Width/3)
		return append(cells[:2], cells[2].Cut(max(size.Width/2-24, 8)), cells[3]) // the pane below has the whole subject and the origins

	}
	empty := "Searching…"
	if h.isDone {
		empty = h.address + present.NoHistory
	}
	panes := []draw.Pane{h.list.Pane("History of "+h.address, empty, true, cells, draw.Figure, draw.Figure, draw.Prose, draw.Prose)}
	if entry := h.list.Current(); entry.ID != "" {
		lines := draw.Block{draw.Text(draw.Plain, entry.Subject), present.HistoryChange(entry.HistoryEntry, size.Width), present.Long.Origins(entry.Origins)}
		lines = draw.Indent(lines.Wrap(size.Width - 4))
		title := draw.Text(draw.Plain, present.ShortCommit(entry.Commit)+" of "+entry.Date)
		panes = append(panes, draw.Pane{Title: title, Rows: len(lines), Body: func(draw.Size) draw.Block { return lines }})
	}
	if h.failure != nil {
		panes = append(panes[:min(len(h.list.All), 1)], draw.Message("The search stopped", draw.Bad, h.failure.Error()))
	}
	return draw.Stack(size, panes...)
}

func (h *History) openTrace() {
	entry := h.list.Current()
	if entry.Snapshot == nil {
		h.Shell.Say("This value has since become a secret, so its trace is not shown.")
		return
	}
	subject := inspect.Subject{Title: entry.Address + " at " + present.ShortCommit(entry.Commit), Value: entry.After}
	if entry.Kind == model.Removed {
		subject.Title, subject.Value = entry.Address+" before "+present.ShortCommit(entry.Commit), entry.Before
	}
	subject.Trace = func(ctx context.Context, path string) ([]model.Provenance, error) {
		return entry.Snapshot.Why(ctx, entry.Address+path)
	}
	shell := pastShell{h.Shell, &view.Scene{Project: h.Scene.Project, Snapshot: entry.Snapshot}}
	trace := pastTrace{inspect.New(shell)}
	trace.Inspector.Show(shell.scene, subject)
	if leaves := entry.Leaves(); len(leaves) > 0 {
		trace.Select(leaves[0].Path)
	}
	trace.Enter()
	h.Shell.Open(trace)
}

// pastShell makes a trace lead to the files of its own commit, and not to today's.
type pastShell struct {
	view.Shell
	scene *view.Scene
}

func (s pastShell) Follow(target view.Target) {
	if target.Place.IsZero() {
		s.Shell.Follow(view.Target{})
		return
	}
	file := NewFile(s, target.Place)
	file.Show(s.scene)
	s.Open(pastFile{file})
}

// pastFile and pastTrace keep their commit's scene. They select no line, since the keys for a selection act on today's files.
type (
	pastFile  struct{ view.View }
	pastTrace struct{ *inspect.Inspector }
)

func (pastFile) Show(*view.Scene)  {}
func (pastFile) Here() view.Spot   { return view.Spot{} }
func (pastTrace) Show(*view.Scene) {}

func (t pastTrace) Here() view.Spot { return view.Spot{Value: t.Inspector.Here().Value} }

func (t pastTrace) Draw(size draw.Size) draw.Block {
	if t.Focus == inspect.Outside { // there is no pane outside of the inspector
		t.Enter()
	}
	return draw.Stack(size, t.Panes(size.Width-2)...)
}

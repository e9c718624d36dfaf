package exercise

import (
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	maxUndo = 50
	// leastTextRows is what a long error leaves of the text.
	leastTextRows = 3
)

// Editor edits one file, and applies it as a what-if.
type Editor struct {
	view.Base
	file  string
	field widget.Field
	code  *widget.Code
	list  widget.List
	// original is the text before any edit, and applied the last that was tried.
	original, applied string
	problem           *model.Diagnostic // the module's first error
	undo              []revision
	// inWord is set while letters are being typed, which undo takes back together.
	inWord bool
}

type revision struct {
	text         string
	line, column int
}

// NewEditor opens text with the caret on the first line that holds caretAt.
func NewEditor(shell view.Shell, file, text, caretAt string) *Editor {
	e := &Editor{Base: view.Base{Shell: shell}, file: file}
	e.restore(revision{text: text})
	e.original, e.applied = e.field.Text(), e.field.Text()
	e.seek(caretAt)
	return e
}

func (e *Editor) seek(caretAt string) {
	text := e.field.Text()
	line := strings.Count(text[:max(strings.Index(text, caretAt), 0)], "\n")
	e.field.MoveTo(line, 0)
	e.field.MoveTo(line, len(e.indent()))
	e.list.Centre(line)
}

// Replace takes another text as an edit that can be undone, and moves the caret as NewEditor does.
func (e *Editor) Replace(text, caretAt string) {
	e.inWord = false
	e.edit(func() { e.field.Set(text) })
	e.seek(caretAt)
}

// Adopt is Replace for a text that the module has already.
func (e *Editor) Adopt(text string) {
	line, column := e.field.Caret()
	e.Replace(text, "")
	e.field.MoveTo(line, column)
	e.list.Centre(line)
	e.applied = e.field.Text()
}

func (e *Editor) restore(r revision) {
	e.field.Set(r.text)
	e.field.MoveTo(r.line, r.column)
	e.code = widget.Highlight(e.file, strings.Split(e.field.Text(), "\n"))
}

// Show implements [view.View].
func (e *Editor) Show(scene *view.Scene) { e.problem = firstError(scene.Snapshot.Diagnostics) }

// Typing implements [view.TextInput].
func (e *Editor) Typing() bool { return true }

// Type implements [view.TextInput].
func (e *Editor) Type(key tea.KeyMsg) {
	e.edit(func() { e.field.Type(key) })
	e.inWord = key.Type == tea.KeyRunes && !key.Paste
}

func (e *Editor) edit(change func()) {
	before := revision{text: e.field.Text()}
	before.line, before.column = e.field.Caret()
	change()
	text := e.field.Text()
	if text == before.text {
		return
	}
	if !e.inWord {
		e.undo = append(e.undo[max(len(e.undo)-maxUndo, 0):], before)
	}
	e.inWord, e.code = false, widget.Highlight(e.file, strings.Split(text, "\n"))
}

func (e *Editor) indent() string {
	line, _ := e.field.Caret()
	text := e.code.Lines[line]
	return text[:len(text)-len(strings.TrimLeft(text, " "))]
}

// Bindings implements [view.View].
func (e *Editor) Bindings() []view.Binding {
	move := func(lines int) func() {
		return func() {
			line, column := e.field.Caret()
			e.field.MoveTo(line+lines, column)
			e.inWord = false
		}
	}
	return []view.Binding{
		view.Key("apply the edit and check it", e.Apply, "ctrl+s").Hinted("check"),
		view.Key("apply the edit and close the editor", func() { e.Apply(); e.Shell.Back() }, "esc").Hinted("check and close"),
		view.Key("undo", e.undoEdit, "ctrl+z").Hinted("undo"),
		view.Key("start a new line", func() { e.edit(func() { e.field.Insert("\n" + e.indent()) }) }, "enter", "ctrl+j"),
		view.Key("indent", func() { e.edit(func() { e.field.Insert("  ") }) }, "tab"),
		view.Key("move down", move(1), "down"),
		view.Key("move up", move(-1), "up"),
		view.Key("move ten lines down", move(10), "pgdown"),
		view.Key("move ten lines up", move(-10), "pgup"),
	}
}

func (e *Editor) undoEdit() {
	if last := len(e.undo) - 1; last >= 0 {
		e.restore(e.undo[last])
		e.undo, e.inWord = e.undo[:last], false
	}
}

// Apply tries the text as a what-if, if it has changed since the last time.
func (e *Editor) Apply() {
	file, text := e.file, e.field.Text()
	if text != e.applied {
		e.applied = text
		e.Shell.Try(file+" edited", func(p *engine.Project) (*engine.Project, error) { return p.WithEdit(file, text) })
	}
}

// Draw implements [view.View].
func (e *Editor) Draw(size draw.Size) draw.Block {
	note := draw.Text(draw.Dim, "in memory only")
	if e.field.Text() != e.applied {
		note = draw.Text(draw.Warning, "ctrl+s to check")
	}
	text := draw.Pane{Title: draw.Text(draw.Plain, "Edit "+e.file), Note: note, Focused: true, Body: e.drawText}
	if e.problem == nil {
		return draw.Stack(size, text)
	}
	lines := draw.Wrap(draw.Plain, strings.ReplaceAll(strings.TrimSpace(e.problem.Detail+"\n"+e.problem.Mend), "\n\n", "\n"), size.Width-4)
	const borders = 3
	rows := max(min(len(lines), size.Height-borders-leastTextRows), 1)
	text.Rows = size.Height - borders - rows
	problem := draw.TextPane(draw.Summary(e.problem), rows, lines)
	problem.Note = draw.Text(draw.Dim, e.problem.Place.String())
	return draw.Stack(size, text, problem)
}

func (e *Editor) drawText(size draw.Size) draw.Block {
	e.list.Cursor, _ = e.field.Caret()
	from, to := e.list.Window(len(e.code.Lines), size.Height)
	digits := len(strconv.Itoa(len(e.code.Lines)))
	var block draw.Block
	for n := from; n < to; n++ {
		style, line := draw.Border, e.code.Line(n, model.Place{})
		if e.problem != nil && e.problem.Place.File == e.file && e.problem.Place.Start.Line == n+1 {
			style = draw.Bad
		}
		if n == e.list.Cursor {
			style, line = draw.Accent, e.field.WithCaret(line, size.Width-digits-4)
		}
		block = append(block, draw.Margin(style, strconv.Itoa(n+1), digits+1).Join(line))
	}
	return block
}

// Key names an exercise, and stays the same while its tour is rewritten around it.
type Key struct {
	Entry, File string
	Number      int
}

// Draft is a reader's work on one exercise, as plain data that can outlast their explorer.
type Draft struct {
	Original, Text string
	Line, Column   int
	Solved         bool
	// SawSolution is set once the reader has asked for the solution, with the exercise not yet solved.
	SawSolution bool
	// Checked is the text at the last check, and Failures counts the edits that were checked in vain.
	Checked  string
	Failures int
}

// Edited reports whether there is anything to lose.
func (d Draft) Edited() bool { return d.Text != d.Original }

// Resume gives an editor that goes on from a draft.
func Resume(shell view.Shell, file string, draft Draft) *Editor {
	e := NewEditor(shell, file, draft.Original, "")
	e.restore(revision{draft.Text, draft.Line, draft.Column})
	e.list.Centre(draft.Line)
	return e
}

// Record gives a draft with the editor's text and caret.
func (e *Editor) Record(draft Draft) Draft {
	draft.Original, draft.Text = e.original, e.field.Text()
	draft.Line, draft.Column = e.field.Caret()
	return draft
}

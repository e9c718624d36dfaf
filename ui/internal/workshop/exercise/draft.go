package exercise

import "github.com/tfpeel/tfpeel/ui/internal/kit/view"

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

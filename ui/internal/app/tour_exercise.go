package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// exercises holds the reader's work on every exercise, and the state of the one on screen.
type exercises struct {
	// drafts is replaced and never changed, since the room shares it.
	drafts map[exercise.Key]exercise.Draft

	editor   *exercise.Editor // nil until the exercise on screen has a draft
	failures view.Answer[*engine.Project, []exercise.Failure]
	checked  bool // failures are those of the session's project
	showHint bool

	// These are as recordWork last saw them.
	wasEditing bool
	whatIfs    int
	counted    *engine.Project
}

func exerciseKey(entry *host.Entry, task *tour.Exercise) exercise.Key {
	return exercise.Key{Entry: entry.Name, File: task.File, Number: task.Number}
}

// task gives the exercise on screen, or nil.
func (t *tourState) task() *tour.Exercise {
	if step := t.at.tourStep(); step != nil {
		return step.Exercise
	}
	return nil
}

func (t *tourState) draft() exercise.Draft { return t.drafts[exerciseKey(t.at.entry, t.task())] }

func (t *tourState) editing() bool {
	return t.editor != nil && t.nav.current != nil && t.nav.current.View == view.View(t.editor)
}

// resumeExercise puts the reader's edit back on a module that has just been opened.
func (t *tourState) resumeExercise() {
	t.exercises = exercises{drafts: t.drafts, wasEditing: t.wasEditing}
	if t.task() != nil && t.draft().Edited() {
		t.editor = exercise.Resume(t.shell, t.task().File, t.draft())
		t.editor.Apply()
	}
}

// editExercise first goes on to the next exercise, or back to the last, unless one is on screen.
func (t *tourState) editExercise() {
	if t.task() != nil {
		t.withEditor(t.openEditor)
		return
	}
	nearest := -1
	for n, step := range t.at.entry.Tour.Steps {
		if step.Exercise != nil && nearest < t.at.step {
			nearest = n
		}
	}
	if nearest < 0 {
		t.Say("This tour has no exercise.")
		return
	}
	t.goTo(stepOf(t.at.entry, nearest), t.editExercise)
}

func (t *tourState) withEditor(then func()) {
	if t.editor != nil {
		then()
		return
	}
	task := t.task()
	t.readFile(func(text string) {
		t.editor = exercise.NewEditor(t.shell, task.File, text, task.Solution[0].Replace)
		then()
	})
}

// readFile gives the exercise's file as the session has it, unless the reader has moved on by then.
func (t *tourState) readFile(then func(text string)) {
	task, project := t.task(), t.session.Project
	runThen(t.shell, func(ctx context.Context) (string, error) { return exercise.Text(ctx, project, task.File) }, func(text string) {
		if t.task() == task {
			then(text)
		}
	})
}

func (t *tourState) openEditor() {
	t.hidden = false
	if !t.editing() {
		t.Open(t.editor)
	}
}

func (t *tourState) offerSolution() {
	t.confirm("Show the solution? z takes it back.", "keep trying", view.Key("", func() { t.withEditor(t.applySolution) }, "y").Hinted("show it"))
}

// applySolution starts from the original file, as the reader may have changed the text that the solution replaces.
func (t *tourState) applySolution() {
	task := t.task()
	text, err := task.Solve(t.editor.Record(exercise.Draft{}).Original)
	if err != nil {
		t.Fail(err)
		return
	}
	draft := t.editor.Record(t.draft())
	draft.SawSolution = draft.SawSolution || !draft.Solved
	t.keep(draft)
	firstLine, _, _ := strings.Cut(task.Solution[0].With, "\n")
	t.editor.Replace(text, firstLine)
	t.editor.Apply()
	t.openEditor()
}

// recordWork checks the exercise and keeps its draft. It follows every event, so nothing is lost when a connection breaks.
func (t *tourState) recordWork() {
	t.wasEditing = t.editing()
	task, project, entry := t.task(), t.session.Project, t.at.entry
	if task == nil {
		return
	}
	t.checked = t.failures.Get(t.shell, project, func(ctx context.Context) ([]exercise.Failure, error) {
		return exercise.Check(ctx, project, task, entry.OpenInputs)
	})
	if t.editor == nil {
		return
	}
	undone := len(t.session.WhatIfs) < t.whatIfs
	t.whatIfs = len(t.session.WhatIfs)
	if undone {
		t.readFile(func(text string) { t.editor.Adopt(text) })
	}
	draft := t.editor.Record(t.draft())
	// While there is work, the check may be of the module before the edit.
	if t.checked && !t.jobs.Busy() && t.counted != project {
		t.counted, draft.Solved = project, t.solved()
		if !draft.Solved && draft.Edited() && draft.Text != draft.Checked {
			draft.Failures++
		}
		draft.Checked = draft.Text
	}
	t.keep(draft)
}

func (t *tourState) keep(draft exercise.Draft) {
	if draft != t.draft() {
		drafts := map[exercise.Key]exercise.Draft{}
		maps.Copy(drafts, t.drafts)
		drafts[exerciseKey(t.at.entry, t.task())] = draft
		t.drafts = drafts
	}
}

func (t *tourState) solved() bool {
	return t.checked && t.failures.Err == nil && len(t.failures.Value) == 0
}

// problem is the first reason that the exercise was not solved when it was last checked.
func (t *tourState) problem() string {
	if len(t.failures.Value) == 0 {
		return ""
	}
	return t.failures.Value[0].Text
}

func (t *tourState) drawProgress(width int) (block draw.Block) {
	if t.showHint {
		block = draw.Wrap(draw.Accent, "Hint: "+t.task().Hint, width)
	}
	var status draw.Line
	switch {
	case !t.checked:
		status = draw.Text(draw.Dim, "Checking…")
	case t.failures.Err != nil:
		status = draw.Text(draw.Bad, "Cannot check: "+t.failures.Err.Error())
	case !t.solved():
		status = draw.Text(draw.Warning, "Not yet: "+t.problem())
	default:
		status = draw.Text(draw.Good|draw.Bold, draw.SignDone+" Solved.").Add(draw.Dim, t.whatNext())
	}
	return slices.Concat(block, status.Wrap(width))
}

func (t *tourState) whatNext() string {
	switch {
	case t.editing():
		return " esc closes the editor."
	case t.at.step+1 < len(t.at.entry.Tour.Steps):
		return " Press > to go on."
	}
	return t.otherTours()
}

package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// tourState moves through the open entry's tour, and draws its narration.
type tourState struct {
	*opener
	hidden, showHint bool
	// unsolved is why the exercise is not solved, or empty once it is.
	unsolved   view.Answer[*engine.Project, string]
	lastSolved *host.Entry
}

func (t *tourState) active() bool        { return t.at.entry != nil && t.at.step != room.NoStep }
func (t *tourState) atExercise() bool    { return t.active() && t.at.tourStep() == nil }
func (t *tourState) task() tour.Exercise { return t.at.entry.Tour.Exercise }

func (t *tourState) keys() []view.Binding {
	return widget.While(t.active(), []view.Binding{
		view.Key("go to the tour's next step", func() { t.move(1) }, ">"),
		view.Key("go to the step before", func() { t.move(-1) }, "<"),
		view.Key("return to this step after wandering off", func() { t.move(0) }, "."),
		view.Key("hide or show the narration", func() { t.hidden = !t.hidden }, "T"),
		view.Key("edit the exercise's file, in memory", t.editExercise, "E"),
		view.Key("show or hide the exercise's hint", func() { t.showHint = !t.showHint }, "H").When(t.atExercise()),
		view.Key("apply the exercise's solution", t.solveExercise, "S").When(t.atExercise()),
	})
}

// move counts from the step last asked for, so that quick presses add up.
func (t *tourState) move(by int) {
	from := t.wanted
	if from.entry != t.at.entry {
		from = t.at
	}
	t.hidden = false
	switch step := from.step + by; {
	case step < 0:
		t.Say("This is the first step. > goes on.")
	case step > len(from.entry.Tour.Steps):
		t.Say("The exercise is the last step.")
	case by == 0 && t.atExercise():
		t.nav.restartAt(view.Target{View: view.Findings}) // Loading it again would throw the reader's edits away.
	default:
		t.goTo(stepOf(from.entry, step), nil)
	}
}

func (t *tourState) editExercise() {
	if !t.atExercise() {
		t.goTo(stepOf(t.at.entry, len(t.at.entry.Tour.Steps)), t.editExercise)
		return
	}
	task, project := t.task(), t.session.Project
	read := func(ctx context.Context) (string, error) { return exercise.Text(ctx, project, task.File) }
	t.loading.Replace(runThen(t.shell, read, func(text string) { t.openEditor(text, task.Solution[0].Replace) }))
}

// solveExercise starts from the original file, as the reader may have changed
// the text that the solution replaces. It is a what-if, so z brings theirs back.
func (t *tourState) solveExercise() {
	task, openOriginal := t.task(), t.at.entry.Open
	t.loading.Replace(runThen(t.shell, func(ctx context.Context) (string, error) {
		project, err := openOriginal()
		if err != nil {
			return "", err
		}
		text, err := exercise.Text(ctx, project, task.File)
		if err != nil {
			return "", err
		}
		return task.Solve(text)
	}, func(text string) {
		t.Try("the solution", func(p *engine.Project) (*engine.Project, error) { return p.WithEdit(task.File, text) })
		firstLine, _, _ := strings.Cut(task.Solution[0].With, "\n")
		t.openEditor(text, firstLine)
	}))
}

func (t *tourState) openEditor(text, caretAt string) {
	t.hidden = false
	t.Open(exercise.NewEditor(t.shell, t.task().File, text, caretAt))
}

func (t *tourState) draw(width int) draw.Block {
	if !t.active() {
		return nil
	}
	var title string
	var keys draw.Line
	var text draw.Block
	if step := t.at.tourStep(); step != nil {
		title, text = step.Title, draw.Wrap(draw.Plain, step.Text, min(width-4, 120))
		if !t.typing() {
			keys = hint(">", "next").Join(hint("<", "back"), hint(".", "resume"), hint("T", "hide"))
		}
	} else {
		// This runs while hidden too, so that the presenter hears of a solved exercise.
		title, text = "Exercise", t.drawExercise(width-4)
		keys = hint("E", "edit").Join(hint("H", "hint"), hint("S", "solution"), hint("<", "back"))
		if t.typing() {
			keys = draw.Text(draw.Dim, "esc and then").Join(hint("H", "hint"), hint("S", "solution"))
		}
	}
	if t.hidden {
		return nil
	}
	heading := draw.Text(draw.Keyword, fmt.Sprintf("%d/%d ", t.at.step+1, len(t.at.entry.Tour.Steps)+1)).Add(draw.Keyword|draw.Bold, title)
	block := append(draw.Block{draw.Spread(heading, keys, width-3)}, text...)
	for n, line := range block {
		block[n] = draw.Text(draw.Keyword, " "+draw.SignTourBar+" ").Join(line)
	}
	return block
}

func (t *tourState) drawExercise(width int) draw.Block {
	task, project := t.task(), t.session.Project
	block := draw.Wrap(draw.Plain, task.Text, width)
	if t.showHint {
		block = draw.Wrap(draw.Accent, "Hint: "+task.Hint, width)
	}
	var status draw.Line
	switch {
	case !t.unsolved.Get(t.shell, project, func(ctx context.Context) (string, error) { return exercise.Check(ctx, project, task) }):
		status = draw.Text(draw.Dim, "Checking…")
	case t.unsolved.Err != nil:
		status = draw.Text(draw.Bad, "Cannot check: "+t.unsolved.Err.Error())
	case t.unsolved.Value != "":
		status = draw.Text(draw.Warning, "Not yet: "+t.unsolved.Value)
	default:
		t.lastSolved = t.at.entry
		status = draw.Text(draw.Good|draw.Bold, draw.SignDone+" Solved.")
		if len(t.config.Entries) > 1 && !t.typing() {
			status = status.Add(draw.Dim, " Press m for another tour.")
		}
	}
	return append(block, status.Wrap(width)...)
}

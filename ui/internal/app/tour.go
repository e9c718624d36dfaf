package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host/watch"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// tourState moves through the open entry's tour, and draws its narration.
type tourState struct {
	*opener
	exercises
	hidden  bool
	watched string // the tour file whose saves are heard of
}

func (t *tourState) active() bool { return t.at.tourStep() != nil }

// arrived follows each move to another step or entry.
func (t *tourState) arrived() {
	t.resumeExercise()
	t.watchTour()
}

func (t *tourState) keys() []view.Binding {
	return widget.While(t.active(), []view.Binding{
		view.Key("go to the tour's next step", func() { t.move(1) }, ">"),
		view.Key("go to the step before", func() { t.move(-1) }, "<"),
		view.Key("return to this step after wandering off", func() { t.move(0) }, "."),
		view.Key("hide or show the narration", func() { t.hidden = !t.hidden }, "T"),
		view.Key("edit the exercise's file, in memory", t.editExercise, "E"),
		view.Key("show or hide the exercise's hint", func() { t.showHint = !t.showHint }, "H").When(t.task() != nil),
		view.Key("apply the exercise's solution, asking first", t.offerSolution, "S").When(t.task() != nil),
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
	case step >= len(from.entry.Tour.Steps):
		t.Say("This is the last step." + t.otherTours())
	default:
		t.goTo(stepOf(from.entry, step), nil)
	}
}

func (t *tourState) otherTours() string {
	if len(t.config.Entries) < 2 {
		return ""
	}
	return " Press m for another tour."
}

func (t *tourState) draw(width int) draw.Block {
	step := t.at.tourStep()
	if step == nil || t.hidden {
		return nil
	}
	guide, textWidth := t.at.entry.Tour, min(width-4, 120)
	text := draw.Wrap(draw.Plain, step.Text, textWidth)
	code := widget.Highlight("step.tf", step.Code)
	for n := range step.Code {
		text = append(text, draw.Space(2).Join(code.Line(n, model.Place{})).Cut(width-4))
	}
	keys := hint(">", "next").Join(hint("<", "back"), hint(".", "resume"), hint("T", "hide"))
	if step.Exercise != nil {
		text = slices.Concat(text, t.drawProgress(textWidth))
		keys = hint("E", "edit").Join(hint("H", "hint"), hint("S", "solution"), hint("<", "back"))
		if t.at.step+1 < len(guide.Steps) {
			keys = keys.Join(hint(">", "next"))
		}
	}
	switch {
	case t.editing():
		keys = draw.Text(draw.Dim, "esc and then").Join(hint("H", "hint"), hint("S", "solution"))
	case t.typing():
		keys = nil
	}
	if len(guide.Mistakes) > 0 && t.access.OSPath != nil {
		first := guide.Mistakes[0]
		warning := fmt.Sprintf("%s %s in the tour. Line %d: %s", draw.SignWarning, draw.Count(len(guide.Mistakes), "mistake"), first.Line, first.Text)
		text = append(text, draw.Text(draw.Warning, warning).Cut(width-4))
	}
	heading := draw.Text(draw.Keyword, fmt.Sprintf("%d/%d ", t.at.step+1, len(guide.Steps))).Add(draw.Keyword|draw.Bold, step.Title)
	block := append(draw.Block{draw.Spread(heading, keys, width-3)}, text...)
	for n, line := range block {
		block[n] = draw.Text(draw.Keyword, " "+draw.SignTourBar+" ").Join(line)
	}
	return block
}

// watchTour finds the entries again whenever the open tour is saved. A server does that for its guests.
func (t *tourState) watchTour() {
	if !t.active() || t.access.OSPath == nil || t.config.Find == nil || t.at.entry.Tour.File == t.watched {
		return
	}
	t.watched = t.at.entry.Tour.File
	file := t.access.OSPath(t.watched)
	runThen(t.shell, func(context.Context) (*watch.Watcher, error) {
		watcher, err := watch.New(t.jobs.Context)
		if err != nil {
			return nil, err
		}
		return watcher, watcher.Add([]string{file})
	}, func(watcher *watch.Watcher) {
		jobs.Listen(&t.jobs, watcher.Changes, func([]string) {
			t.message = nil
			t.findAgain(func() {})
		})
	})
}

// followNewTour moves to the same step of the open tour, if that has been read again.
func (t *tourState) followNewTour() {
	step := t.at.tourStep()
	if step == nil || t.wanted.entry != t.at.entry {
		return
	}
	entry := t.find(t.at.entry.Name)
	if entry == nil || entry.Tour == nil || entry.Tour == t.at.entry.Tour {
		return
	}
	steps := entry.Tour.Steps
	index := slices.IndexFunc(steps, func(other tour.Step) bool { return other.Title == step.Title && other.Text == step.Text })
	if index < 0 {
		index = min(t.at.step, len(steps)-1)
	}
	t.goTo(stepOf(entry, index), func() {
		if t.wasEditing && t.task() != nil {
			t.editExercise()
		}
	})
}

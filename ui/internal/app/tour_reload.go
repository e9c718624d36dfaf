package app

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host/watch"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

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
	index := min(t.at.step, len(steps)-1)
	moved := slices.IndexFunc(steps, func(other tour.Step) bool { return other.Title == step.Title && other.Text == step.Text })
	if moved >= 0 {
		index = moved
	}
	t.goTo(stepOf(entry, index), func() {
		if t.wasEditing && t.task() != nil {
			t.editExercise()
		}
	})
}

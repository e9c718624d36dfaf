package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// guide is the state of a tour, beyond the step that is open.
type guide struct {
	hidden, hinting bool
	// verdict is why the exercise is not solved, or empty once it is.
	verdict view.Answer[*engine.Project, string]
	// solved is the last entry whose exercise was solved.
	solved *Entry
}

func tourStep(entry *Entry, step int) destination {
	to := destination{entry: entry, step: step, layer: tour.LastLayer, target: view.Target{View: view.Findings}}
	if steps := entry.Tour.Steps; step < len(steps) {
		to.layer, to.target = steps[step].Layer, view.Target{View: view.Name(steps[step].View), Address: steps[step].Address}
	}
	return to
}

// tour gives the tour that is open, or nil.
func (m *Model) tour() *tour.Tour {
	if at := m.opening.at; at.entry != nil && at.step >= 0 {
		return at.entry.Tour
	}
	return nil
}

func (m *Model) atExercise() bool { return m.tour() != nil && m.opening.at.step == len(m.tour().Steps) }

func (m *Model) guideFolder() string {
	if t := m.tour(); t != nil && !m.atExercise() && t.Steps[m.opening.at.step].Dir != "." {
		return "/" + t.Steps[m.opening.at.step].Dir
	}
	return ""
}

func (m *Model) guideKeys() []view.Binding {
	return widget.While(m.tour() != nil, []view.Binding{
		view.Key("go to the tour's next step", func() { m.stepTour(1) }, ">"),
		view.Key("go to the step before", func() { m.stepTour(-1) }, "<"),
		view.Key("return to this step after wandering off", func() { m.stepTour(0) }, "."),
		view.Key("hide or show the narration", func() { m.guide.hidden = !m.guide.hidden }, "T"),
		view.Key("edit the exercise's file, in memory", m.editExercise, "E"),
		view.Key("show or hide the exercise's hint", func() { m.guide.hinting = !m.guide.hinting }, "H").When(m.atExercise()),
		view.Key("apply the exercise's solution", m.solveExercise, "S").When(m.atExercise()),
	})
}

// stepTour counts from the step last asked for, so that quick presses add up.
func (m *Model) stepTour(by int) {
	from := m.opening.wanted
	if from.entry != m.opening.at.entry {
		from = m.opening.at
	}
	m.guide.hidden = false
	switch step := from.step + by; {
	case step < 0:
		m.say("This is the first step. > goes on.")
	case step > len(from.entry.Tour.Steps):
		m.say("The exercise is the last step.")
	case by == 0 && m.atExercise():
		// Opening it afresh would throw the reader's edits away.
		m.nav.trail = nil
		m.nav.jump(view.Findings, "")
	default:
		m.open(tourStep(from.entry, step))
	}
}

func (m *Model) editExercise() {
	task, project := m.tour().Exercise, m.bench.project
	if !m.atExercise() {
		to := tourStep(m.opening.at.entry, len(m.tour().Steps))
		to.then = m.editExercise
		m.open(to)
		return
	}
	m.openEditor(task.Solution[0].Replace, func(ctx context.Context) (string, error) { return exercise.Text(ctx, project, task.File) }, nil)
}

// solveExercise starts from the original file, as the reader may have changed
// the text that the solution replaces. It is a what-if, so z brings theirs back.
func (m *Model) solveExercise() {
	task, original := m.tour().Exercise, m.opening.at.entry.Open
	near, _, _ := strings.Cut(task.Solution[0].With, "\n")
	m.openEditor(near, func(ctx context.Context) (string, error) {
		project, err := original()
		if err != nil {
			return "", err
		}
		text, err := exercise.Text(ctx, project, task.File)
		if err != nil {
			return "", err
		}
		return task.Solve(text)
	}, func(text string) {
		m.try(whatIf{description: "the solution", change: func(p *engine.Project) (*engine.Project, error) { return p.WithEdit(task.File, text) }})
	})
}

// openEditor edits the text that read gives, after handing it to first if that is set.
func (m *Model) openEditor(near string, read func(context.Context) (string, error), first func(text string)) {
	file := m.tour().Exercise.File
	m.opening.job.replace(view.Run(m.shell(), read, func(text string, err error) {
		if err != nil {
			m.fail(err)
			return
		}
		if first != nil {
			first(text)
		}
		m.guide.hidden = false
		m.nav.open(exercise.NewEditor(m.shell(), file, text, near))
	}))
}

func (m *Model) drawGuide() draw.Block {
	t, step, width := m.tour(), m.opening.at.step, m.size.Width
	if t == nil {
		return nil
	}
	title, keys := "Exercise", hint("E", "edit").Join(hint("H", "hint"), hint("S", "solution"), hint("<", "back"))
	var text draw.Block
	if m.atExercise() {
		text = m.drawExercise(t.Exercise, width-4)
	} else {
		title, keys = t.Steps[step].Title, hint(">", "next").Join(hint("<", "back"), hint(".", "resume"), hint("T", "hide"))
		text = draw.Wrap(draw.Plain, t.Steps[step].Text, min(width-4, 120))
	}
	if m.guide.hidden {
		return nil
	}
	if m.typing() {
		keys = nil
		if m.atExercise() {
			keys = draw.Text(draw.Dim, "esc and then").Join(hint("H", "hint"), hint("S", "solution"))
		}
	}
	heading := draw.Text(draw.Keyword, fmt.Sprintf("%d/%d ", step+1, len(t.Steps)+1)).Add(draw.Keyword|draw.Bold, title)
	block := append(draw.Block{draw.Spread(heading, keys, width-3)}, text...)
	for n, line := range block {
		block[n] = draw.Text(draw.Keyword, " ▌ ").Join(line)
	}
	return block
}

func (m *Model) drawExercise(task tour.Exercise, width int) draw.Block {
	block := draw.Wrap(draw.Plain, task.Text, width)
	if m.guide.hinting {
		block = draw.Wrap(draw.Accent, "Hint: "+task.Hint, width)
	}
	project, verdict := m.bench.project, &m.guide.verdict
	status := draw.Text(draw.Dim, "Checking…")
	switch {
	case !verdict.Get(m.shell(), project, func(ctx context.Context) (string, error) { return exercise.Check(ctx, project, task) }):
	case verdict.Err != nil:
		status = draw.Text(draw.Bad, "Cannot check: "+verdict.Err.Error())
	case verdict.Value != "":
		status = draw.Text(draw.Warning, "Not yet: "+verdict.Value)
	default:
		m.guide.solved = m.opening.at.entry
		status = draw.Text(draw.Good|draw.Bold, "✔ Solved.")
		if len(m.config.Entries) > 1 && !m.typing() {
			status = status.Add(draw.Dim, " Press m for another tour.")
		}
	}
	return append(block, status.Wrap(width)...)
}

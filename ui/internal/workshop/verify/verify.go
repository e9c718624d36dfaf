// Package verify holds a tour to its module, so that its author meets each mistake before a class does.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Tour lists a tour's mistakes by line. open loads a step's environment, or else its folder with its files.
// The error is never the tour's fault: ctx has ended, or there is a bug.
func Tour(ctx context.Context, t *tour.Tour, open func(tour.Step) (*engine.Project, error)) ([]tour.Mistake, error) {
	v := &verifier{open: open, tour: t, projects: map[string]*engine.Project{}}
	v.load(tour.Step{Dir: ".", VarFiles: t.VarFiles, Lines: t.Lines})
	for _, step := range t.Steps {
		project := v.load(step)
		if project != nil {
			v.place(ctx, step, project)
		}
		if step.Exercise != nil {
			v.codes(step)
		}
		if project != nil && step.Exercise != nil {
			v.exercise(ctx, step, project)
		}
	}
	slices.SortStableFunc(v.mistakes, func(a, b tour.Mistake) int { return a.Line - b.Line })
	return v.mistakes, cmp.Or(v.bug, ctx.Err())
}

type verifier struct {
	open     func(tour.Step) (*engine.Project, error)
	tour     *tour.Tour
	projects map[string]*engine.Project // by their inputs
	mistakes []tour.Mistake
	bug      error
}

func (v *verifier) add(line int, format string, args ...any) {
	mistake := tour.Mistake{Line: line, Text: strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")}
	if !slices.Contains(v.mistakes, mistake) {
		v.mistakes = append(v.mistakes, mistake)
	}
}

// failed reports whether there is an error, and puts it down to a line.
func (v *verifier) failed(line int, err error) bool {
	if _, isBug := errors.AsType[*engine.InternalError](err); isBug {
		v.bug = err
	} else if err != nil {
		v.add(line, "%v", err)
	}
	return err != nil
}

// load gives nil for a step that does not open, after trying its inputs one by one to find those at fault.
func (v *verifier) load(step tour.Step) *engine.Project {
	key := fmt.Sprintf("%q %q %q %q", step.Environment, step.Dir, step.VarFiles, step.State)
	if project := v.projects[key]; project != nil {
		return project
	}
	project, whole := v.open(step)
	if whole == nil {
		v.projects[key] = project
		return project
	}
	fails := func(line int, part tour.Step) bool {
		part.Dir = step.Dir
		_, err := v.open(part)
		return v.failed(line, err)
	}
	if step.Environment != "" {
		v.failed(step.Lines.Of("environment"), whole)
		return nil
	}
	if _, err := v.open(tour.Step{Dir: step.Dir}); err != nil {
		v.failed(step.Lines.Of("dir"), fmt.Errorf("cannot open the folder %s: %w", step.Dir, err))
		return nil
	}
	filesLine := step.Lines.Of("var_files")
	if step.Lines["var_files"] == 0 && step.Dir == "." {
		filesLine = v.tour.Lines.Of("var_files")
	}
	found := step.State != "" && fails(step.Lines.Of("state"), tour.Step{State: step.State})
	for _, file := range step.VarFiles {
		found = fails(filesLine, tour.Step{VarFiles: []string{file}}) || found
	}
	if !found {
		v.failed(step.Lines.Of(""), whole)
	}
	return nil
}

// place verifies a step's layer and address.
func (v *verifier) place(ctx context.Context, step tour.Step, project *engine.Project) {
	layer, err := step.LayerAmong(project.Layers())
	if v.failed(step.Lines.Of("layer"), err) || layer == tour.LastLayer {
		layer = len(project.Layers()) - 1
	}
	if step.Address == "" {
		return
	}
	snapshot, err := project.At(ctx, layer)
	if err == nil {
		err = locate(ctx, snapshot, step)
	}
	if err != nil {
		v.failed(step.Lines.Of("address"), fmt.Errorf("at layer %d, %w", layer, err))
	}
}

// locate also takes what only one view has an address for, such as a line of a template.
func locate(ctx context.Context, snapshot *engine.Snapshot, step tour.Step) error {
	_, _, _, err := snapshot.Locate(step.Address)
	inView := err
	switch {
	case err == nil:
	case step.View == view.Templates:
		_, inView = snapshot.Render(ctx, step.Address)
	case step.View == view.Expand:
		_, inView = snapshot.Expand(ctx, step.Address)
	}
	if inView == nil {
		return nil
	}
	return err
}

func (v *verifier) codes(step tour.Step) {
	for _, code := range step.Exercise.WithoutFindings {
		if !slices.ContainsFunc(engine.Rules(), func(rule model.Rule) bool { return rule.Code == code }) {
			v.add(step.Lines.Of("without_findings"), "no finding has the code %q; 'tfpeel check --help' lists the codes", code)
		}
	}
}

func (v *verifier) exercise(ctx context.Context, step tour.Step, project *engine.Project) {
	task, line := step.Exercise, step.Lines.Of("")
	if slices.ContainsFunc(task.Checks, func(c tour.Check) bool { return c.Inputs != nil && v.load(*c.Inputs) == nil }) {
		return
	}
	if failures, err := exercise.Check(ctx, project, task, v.open); !v.failed(line, err) && len(failures) == 0 {
		v.add(line, "the exercise is solved before any edit")
	}
	text, err := exercise.Text(ctx, project, task.File)
	if v.failed(step.Lines.Of("file"), err) {
		return
	}
	applies := true
	for _, edit := range task.Solution {
		edited, err := tour.Exercise{File: task.File, Solution: []tour.Edit{edit}}.Solve(text)
		if v.failed(edit.Line, err) {
			applies = false
			continue
		}
		text = edited
	}
	if !applies {
		return
	}
	solved, err := project.WithEdit(task.File, text)
	if v.failed(step.Lines.Of("file"), err) {
		return
	}
	failures, err := exercise.Check(ctx, solved, task, v.open)
	v.failed(line, err)
	for _, failure := range failures {
		if failure.Check == nil {
			v.add(task.Solution[0].Line, "the solution does not pass: %s", failure.Text)
		} else {
			v.add(failure.Check.Line, "the solution does not pass this check: %s", cmp.Or(failure.Cause, failure.Text))
		}
	}
}

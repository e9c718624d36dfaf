// Package exercise holds a tour's exercises: an editor that works in memory, and the check
// that says when the edited module is right.
package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// A Failure is one reason that an exercise is not solved.
type Failure struct {
	Text string
	// Check is set if that one does not hold, and Cause too if its condition has an error.
	Check *tour.Check
	Cause string
}

// Opener loads the module with the inputs of a step or a check, and with no edit.
type Opener func(tour.Step) (*engine.Project, error)

// misspellings are the findings about a name that nothing has.
var misspellings = []string{"undeclared-variable", "attribute-dropped", "not-in-schema"}

// Check lists the reasons that an exercise is not solved. An error in the module hides all others.
func Check(ctx context.Context, project *engine.Project, exercise *tour.Exercise, open Opener) (failures []Failure, _ error) {
	snapshot, err := project.Last(ctx)
	if err != nil {
		return nil, err
	}
	if problem := firstError(snapshot.Diagnostics); problem != nil {
		return []Failure{{Text: describe(problem)}}, nil
	}
	for _, check := range exercise.Checks {
		checked := snapshot
		if check.Inputs != nil {
			if checked, err = withInputs(ctx, project, exercise.File, *check.Inputs, open); err != nil {
				return nil, err
			}
		}
		failure, err := evaluate(ctx, checked, &check)
		if err != nil {
			return nil, err
		}
		if failure != nil {
			failures = append(failures, *failure)
		}
	}
	findings, err := snapshot.Findings(ctx)
	for _, finding := range findings {
		switch {
		case slices.Contains(exercise.WithoutFindings, finding.Code):
			failures = append(failures, Failure{Text: finding.Summary})
		case len(failures) > 0 && finding.Place.File == exercise.File && slices.Contains(misspellings, finding.Code):
			failures = slices.Insert(failures, 0, Failure{Text: describe(&finding)}) // it is the likely reason that a check fails
		}
	}
	return failures, err
}

// withInputs evaluates the module with other inputs, and with the file as the reader has it if those read it too.
func withInputs(ctx context.Context, edited *engine.Project, file string, inputs tour.Step, open Opener) (*engine.Snapshot, error) {
	text, err := Text(ctx, edited, file)
	if err != nil {
		return nil, err
	}
	other, err := open(inputs)
	if err != nil {
		return nil, err
	}
	if original, unread := Text(ctx, other, file); unread == nil && original != text {
		if other, err = other.WithEdit(file, text); err != nil {
			return nil, err
		}
	}
	return other.Last(ctx)
}

// evaluate gives nil if a check holds.
func evaluate(ctx context.Context, snapshot *engine.Snapshot, check *tour.Check) (*Failure, error) {
	failure, scope := &Failure{Text: check.Message, Check: check}, engine.Scope{Address: check.Scope}
	result, err := snapshot.Eval(ctx, check.Condition, scope)
	if _, noScope := errors.AsType[*engine.AddressError](err); noScope {
		failure.Cause = err.Error()
		return failure, nil
	} else if err != nil {
		return nil, err
	}
	switch problem := cmp.Or(firstError(snapshot.Diagnostics), firstError(result.Diagnostics)); {
	case problem != nil:
		failure.Cause = problem.Summary + ". " + problem.Detail
	case result.Value.String() == "true":
		return nil, nil
	case check.Compared() != "":
		if result, err = snapshot.Eval(ctx, check.Compared(), scope); err == nil {
			failure.Text += " It is " + result.Value.Brief(longestValue) + "."
		}
	}
	return failure, err
}

// longestValue and longestDetail keep a failure within a few lines.
const longestValue, longestDetail = 60, 140

// describe quotes the start of the detail, which names what was misspelt.
func describe(d *model.Diagnostic) string {
	detail, _, _ := strings.Cut(d.Detail, "\n")
	return fmt.Sprintf("%s: %s. %s", d.Place, d.Summary, draw.Text(draw.Plain, detail).Cut(longestDetail))
}

func firstError(problems []model.Diagnostic) *model.Diagnostic {
	if at := slices.IndexFunc(problems, func(p model.Diagnostic) bool { return p.Severity == model.Error }); at >= 0 {
		return &problems[at]
	}
	return nil
}

// Text gives a file for editing. One with a secret masked is refused, since
// saving it would put the mask in the secret's place.
func Text(ctx context.Context, project *engine.Project, file string) (string, error) {
	snapshot, err := project.Last(ctx)
	if err != nil {
		return "", err
	}
	source, err := snapshot.Source(ctx, file)
	if err != nil {
		return "", err
	}
	text := strings.TrimRight(strings.Join(source.Lines, "\n"), "\n") + "\n"
	switch {
	case source.Masked:
		return "", fmt.Errorf("%s holds a secret, so it cannot be edited here", file)
	case len(text) > widget.LongestField:
		return "", fmt.Errorf("%s is too long to edit here", file)
	}
	return text, nil
}

// Package exercise holds a tour's exercises: an editor that works in memory, and the check
// that says when the edited module is right.
package exercise

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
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

// Check lists the reasons that an exercise is not solved. An error in the module hides all others.
func Check(ctx context.Context, project *engine.Project, exercise *tour.Exercise) ([]Failure, error) {
	snapshot, err := project.At(ctx, len(project.Layers())-1)
	if err != nil {
		return nil, err
	}
	if problem := firstError(snapshot.Diagnostics); problem != nil {
		return []Failure{{Text: fmt.Sprintf("%s: %s", problem.Place, problem.Summary)}}, nil
	}
	var failures []Failure
	for _, check := range exercise.Checks {
		failure := Failure{Text: check.Message, Check: &check}
		result, err := snapshot.Eval(ctx, check.Condition, engine.Scope{Address: check.Scope})
		_, noScope := errors.AsType[*engine.AddressError](err)
		switch {
		case noScope:
			failure.Cause = err.Error()
		case err != nil:
			return nil, err
		case firstError(result.Diagnostics) != nil:
			problem := firstError(result.Diagnostics)
			failure.Cause = problem.Summary + ". " + problem.Detail
		case result.Value.String() == "true":
			continue
		}
		failures = append(failures, failure)
	}
	findings, err := snapshot.Findings(ctx)
	for _, finding := range findings {
		if slices.Contains(exercise.WithoutFindings, finding.Code) {
			failures = append(failures, Failure{Text: finding.Summary})
		}
	}
	return failures, err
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
	snapshot, err := project.At(ctx, len(project.Layers())-1)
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

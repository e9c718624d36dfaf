// Package exercise ends a tour: an editor that works in memory, and the check
// that says when the edited module is right.
package exercise

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Check gives the first reason that an exercise is not solved, or "" if it is.
func Check(ctx context.Context, project *engine.Project, exercise tour.Exercise) (string, error) {
	snapshot, err := project.At(ctx, len(project.Layers())-1)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(snapshot.Diagnostics, isError); at >= 0 {
		problem := snapshot.Diagnostics[at]
		return fmt.Sprintf("%s: %s", problem.Place, problem.Summary), nil
	}
	for _, check := range exercise.Checks {
		result, err := snapshot.Eval(ctx, check.Condition, engine.Scope{})
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(result.Diagnostics, isError) || result.Value.String() != "true" {
			return check.Message, nil
		}
	}
	findings, err := snapshot.Findings(ctx)
	for _, finding := range findings {
		if slices.Contains(exercise.WithoutFindings, finding.Code) {
			return finding.Summary, nil
		}
	}
	return "", err
}

func isError(problem model.Diagnostic) bool { return problem.Severity == model.Error }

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

package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func matrixCommand(c *call) command {
	return command{
		name: "matrix", argument: "[ADDRESS]", summary: "Show what differs between a root module's environments",
		examples: []string{"matrix", "matrix aws_instance.web -chdir=components/app", "matrix --env dev,prod"},
		answer:   matrix, // which opens it to guests
		run: func(ctx context.Context, args []string) error {
			address, err := atMostOne(args)
			if err != nil {
				return err
			}
			names := strings.FieldsFunc(c.environment, func(r rune) bool { return r == ',' })
			if c.isGuest() {
				return (&query{call: c, argument: address}).printAnswer(ctx, func(ctx context.Context, q *query) error { return servedMatrix(ctx, q, names) })
			}
			if c.repository, err = c.openRepository(""); err != nil {
				return err
			}
			family, err := c.repository.Family(ctx, names...)
			if err != nil {
				return err
			}
			return (&query{call: c, environments: family, argument: address}).printAnswer(ctx, matrix)
		},
	}
}

// servedMatrix compares the served environments that a guest names, or else all.
func servedMatrix(ctx context.Context, q *query, names []string) error {
	if len(names) == 0 {
		for _, e := range q.servedEnvironments {
			names = append(names, e.Name)
		}
	}
	if len(names) == 0 || q.layer != nil {
		return errors.New("a matrix needs a module that is served with environments, and takes no --layer")
	}
	outcomes, err := engine.EachOpened(ctx, len(names), func(i int) (*engine.Project, error) {
		_, project, err := q.load(ctx, "", names[i])
		return project, err
	})
	if err != nil {
		return err
	}
	answers := make([]report.Answer[*engine.Snapshot], len(names))
	for i, outcome := range outcomes {
		if outcome.Failure != nil {
			return errors.New(outcome.Failure.Detail)
		}
		answers[i].Value, answers[i].Diagnostics, answers[i].Root, answers[i].Name = outcome.Value, outcome.Value.Diagnostics, ".", names[i]
		q.errorCount += report.Count(outcome.Value.Diagnostics, model.Error)
	}
	return printMatrix(ctx, q, names, answers)
}

func matrix(ctx context.Context, q *query) error {
	answers, err := askAll(ctx, q, func(snapshot *engine.Snapshot, a *report.Answer[*engine.Snapshot]) error {
		a.Value = snapshot
		return nil
	})
	if err != nil {
		return err
	}
	var labels []string
	for _, e := range q.environments {
		labels = append(labels, e.Label)
	}
	return printMatrix(ctx, q, labels, answers)
}

func printMatrix(ctx context.Context, q *query, labels []string, answers []report.Answer[*engine.Snapshot]) error {
	address, err := spelledAddress(answers, q.argument)
	if err != nil {
		return err
	}
	return q.out.Matrix(ctx, labels, answers, address)
}

// spelledAddress gives an address as the rows spell it. It fails if no environment has anything there.
func spelledAddress(answers []report.Answer[*engine.Snapshot], typed string) (string, error) {
	var wrong error
	for _, answer := range answers {
		if typed == "" || answer.Value == nil {
			continue
		}
		block, instance, path, err := answer.Value.Locate(typed)
		switch {
		case err != nil:
			wrong = err
		case strings.HasPrefix(block, "local.") || slices.ContainsFunc([]string{".var.", ".local.", ".output."}, func(part string) bool {
			return instance == "" && strings.Contains(block, part)
		}):
			return "", errors.New("a matrix has root variables, instances and root outputs; try 'tfpeel diff --json' for the values in between")
		default:
			return cmp.Or(instance, block) + path, nil
		}
	}
	return typed, wrong
}

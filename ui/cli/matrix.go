package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func matrixCommand(c *call) command {
	return command{
		name: "matrix", argument: "[ADDRESS]", summary: "Show what differs between a root module's environments",
		examples: []string{"matrix", "matrix aws_instance.web -chdir=components/app", "matrix --env dev,prod"},
		run: func(ctx context.Context, args []string) error {
			address, err := atMostOne(args)
			if err != nil {
				return err
			}
			if c.repository, err = c.openRepository(""); err != nil {
				return err
			}
			family, err := c.repository.Family(ctx, strings.FieldsFunc(c.environment, func(r rune) bool { return r == ',' })...)
			if err != nil {
				return err
			}
			return (&query{call: c, environments: family, argument: address}).printAnswer(ctx, matrix)
		},
	}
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

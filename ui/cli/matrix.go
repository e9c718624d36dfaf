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
		run: func(ctx context.Context, args []string) error {
			address, err := atMostOne(args)
			if err != nil {
				return err
			}
			r, err := c.openRepository("")
			if err != nil {
				return err
			}
			family, err := r.choices(ctx)
			if err != nil {
				return err
			}
			if len(family[0].Siblings(family)) < len(family) {
				return r.severalRoots("are here, and a matrix is of one", family)
			}
			if family, err = namedInList(family, c.environment); err != nil {
				return err
			}
			return c.survey(ctx, matrix, &survey{repository: r, environments: family, argument: address}, true)
		},
	}
}

// namedInList keeps the environments in a list with commas, or all for an empty one.
func namedInList(all []model.Environment, list string) (kept []model.Environment, _ error) {
	if list == "" {
		return all, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		more, err := named(all, name)
		if err != nil {
			return nil, err
		}
		kept = append(kept, more...)
	}
	return kept, nil
}

func matrix(ctx context.Context, s *survey) error {
	answers, err := askAll(ctx, s, func(_ model.Environment, snapshot *engine.Snapshot, a *report.Answer[*engine.Snapshot]) error {
		a.Value = snapshot
		return nil
	})
	if err != nil {
		return err
	}
	var labels []string
	for _, e := range s.environments {
		labels = append(labels, e.Label)
	}
	address, err := spelledAddress(answers, s.argument)
	if err != nil {
		return err
	}
	return s.out.Matrix(ctx, labels, answers, address)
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

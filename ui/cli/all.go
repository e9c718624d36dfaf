package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A survey is what a command is given under --all: every environment at or below a folder.
type survey struct {
	*call
	environments []model.Environment
	argument     string
	out          *report.Printer
	// errorCount, errorsShown and failed are as in a query.
	errorCount          int
	errorsShown, failed bool
}

func (c *call) runSurvey(ctx context.Context, row command, argument, dir string) error {
	r, all, mistakes, err := c.environmentsBelow(ctx, []string{dir})
	if err != nil {
		return err
	}
	c.repository = r
	return errors.Join(mistakes, c.survey(ctx, row.answerAll, &survey{environments: all, argument: argument}, mistakes == nil))
}

// survey prints an answer. Unless setsStatus, the configuration's errors do not decide how the command ends.
func (c *call) survey(ctx context.Context, answer func(context.Context, *survey) error, s *survey, setsStatus bool) error {
	if c.layer != nil {
		return errors.New("--layer is for one environment, since each has its own layers")
	}
	s.call, s.out = c, report.New(c.stdout, c.printOptions())
	err := answer(ctx, s)
	if flushErr := s.out.Flush(); !isClosedPipe(flushErr) {
		err = errors.Join(err, flushErr)
	}
	if s.errorCount > 0 && !s.errorsShown && !c.json {
		fmt.Fprintf(c.stderr, "\nThe environments have %s; 'tfpeel check --all' shows more.\n", draw.Count(s.errorCount, "error"))
	}
	if err == nil && setsStatus && (s.errorCount > 0 || s.failed) {
		return errReported
	}
	return err
}

// askAll gives each environment's answer, and keeps no snapshot. One that does not load has only an error
// for its diagnostics. A bug in one is returned with the answers of the others.
func askAll[T any](ctx context.Context, s *survey, ask func(*engine.Snapshot, *report.Answer[T]) error) ([]report.Answer[T], error) {
	outcomes, err := engine.Each(ctx, s.repository.Repository, s.environments, func(snapshot *engine.Snapshot) (report.Answer[T], error) {
		answer := report.Answer[T]{Diagnostics: snapshot.Diagnostics, Instances: snapshot.Instances}
		err := ask(snapshot, &answer)
		return answer, err
	}, s.progress(len(s.environments)))
	answers := make([]report.Answer[T], len(outcomes))
	for i, outcome := range outcomes {
		if answers[i] = outcome.Value; outcome.Failure != nil {
			answers[i] = report.Answer[T]{Diagnostics: []model.Diagnostic{*outcome.Failure}}
		}
		answers[i].Root, answers[i].Name = fspath.Relative(s.repository.Dir(), s.environments[i].Root), s.environments[i].Name
		s.errorCount += report.Count(answers[i].Diagnostics, model.Error)
	}
	return answers, err
}

func disksCommand() command {
	return command{
		name: "disks", summary: "List machines and their disks",
		examples: []string{"disks -var-file=prod.tfvars", "disks --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Disks(ctx, q.snapshot) },
		answerAll: func(ctx context.Context, s *survey) error {
			answers, err := askAll(ctx, s, func(snapshot *engine.Snapshot, a *report.Answer[*model.Disks]) (err error) {
				a.Value, err = snapshot.Disks(ctx)
				return err
			})
			return errors.Join(err, s.out.AllDisks(answers))
		},
	}
}

func findCommand() command {
	return command{
		name: "find", argument: "TEXT", summary: "List the values that hold a text, with the lines that set them",
		examples: []string{"find t3.large --env prod", "find 10.20.0.0/16 --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Find(ctx, q.snapshot, q.argument) },
		answerAll: func(ctx context.Context, s *survey) error {
			answers, err := askAll(ctx, s, func(snapshot *engine.Snapshot, a *report.Answer[[]report.Match]) (err error) {
				a.Value, err = report.Matches(ctx, snapshot, s.argument)
				return err
			})
			return errors.Join(err, s.out.AllMatches(answers))
		},
	}
}

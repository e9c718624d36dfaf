package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A survey is what a command is given under --all: every environment at or below a folder.
type survey struct {
	*call
	repository   repository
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
	return errors.Join(mistakes, c.survey(ctx, row.answerAll, &survey{repository: r, environments: all, argument: argument}, mistakes == nil))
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
func askAll[T any](ctx context.Context, s *survey, ask func(model.Environment, *engine.Snapshot, *report.Answer[T]) error) ([]report.Answer[T], error) {
	r := s.repository
	outcomes, err := engine.EachEnvironment(ctx, r.cache, s.environments, r.options,
		func(e model.Environment, snapshot *engine.Snapshot) (report.Answer[T], error) {
			answer := report.Answer[T]{Diagnostics: snapshot.Diagnostics, Instances: snapshot.Instances}
			err := ask(e, snapshot, &answer)
			return answer, err
		}, s.progress(len(s.environments)))
	if err != nil {
		return nil, err
	}
	answers := make([]report.Answer[T], len(outcomes))
	for i, outcome := range outcomes {
		e := s.environments[i]
		answers[i] = outcome.Value
		if outcome.Err != nil {
			failure := model.Diagnostic{Severity: model.Error, Summary: "Cannot evaluate the environment", Detail: outcome.Err.Error()}
			failure.Related = r.placeOf(e)
			answers[i] = report.Answer[T]{Diagnostics: []model.Diagnostic{failure}}
		}
		if _, isBug := errors.AsType[*engine.InternalError](outcome.Err); isBug && err == nil {
			err = outcome.Err
		}
		answers[i].Root, answers[i].Name = fspath.Relative(r.options.Dir, e.Root), e.Name
		s.errorCount += report.Count(answers[i].Diagnostics, model.Error)
	}
	return answers, err
}

// placeOf gives the line that declares an environment, or else a file of its root.
func (r repository) placeOf(e model.Environment) []model.Related {
	entries, _ := fs.ReadDir(r.folder.volume(), e.Root) // the failure has said what cannot be read
	at := slices.IndexFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == "terragrunt.hcl" || slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(entry.Name(), ".json")))
	})
	switch {
	case e.File != "":
		return []model.Related{{Place: model.Place{File: fspath.Relative(e.Root, e.File), Start: model.Position{Line: e.Line}}, Text: "it is declared here"}}
	case at >= 0:
		return []model.Related{{Place: model.Place{File: entries[at].Name(), Start: model.Position{Line: 1}}, Text: "the root module"}}
	}
	return nil
}

func disksCommand() command {
	return command{
		name: "disks", summary: "List machines and their disks",
		examples: []string{"disks -var-file=prod.tfvars", "disks --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Disks(ctx, q.snapshot) },
		answerAll: func(ctx context.Context, s *survey) error {
			answers, err := askAll(ctx, s, func(_ model.Environment, snapshot *engine.Snapshot, a *report.Answer[*model.Disks]) (err error) {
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
			answers, err := askAll(ctx, s, func(_ model.Environment, snapshot *engine.Snapshot, a *report.Answer[[]report.Match]) (err error) {
				a.Value, err = report.Matches(ctx, snapshot, s.argument)
				return err
			})
			return errors.Join(err, s.out.AllMatches(answers))
		},
	}
}

package cli

import (
	"context"
	"errors"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// runSurvey is runQuery under --all, for every environment at or below a folder.
func (q *query) runSurvey(ctx context.Context, row command, dir string) (err error) {
	var mistakes error
	if q.repository, q.environments, mistakes, err = q.environmentsBelow(ctx, []string{dir}); err != nil {
		return err
	}
	err = q.printAnswer(ctx, row.answerAll)
	if mistakes != nil && errors.Is(err, errReported) { // a mistake in tfpeel.hcl decides how the command ends
		return mistakes
	}
	return errors.Join(mistakes, err)
}

// askAll gives each environment's answer, and keeps no snapshot. One that does not load has only an error
// for its diagnostics. A bug in one is returned with the answers of the others.
func askAll[T any](ctx context.Context, q *query, ask func(*engine.Snapshot, *report.Answer[T]) error) ([]report.Answer[T], error) {
	outcomes, err := engine.Each(ctx, q.repository.Repository, q.environments, func(snapshot *engine.Snapshot) (report.Answer[T], error) {
		answer := report.Answer[T]{Diagnostics: snapshot.Diagnostics, Instances: snapshot.Instances}
		err := ask(snapshot, &answer)
		return answer, err
	}, q.progress(len(q.environments)))
	answers := make([]report.Answer[T], len(outcomes))
	for i, outcome := range outcomes {
		if answers[i] = outcome.Value; outcome.Failure != nil {
			answers[i] = report.Answer[T]{Diagnostics: []model.Diagnostic{*outcome.Failure}}
		}
		answers[i].Root, answers[i].Name = fspath.Relative(q.repository.Dir(), q.environments[i].Root), q.environments[i].Name
		q.errorCount += report.Count(answers[i].Diagnostics, model.Error)
		q.mocked = q.mocked || engine.NotesMocks(answers[i].Diagnostics)
	}
	return answers, err
}

func disksCommand() command {
	return command{
		name: "disks", summary: "List machines and their disks",
		examples: []string{"disks -var-file=prod.tfvars", "disks --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Disks(ctx, q.snapshot) },
		answerAll: func(ctx context.Context, q *query) error {
			answers, err := askAll(ctx, q, func(snapshot *engine.Snapshot, a *report.Answer[*model.Disks]) (err error) {
				a.Value, err = snapshot.Disks(ctx)
				return err
			})
			return errors.Join(err, q.out.AllDisks(answers))
		},
	}
}

func findCommand() command {
	return command{
		name: "find", argument: "TEXT", summary: "List the values that hold a text, with the lines that set them",
		examples: []string{"find t3.large --env prod", "find 10.20.0.0/16 --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Find(ctx, q.snapshot, q.argument) },
		answerAll: func(ctx context.Context, q *query) error {
			answers, err := askAll(ctx, q, func(snapshot *engine.Snapshot, a *report.Answer[[]report.Match]) (err error) {
				a.Value, err = report.Matches(ctx, snapshot, q.argument)
				return err
			})
			return errors.Join(err, q.out.AllMatches(answers))
		},
	}
}

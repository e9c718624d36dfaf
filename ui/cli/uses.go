package cli

import (
	"context"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func usesCommand() command {
	return command{
		name: "uses", argument: "ADDRESS|FILE:LINE", summary: "List every attribute that uses an input",
		examples: []string{"uses var.zone", "uses prod.tfvars:12 -var-file=prod.tfvars", "uses network/prod.tfvars:3 --all"},
		answer:   func(ctx context.Context, q *query) error { return q.out.Uses(ctx, q.snapshot, q.argument) },
		answerAll: func(ctx context.Context, q *query) error {
			uses, outcomes, err := q.repository.Uses(ctx, q.environments, q.argument)
			if err != nil {
				return err
			}
			answers := make([]report.Answer[struct{}], len(outcomes))
			for i, outcome := range outcomes {
				e := q.environments[i]
				answers[i] = report.Answer[struct{}]{Root: fspath.Relative(q.repository.Dir(), e.Root), Name: e.Name, Diagnostics: outcome.Value}
				if outcome.Failure != nil {
					answers[i].Diagnostics = []model.Diagnostic{*outcome.Failure}
				}
				q.errorCount += report.Count(answers[i].Diagnostics, model.Error)
			}
			return q.out.AllUses(answers, q.repository.Dir(), q.argument, uses)
		},
	}
}

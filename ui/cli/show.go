package cli

import "context"

func showCommand() command {
	return command{
		name: "show", summary: "List every instance and output, with each attribute's origin",
		examples: []string{"show -var-file=prod.tfvars", "show --layer 1 --json"},
		answer: func(ctx context.Context, q *query) error {
			q.errorsShown = true
			return q.out.Show(ctx, q.project, q.snapshot)
		},
	}
}

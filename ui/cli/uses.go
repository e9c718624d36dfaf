package cli

import "context"

func usesCommand() command {
	return command{
		name: "uses", argument: "ADDRESS|FILE:LINE", summary: "List every attribute that an input reaches",
		examples: []string{"uses var.zone", "uses prod.tfvars:12 -var-file=prod.tfvars"},
		answer: func(ctx context.Context, q *query) error {
			reached, err := q.snapshot.Uses(ctx, q.argument)
			if err != nil {
				return err
			}
			return q.out.Uses(q.snapshot, q.argument, reached)
		},
	}
}

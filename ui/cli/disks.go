package cli

import "context"

func disksCommand() command {
	return command{
		name: "disks", summary: "List machines and their disks",
		examples: []string{"disks -var-file=prod.tfvars"},
		answer: func(ctx context.Context, q *query) error {
			found, err := q.snapshot.Disks(ctx)
			if err != nil {
				return err
			}
			return q.out.Disks(q.snapshot, found)
		},
	}
}

package cli

import (
	"context"
	"errors"

	"github.com/tfpeel/tfpeel/engine"
)

func whyCommand() command {
	return command{
		name: "why", argument: "ADDRESS", summary: "Trace a value to the lines that set it, or say why a block has no instance",
		examples: []string{`why 'google_compute_disk.data["a"].size' -var-file=prod.tfvars`, "why module.bastion"},
		answer: func(ctx context.Context, q *query) error {
			absence, err := q.snapshot.WhyNot(ctx, q.argument)
			// An address that is no block may still be a value, which Why decides.
			if err != nil && !errors.As(err, new(*engine.AddressError)) {
				return err
			}
			if absence != nil {
				return q.out.Why(q.snapshot, nil, absence)
			}
			leaves, err := q.snapshot.Why(ctx, q.argument)
			if err != nil {
				return err
			}
			return q.out.Why(q.snapshot, leaves, nil)
		},
	}
}

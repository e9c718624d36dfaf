package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
)

func stepsCommand() command {
	return command{
		name: "steps", argument: "ADDRESS", summary: "Show how a block's or a value's keys are produced, one iteration a line",
		examples: []string{"steps local.volumes -var-file=prod.tfvars", `steps 'aws_security_group.web["a"].ingress'`},
		answer: func(ctx context.Context, q *query) error {
			steppers, err := q.snapshot.Expand(ctx, q.argument)
			if errors.Is(err, engine.ErrNoLoop) {
				return fmt.Errorf("%s has no steps: %w", q.argument, err)
			}
			if err != nil {
				return err
			}
			return q.out.Steps(ctx, q.snapshot, steppers)
		},
	}
}

package cli

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func evalCommand() command {
	var scope engine.Scope
	return command{
		name: "eval", argument: "EXPR", summary: "Print the value of an expression",
		examples:   []string{"eval 'keys(local.volumes)'", `eval each.value --in 'aws_instance.web["a"]'`},
		guestFlags: []flag{textFlag("in", "evaluate in the scope of the instance or module at `ADDRESS`", &scope.Address)},
		answer: func(ctx context.Context, q *query) error {
			result, err := q.snapshot.Eval(ctx, q.argument, scope)
			if err != nil {
				return err
			}
			q.failed = report.Count(result.Diagnostics, model.Error) > 0
			if q.project.IsUnit() {
				q.narrowMocks(result.Why(ctx, ""))
			}
			return q.out.Eval(ctx, q.snapshot, result)
		},
	}
}

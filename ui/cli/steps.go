package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func steps(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	way, err := snapshot.Expand(ctx, q.argument)
	if errors.Is(err, engine.ErrNoLoop) {
		return fmt.Errorf("%s has no steps: %w", q.argument, err)
	}
	if err != nil {
		return err
	}
	return q.out.Steps(ctx, snapshot, way)
}

func render(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	rendering, err := snapshot.Render(ctx, q.argument)
	if err != nil {
		return err
	}
	if problem := rendering.Problem; problem != nil && !q.json {
		fmt.Fprintln(q.stderr, model.Printable(fmt.Sprintf("%s: %s. %s", problem.Place, problem.Summary, problem.Detail)))
	}
	// A guest's output reaches a terminal even where the server is not told of one.
	if q.json || q.out.Width > 0 || q.out.Colour || q.served != nil {
		return q.out.Render(snapshot, &rendering.Template)
	}
	q.out.RenderExactly(&rendering.Template)
	return nil
}

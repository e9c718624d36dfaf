package cli

import (
	"context"
	"errors"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func show(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	q.errorsShown = true
	return q.out.Show(ctx, q.project, snapshot)
}

func why(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	absence, err := snapshot.WhyNot(ctx, q.argument)
	if _, wrong := errors.AsType[*engine.AddressError](err); err != nil && !wrong {
		return err
	}
	var leaves []model.Provenance
	if absence == nil {
		if leaves, err = snapshot.Why(ctx, q.argument); err != nil {
			return err
		}
	}
	return q.out.Why(snapshot, leaves, absence)
}

func uses(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	reached, err := snapshot.Uses(ctx, q.argument)
	if err != nil {
		return err
	}
	return q.out.Uses(snapshot, q.argument, reached)
}

func disks(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	found, err := snapshot.Disks(ctx)
	if err != nil {
		return err
	}
	return q.out.Disks(snapshot, found)
}

func unknowns(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	ranked, err := snapshot.Unknowns(ctx)
	if err != nil {
		return err
	}
	return q.out.Unknowns(snapshot, ranked)
}

func evalFlags(c *call) []urfave.Flag {
	return []urfave.Flag{textFlag("in", "evaluate in the scope of the instance or module at `ADDRESS`", &c.in)}
}

func eval(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	result, err := snapshot.Eval(ctx, q.argument, engine.Scope{Address: q.in})
	if err != nil {
		return err
	}
	if err := q.out.Eval(ctx, snapshot, result); err != nil {
		return err
	}
	if count(result.Diagnostics, model.Error) > 0 {
		return errFaulty
	}
	return nil
}

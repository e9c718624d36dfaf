package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A side is what one half of a comparison puts on top of the common inputs.
type side struct {
	varFiles  []string
	workspace string
}

func (s side) name() string {
	parts := slices.Clone(s.varFiles)
	if s.workspace != "" {
		parts = append(parts, "workspace "+s.workspace)
	}
	return strings.Join(parts, ", ")
}

func diffFlags(c *call) []urfave.Flag {
	workspaces := []urfave.Flag{
		textFlag("left-workspace", "the left side's workspace `NAME`", &c.left.workspace),
		textFlag("right-workspace", "the right side's workspace `NAME`", &c.right.workspace),
	}
	if c.served != nil {
		return workspaces
	}
	return append([]urfave.Flag{
		listFlag("left", "add a tfvars `FILE` to the left side; repeats", &c.left.varFiles),
		listFlag("right", "add a tfvars `FILE` to the right side; repeats", &c.right.varFiles),
	}, workspaces...)
}

func diff(ctx context.Context, q *query) error {
	if q.left.name() == "" && q.right.name() == "" {
		return errors.New("diff needs --left, --right, --left-workspace or --right-workspace")
	}
	left, err := q.evaluateSide(ctx, q.left)
	if err != nil {
		return err
	}
	right, err := q.evaluateSide(ctx, q.right)
	if err != nil {
		return err
	}
	q.errorsShown = true
	return q.out.Diff(ctx, left, right, engine.Diff(left.Snapshot, right.Snapshot))
}

func (q *query) evaluateSide(ctx context.Context, s side) (report.Side, error) {
	on := engine.Options{Workspace: s.workspace}
	for _, name := range s.varFiles {
		on.Inputs = append(on.Inputs, engine.Input{VarFile: q.folder.file(name)})
	}
	project, err := whatIf(q.project, on)
	if err != nil {
		return report.Side{}, err
	}
	snapshot, err := q.snapshotOf(ctx, project)
	return report.Side{Name: s.name(), Snapshot: snapshot}, err
}

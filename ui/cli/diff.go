package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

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

func diffCommand() command {
	var left, right side
	return command{
		name: "diff", summary: "Compare two stacks of layers, or two workspaces",
		examples: []string{"diff --left staging.tfvars --right prod.tfvars", "diff --left-workspace dev --right-workspace prod"},
		hostFlags: []flag{
			listFlag("left", "add a tfvars `FILE` to the left side; repeats", &left.varFiles),
			listFlag("right", "add a tfvars `FILE` to the right side; repeats", &right.varFiles),
		},
		guestFlags: []flag{
			textFlag("left-workspace", "the left side's workspace `NAME`", &left.workspace),
			textFlag("right-workspace", "the right side's workspace `NAME`", &right.workspace),
		},
		noSnapshot: true,
		answer: func(ctx context.Context, q *query) error {
			if left.name() == "" && right.name() == "" {
				return errors.New("diff needs --left, --right, --left-workspace or --right-workspace")
			}
			before, err := left.evaluate(ctx, q)
			if err != nil {
				return err
			}
			after, err := right.evaluate(ctx, q)
			if err != nil {
				return err
			}
			q.errorsShown = true
			return q.out.Diff(ctx, before, after, engine.Diff(before.Snapshot, after.Snapshot))
		},
	}
}

func (s side) evaluate(ctx context.Context, q *query) (report.Side, error) {
	added := engine.Options{Workspace: s.workspace}
	for _, name := range s.varFiles {
		added.Inputs = append(added.Inputs, engine.Input{VarFile: q.folder.engineName(name)})
	}
	project, err := whatIf(q.project, added)
	if err != nil {
		return report.Side{}, err
	}
	snapshot, err := q.evaluate(ctx, project)
	return report.Side{Name: s.name(), Snapshot: snapshot}, err
}

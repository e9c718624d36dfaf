package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A side is what one half of a comparison puts on top of the common inputs.
type side struct {
	varFiles               []string
	environment, workspace string
}

func (s side) name() string {
	parts := slices.Clone(s.varFiles)
	if s.environment != "" {
		parts = slices.Insert(parts, 0, s.environment)
	}
	if s.workspace != "" {
		parts = append(parts, "workspace "+s.workspace)
	}
	return strings.Join(parts, ", ")
}

func diffCommand() command {
	var left, right side
	return command{
		name: "diff", summary: "Compare two environments, stacks of layers or workspaces",
		examples: []string{
			"diff --left-env staging --right-env prod",
			"diff --left staging.tfvars --right prod.tfvars", "diff --left-workspace dev --right-workspace prod",
		},
		hostFlags: []flag{
			listFlag("left", "add a tfvars `FILE` to the left side; repeats", &left.varFiles),
			listFlag("right", "add a tfvars `FILE` to the right side; repeats", &right.varFiles),
		},
		guestFlags: []flag{
			textFlag("left-env", "the left side's environment `NAME`", &left.environment),
			textFlag("right-env", "the right side's environment `NAME`", &right.environment),
			textFlag("left-workspace", "the left side's workspace `NAME`", &left.workspace),
			textFlag("right-workspace", "the right side's workspace `NAME`", &right.workspace),
		},
		loadsItself: true,
		answer: func(ctx context.Context, q *query) error {
			if left.name() == "" && right.name() == "" {
				return errors.New("diff needs --left, --right, --left-workspace or --right-workspace, or --left-env and --right-env")
			}
			before, err := left.evaluate(ctx, q)
			if err != nil {
				return err
			}
			after, err := right.evaluate(ctx, q)
			if err != nil {
				return err
			}
			compare := engine.Diff
			if left.environment != right.environment || left.workspace != right.workspace {
				compare = engine.Compare // each has its own state, so no plan leads from one to the other
			}
			changes, err := compare(ctx, before.Snapshot, after.Snapshot)
			if err != nil {
				return err
			}
			q.errorsShown = true
			return q.out.Diff(ctx, before, after, changes)
		},
	}
}

func (s side) evaluate(ctx context.Context, q *query) (report.Side, error) {
	place, project, err := q.load(ctx, q.dir, cmp.Or(s.environment, q.environment))
	if err != nil {
		return report.Side{}, err
	}
	added := engine.Options{Workspace: s.workspace}
	for _, name := range s.varFiles {
		added.Inputs = append(added.Inputs, engine.Input{VarFile: place.engineName(name)})
	}
	if project, err = whatIf(project, added); err != nil {
		return report.Side{}, err
	}
	snapshot, err := q.evaluate(ctx, project)
	return report.Side{Name: cmp.Or(s.name(), q.environment), Snapshot: snapshot}, err
}

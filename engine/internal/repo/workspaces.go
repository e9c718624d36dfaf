package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/query/workspaces"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// mayHaveWorkspaces reports whether only evaluating can tell which workspaces an environment stands for.
func mayHaveWorkspaces(e model.Environment) bool {
	isChosenInCI := e.IsDeployed() && e.Deployment.IsWhole && (e.Deployment.Workspace == nil || e.Name != model.DefaultEnvironment)
	return e.ReadsWorkspace && !e.IsDeclared() && e.Workspace == "" && !isChosenInCI
}

// withWorkspaces evaluates the found roots that read terraform.workspace. One with no var-files gets an environment
// for each workspace that it is seen to know. One whose var-files are named after such a workspace is put in it.
func (r *Repository) withWorkspaces(ctx context.Context, found []model.Environment) ([]model.Environment, error) {
	asked := slices.DeleteFunc(slices.Clone(found), func(e model.Environment) bool { return !mayHaveWorkspaces(e) })
	plain := *r
	plain.typed.NoLinks, plain.typed.Served = true, nil
	plain.typed.Inputs, plain.typed.State, plain.typed.Plan, plain.typed.Workspace = nil, "", "", "default"
	known, err := Each(ctx, &plain, asked, func(s *snapshot.Snapshot) ([]string, error) {
		return snapshot.AskPoint(ctx, s, workspaces.List)
	}, nil)
	if err != nil {
		return nil, err
	}
	perRoot := map[string]int{}
	for _, e := range found {
		perRoot[e.Root]++
	}
	var all []model.Environment
	for _, e := range found {
		if !mayHaveWorkspaces(e) {
			all = append(all, e)
			continue
		}
		// A root that does not load has no names here, and says why when it is opened.
		names := slices.DeleteFunc(known[0].Value, func(name string) bool { return name == "default" || name == "" })
		all, known = append(all, inWorkspaces(e, names, perRoot[e.Root] == 1)...), known[1:]
	}
	return all, nil
}

// inWorkspaces puts an environment in the workspace that it is named after, as prod is after prod or shop-prod.
// Where a root's only one is named after no environment at all, each workspace gets a copy of it.
func inWorkspaces(e model.Environment, names []string, isOnly bool) (all []model.Environment) {
	ending := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasSuffix(name, "-"+e.Name) })
	switch {
	case slices.Contains(names, e.Label):
		e.Workspace = e.Label
	case len(ending) == 1:
		e.Workspace = ending[0]
	}
	if e.Workspace != "" || len(names) == 0 || !isOnly || discover.IsEnvironmentWord(e.Label) {
		return []model.Environment{e}
	}
	for _, name := range names {
		e.Family, e.Name, e.Label, e.Workspace = e.Root, name, name, name
		all = append(all, e)
	}
	return all
}

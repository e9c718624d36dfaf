package repo

import (
	"context"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query/workspaces"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// withDeployed puts in the place of guessed environments those that the pipelines deploy, and the workspaces that a root declares.
func (r *Repository) withDeployed(tree *discover.Tree, guessed []model.Environment, pipelines *ci.Pipelines) ([]model.Environment, error) {
	all := pipelines.Assign(tree, guessed)
	declaring := slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return !tree.MayDeclareWorkspaces(e.Root) })
	if len(declaring) == 0 {
		return all, nil
	}
	// What was typed is for the root that was asked about, and not for the one that declares its workspace.
	plain := Repository{cache: r.cache, typed: project.Options{Dir: r.typed.Dir, Home: r.typed.Home}}
	ctx := context.Background()
	declared, err := Each(ctx, &plain, declaring, func(s *snapshot.Snapshot) ([]ci.Run, error) {
		runs, err := snapshot.AskPoint(ctx, s, workspaces.Declared)
		read, sums := s.Project().Files, map[string]uint32{}
		for _, file := range read.Paths() {
			if content, ok := read.Cached("/" + file); ok {
				sums[file] = crc32.ChecksumIEEE(content)
			}
		}
		for i := range runs {
			runs[i].Files = sums
		}
		return runs, err
	}, nil)
	for _, outcome := range declared { // a root that does not load declares none, and says why when it is opened
		pipelines.Runs = append(pipelines.Runs, outcome.Value...)
	}
	return pipelines.Assign(tree, guessed), err
}

// relist is the project.Relister.
func relist(cache *project.Cache, edits map[string]string, e model.Environment) (model.Environment, error) {
	r := &Repository{cache: cache, typed: project.Options{Dir: e.Root}, edits: edits}
	all, err := r.choices(context.Background())
	for _, now := range all {
		if now.Root == e.Root && now.Name == e.Name {
			return now, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("no pipeline deploys the environment %q any more: %w", e.Name, fs.ErrNotExist)
	}
	return e, err
}

// howKnown ranks the environments that are declared or deployed first, and last those that never are.
func howKnown(e model.Environment) int {
	switch {
	case e.IsDeclared() || e.IsDeployed():
		return 0
	case e.IsNeverDeployed:
		return 2
	}
	return 1
}

// isGivenInputs reports whether opening an environment differs from opening its folder, by what a pipeline passes.
func isGivenInputs(e model.Environment) bool {
	return e.Deployment != nil && (len(e.Deployment.Variables) > 0 || e.Deployment.Workspace != nil || e.IsUnit)
}

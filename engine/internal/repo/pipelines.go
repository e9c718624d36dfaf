package repo

import (
	"context"
	"fmt"
	"hash/crc32"
	"io/fs"

	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query/workspaces"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// declaredBy gives the workspaces that some environments declare.
func (r *Repository) declaredBy(declaring []model.Environment, scan *project.Scan) ([]ci.Run, error) {
	var names string
	for _, e := range declaring {
		names += e.Root + "\x00" + e.Name + "\x00"
	}
	return scan.Workspaces.Get(names, nil, func() ([]ci.Run, error) { return r.evaluateWorkspaces(declaring) })
}

func (r *Repository) evaluateWorkspaces(declaring []model.Environment) (all []ci.Run, _ error) {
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
		all = append(all, outcome.Value...)
	}
	return all, err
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

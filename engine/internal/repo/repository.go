// Package repo lists, chooses, loads and runs over the environments of a repository, and pairs them with those of another revision.
package repo

import (
	"context"
	"io/fs"
	"path"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Repository is a file system, the options that were typed, and the parses that its projects share.
// It reads each file once, and is safe for concurrent use.
type Repository struct {
	cache *project.Cache
	// typed.Dir is the folder that the user named.
	typed project.Options
	// notes is nil but in a review.
	notes *searchNotes
	// edits stand in for a pipeline's files, by path.
	edits map[string]string
}

// Open reads nothing yet.
func Open(fsys fs.FS, typed project.Options) *Repository {
	typed.Dir, typed.Relist, typed.NewLinker = path.Clean(typed.Dir), relist, newLinker
	return &Repository{cache: project.NewCache(fsys), typed: typed}
}

// Of gives the repository that a project was loaded from.
func Of(p *project.Loaded) *Repository { return &Repository{cache: p.Cache, typed: p.Typed} }

func (r *Repository) with(cache *project.Cache) *Repository {
	other := *r
	other.cache = cache
	return &other
}

// Dir is the folder that the user named.
func (r *Repository) Dir() string { return r.typed.Dir }

// At gives the repository as another file system has it.
func (r *Repository) At(fsys fs.FS) *Repository { return r.with(r.cache.At(fsys)) }

// Reread gives the repository as its files are now.
func (r *Repository) Reread() *Repository { return r.with(r.cache.Reread()) }

// Load reads an environment, with the typed options on top.
func (r *Repository) Load(e model.Environment) (*snapshot.Set, error) {
	loaded, err := project.Load(r.cache, r.typed, e)
	if err != nil {
		return nil, err
	}
	return snapshot.NewSet(loaded), nil
}

func (r *Repository) evaluate(ctx context.Context, e model.Environment) (*snapshot.Snapshot, error) {
	set, err := r.Load(e)
	if err != nil {
		return nil, err
	}
	return set.Last(ctx)
}

// UncalledModules lists the modules at or below a folder that no other calls, whether or not they have an environment.
func (r *Repository) UncalledModules(dir string) []string {
	return discover.Scan(r.cache.Store.FS, dir).Uncalled(dir)
}

// DeclaresNothing reports whether the folder's own files hold nothing to explore, as when they only pin versions.
func (r *Repository) DeclaresNothing() bool {
	return discover.DeclaresNothing(r.cache.Store.FS, r.Dir())
}

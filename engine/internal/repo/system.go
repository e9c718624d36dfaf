package repo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Links lists what each environment reads. It evaluates only those that have a block to read with, and gives none for one that does not load.
func (r *Repository) Links(ctx context.Context, all []model.Environment) ([][]model.RootLink, error) {
	links, failures := make([][]model.RootLink, len(all)), make([]error, len(all))
	err := r.inParallel(ctx, all, func(batch *Repository, i int) {
		set, err := batch.Load(all[i])
		if err == nil && set.Project().MayLink() {
			var s *snapshot.Snapshot
			if s, err = set.Last(ctx); err == nil {
				links[i] = s.Links()
			}
		}
		failures[i] = onlyBug(err)
	})
	return links, errors.Join(append(failures, err)...)
}

// System is all the roots of a repository, as one user may open them: for a guest, those that are served, within the budget.
type System struct {
	linker *linker
	// user is nil for a command that has opened no project.
	user *project.Loaded
}

// System gives the whole repository around the folder.
func (r *Repository) System() System {
	l, _ := r.cache.Linker(r.typed).(*linker) // newLinker made it
	return System{linker: l}
}

// SystemOf gives the repository around a project.
func SystemOf(p *project.Loaded) System {
	system := Of(p).System()
	system.user = p
	return system
}

func (s System) environments(ctx context.Context) ([]model.Environment, error) {
	all, err := inTurn(ctx, s.linker, s.linker.listed)
	return slices.DeleteFunc(all, func(e model.Environment) bool { return !s.linker.top.typed.Served.Has(e.Root, e.Name) }), err
}

// Name gives the name by which other roots know an environment.
func (s System) Name(e model.Environment) model.OtherRoot { return s.linker.nameOf(e) }

// Open loads an environment.
func (s System) Open(ctx context.Context, name model.OtherRoot) (*snapshot.Set, error) {
	all, err := s.environments(ctx)
	switch at := slices.IndexFunc(all, name.Is); {
	case err != nil:
		return nil, err
	case at >= 0:
		return s.load(s.linker.top, all[at])
	case !s.linker.top.typed.Served.Has(name.Root, name.Environment):
		return nil, fs.ErrPermission
	}
	return s.load(s.linker.top, model.Environment{Root: name.Root, Name: name.Environment}) // a unit as it stands
}

func (s System) load(r *Repository, e model.Environment) (*snapshot.Set, error) {
	loader := *r
	loader.typed.NoMocks = false
	set, err := loader.Load(e)
	switch {
	case s.user == nil || !s.user.IsGuest() || bug.Is(err):
		return set, err
	case err != nil:
		return nil, errors.New("the server could not load it") // the cause may name the host's folders
	}
	return snapshot.NewSet(set.Project().WithBudget(s.user.Budget())).Guarded(), nil
}

// Uses lists what an input reaches in each environment that reads other roots, but for those that skip picks.
func (s System) Uses(ctx context.Context, search *snapshot.UseSearch, skip func(model.Environment) bool) ([]model.Use, error) {
	all, err := s.environments(ctx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, skip)
	found, failures := make([][]model.Use, len(all)), make([]error, len(all))
	err = s.linker.top.inParallel(ctx, all, func(batch *Repository, i int) {
		set, err := s.load(batch, all[i])
		if err != nil || !set.Project().MayLink() { // one that does not load uses nothing
			failures[i] = onlyBug(err)
			return
		}
		evaluated, err := set.Last(ctx)
		if err == nil {
			found[i], err = search.In(ctx, evaluated)
		}
		for n := range found[i] {
			found[i][n].In = s.Name(all[i])
		}
		failures[i] = err
	})
	return slices.Concat(found...), cmp.Or(err, cmp.Or(failures...))
}

// Whole evaluates the environments of a name and all that they read, and puts each after those that it reads.
func (s System) Whole(ctx context.Context, name string) ([]model.LinkedRoot, error) {
	all, err := s.environments(ctx)
	roots := map[model.OtherRoot]*model.LinkedRoot{}
	var names []model.OtherRoot
	for next := keepNamed(all, name); len(next) > 0 && err == nil; {
		found, failures := make([]model.LinkedRoot, len(next)), make([]error, len(next))
		err = s.linker.top.inParallel(ctx, next, func(batch *Repository, i int) { found[i], failures[i] = s.linkedRoot(ctx, batch, next[i]) })
		err = cmp.Or(err, cmp.Or(failures...))
		isRead := map[model.OtherRoot]bool{}
		for i, root := range found {
			roots[root.OtherRoot], names = &found[i], append(names, root.OtherRoot)
			for _, read := range root.Reads {
				isRead[read] = true
			}
		}
		next = slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return !isRead[s.Name(e)] || roots[s.Name(e)] != nil })
	}
	if err != nil {
		return nil, err
	}
	reads := func(name model.OtherRoot) []model.OtherRoot {
		return slices.DeleteFunc(slices.Clone(roots[name].Reads), func(read model.OtherRoot) bool { return roots[read] == nil })
	}
	names = model.InOrder(names, reads)
	for _, name := range names {
		for _, read := range reads(name) {
			roots[read].Feeds = append(roots[read].Feeds, name)
		}
	}
	ordered := make([]model.LinkedRoot, len(names))
	for i, name := range names {
		ordered[i] = *roots[name]
	}
	return ordered, nil
}

func (s System) linkedRoot(ctx context.Context, batch *Repository, e model.Environment) (model.LinkedRoot, error) {
	root := model.LinkedRoot{OtherRoot: s.Name(e)}
	set, err := s.load(batch, e)
	if err != nil {
		root.Snapshot.Diagnostics = []model.Diagnostic{*failure(err, nil)}
		return root, onlyBug(err)
	}
	evaluated, err := set.Last(ctx)
	if err != nil {
		return root, err
	}
	root.Snapshot, root.Links = evaluated.Snapshot, evaluated.Links()
	for _, link := range root.Links {
		if !link.To.IsZero() && !slices.Contains(root.Reads, link.To) {
			root.Reads = append(root.Reads, link.To)
		}
	}
	return root, nil
}

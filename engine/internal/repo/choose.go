package repo

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/model"
)

// mostNames and mostRoots bound the lists in a message.
const mostNames, mostRoots = 30, 10

// Environments lists those at or below the folder, or for a name only those that have it.
// It gives what it can along with the mistakes of a tfpeel.hcl.
func (r *Repository) Environments(ctx context.Context, name string) ([]model.Environment, error) {
	all, mistakes := r.below(ctx)
	switch {
	case len(all) == 0 && mistakes == nil:
		return nil, fmt.Errorf("there is no root module in or below %s", path.Join("/", r.Dir()))
	case len(all) == 0 || name == "":
		return all, mistakes
	}
	all, err := named(all, name)
	return all, errors.Join(mistakes, err)
}

func (r *Repository) below(ctx context.Context) ([]model.Environment, error) {
	found, mistakes := r.search(r.Dir())
	all, err := r.withWorkspaces(ctx, r.inside(found))
	return all, errors.Join(mistakes, err)
}

// inside keeps the environments at or below the folder.
func (r *Repository) inside(all []model.Environment) []model.Environment {
	return slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return !files.Contains(r.Dir(), e.Root) })
}

// familyOf keeps a root module's environments, with their alternatives in other folders.
func familyOf(all []model.Environment, root string) []model.Environment {
	if at := slices.IndexFunc(all, func(e model.Environment) bool { return e.Root == root }); at >= 0 {
		return all[at].Siblings(all)
	}
	return nil
}

// choices lists the folder's own environments and their alternatives, or if it is no root those below it.
func (r *Repository) choices(ctx context.Context) ([]model.Environment, error) {
	found, err := r.search(r.Dir())
	if err != nil {
		return nil, err
	}
	if family := familyOf(found, r.Dir()); len(family) > 0 {
		return r.withWorkspaces(ctx, family)
	}
	if found = r.inside(found); len(found) == 0 {
		return nil, fmt.Errorf("there is no root module in or below %s", path.Join("/", r.Dir()))
	}
	return r.withWorkspaces(ctx, found)
}

func keepNamed(all []model.Environment, name string) []model.Environment {
	return slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return name != "" && e.Name != name && e.Label != name })
}

// named is keepNamed for a name that must be there.
func named(all []model.Environment, name string) ([]model.Environment, error) {
	if kept := keepNamed(all, name); len(kept) > 0 {
		return kept, nil
	}
	var names []string
	for _, e := range all {
		names = append(names, e.Label)
	}
	slices.Sort(names)
	return nil, fmt.Errorf("there is no environment %q here, only %s\n'tfpeel envs' shows their files", name, model.Some(slices.Compact(names), mostNames))
}

// Choose gives the one environment of a name. With no name it gives the zero Environment, and fails
// only for a mistake in the tfpeel.hcl whose settings would hold.
func (r *Repository) Choose(ctx context.Context, name string) (chosen model.Environment, err error) {
	if name == "" {
		if file := r.cache.DeclarationsAbove(r.Dir()); file != "" {
			err = r.cache.ReadDeclarations(file, r.Dir()).Mistakes()
		}
		return chosen, err
	}
	all, err := r.choices(ctx)
	if err == nil {
		all, err = named(all, name)
	}
	if err != nil {
		return chosen, err
	}
	own := slices.IndexFunc(all, func(e model.Environment) bool { return e.Root == r.Dir() })
	if own < 0 && len(all) > 1 {
		return chosen, r.severalRoots(fmt.Sprintf("have an environment %q", name), all)
	}
	return all[max(own, 0)], nil
}

// Family gives the environments of one root and their alternatives: those that are named, in that order, or else all.
func (r *Repository) Family(ctx context.Context, names ...string) (kept []model.Environment, _ error) {
	all, err := r.choices(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(all[0].Siblings(all)) < len(all):
		return nil, r.severalRoots("are here, and a matrix is of one", all)
	case len(names) == 0:
		return all, nil
	}
	for _, name := range names {
		more, err := named(all, name)
		if err != nil {
			return nil, err
		}
		kept = append(kept, more...)
	}
	return kept, nil
}

// CheckName fails if a name is given and no environment at, below or beside the folder has it.
func (r *Repository) CheckName(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	all, err := r.choices(ctx)
	if err != nil || len(keepNamed(all, name)) > 0 {
		return err
	}
	found, _ := r.search(r.Dir()) // choices gave its mistakes
	_, err = named(append(all, r.inside(found)...), name)
	return err
}

func (r *Repository) severalRoots(what string, all []model.Environment) error {
	var roots []string
	for _, e := range all {
		roots = append(roots, files.Relative(r.Dir(), e.Root))
	}
	roots = slices.Compact(roots)
	return fmt.Errorf("%d roots %s: %s\nChoose one with -chdir=DIR", len(roots), what, model.Some(roots, mostRoots))
}

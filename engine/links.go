package engine

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/repo"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// ServedRoots keeps the links of the projects that are loaded with it among those projects.
type ServedRoots = project.Served

// Open loads another root's environment. A guest gets one that is served, as a guest.
func (p *Project) Open(ctx context.Context, other model.OtherRoot) (*Project, error) {
	return asProject(repo.SystemOf(p.loaded()).Open(ctx, other))
}

// WholeEnvironment evaluates the environment of a name in every root of the repository, with the roots that
// those read. Each comes after those that it reads. No what-if is applied.
func (p *Project) WholeEnvironment(ctx context.Context, name string) ([]model.LinkedRoot, error) {
	return repo.SystemOf(p.loaded()).Whole(ctx, name)
}

// UsesElsewhere lists what an address, or a FILE:LINE, reaches in the roots that read this one, as their files are.
func (s *Snapshot) UsesElsewhere(ctx context.Context, input string) ([]model.Use, error) {
	own, err := s.Uses(ctx, input)
	if err != nil || !slices.ContainsFunc(own, func(use model.Use) bool { return model.Within(use.Address, "output") }) {
		return nil, err
	}
	p := s.inner().Project()
	isThis := func(e model.Environment) bool { return e.Root == p.Options.Dir && e.Name == p.Name() }
	search := &snapshot.UseSearch{Own: func(_ context.Context, other *snapshot.Snapshot) ([]model.Use, error) {
		if isThis(other.Project().Environment) {
			return slices.Clone(own), nil
		}
		return nil, nil
	}}
	return repo.SystemOf(p).Uses(ctx, search, isThis)
}

// Uses lists what an input reaches in each of some environments that has it, and from there in every other of the
// repository. A FILE:LINE starts at the repository's folder. It also gives each of those environments' diagnostics.
func (r *Repository) Uses(ctx context.Context, from []model.Environment, input string) ([]model.Use, []Outcome[[]model.Diagnostic], error) {
	system, isFrom, inRoot := r.System(), map[model.OtherRoot]bool{}, input
	var names []model.OtherRoot
	for _, e := range from {
		isFrom[system.Name(e)], names = true, append(names, system.Name(e))
	}
	if file, line, ok := cutLine(input); ok && !path.IsAbs(file) {
		inRoot = path.Join("/", r.Dir(), file) + ":" + strconv.Itoa(line)
	}
	var isFound atomic.Bool
	search := &snapshot.UseSearch{Own: func(ctx context.Context, s *snapshot.Snapshot) ([]model.Use, error) {
		if !isFrom[system.Name(s.Project().Environment)] {
			return nil, nil
		}
		own, err := (*Snapshot)(s).ownUses(ctx, inRoot)
		if _, isMissing := errors.AsType[*AddressError](err); isMissing {
			return nil, nil
		}
		isFound.Store(true)
		return own, err
	}}
	var mu sync.Mutex
	found, reads := map[model.OtherRoot][]model.Use{}, map[model.OtherRoot][]model.OtherRoot{}
	outcomes, err := repo.Each(ctx, r.lister, from, func(s *snapshot.Snapshot) ([]model.Diagnostic, error) {
		own, err := search.In(ctx, s)
		name := system.Name(s.Project().Environment)
		mu.Lock()
		defer mu.Unlock()
		for _, use := range own {
			use.In = name
			found[name] = append(found[name], use)
		}
		for _, link := range s.Links() {
			reads[name] = append(reads[name], link.To)
		}
		return s.Diagnostics, err
	}, nil)
	switch {
	case err != nil:
		return nil, nil, err
	case !isFound.Load():
		return nil, nil, &AddressError{Address: input, reason: "no environment here has it"}
	}
	var all []model.Use
	for _, name := range model.InOrder(names, func(name model.OtherRoot) []model.OtherRoot { return reads[name] }) {
		all = append(all, found[name]...)
	}
	elsewhere, err := system.Uses(ctx, search, func(e model.Environment) bool { return isFrom[system.Name(e)] })
	return append(all, elsewhere...), outcomes, err
}

// cutLine splits a FILE:LINE.
func cutLine(input string) (file string, line int, ok bool) {
	at := strings.LastIndex(input, ":")
	line, err := strconv.Atoi(input[at+1:])
	return input[:max(at, 0)], line, err == nil && at > 0
}

// Uses lists what an address, or a FILE:LINE, reaches. The file may be one of a root that this one reads.
func (s *Snapshot) Uses(ctx context.Context, input string) ([]model.Use, error) {
	own, err := s.ownUses(ctx, input)
	file, line, isLine := cutLine(input)
	if !isLine || err == nil {
		return own, err
	}
	holder, name := s.inner().Holder(file)
	if holder == nil {
		return nil, err
	}
	search := snapshot.UseSearch{Own: func(ctx context.Context, other *snapshot.Snapshot) ([]model.Use, error) {
		if other != holder {
			return nil, nil
		}
		return (*Snapshot)(other).ownUses(ctx, name+":"+strconv.Itoa(line))
	}}
	return search.In(ctx, s.inner())
}

// Is reports whether the project is of the environment that another root knows by a name.
func (p *Project) Is(other model.OtherRoot) bool {
	return p.Dir() == other.Root && p.loaded().Name() == other.Environment
}

// Label is the name by which --env chooses the project's environment.
func (p *Project) Label() string { return cmp.Or(p.loaded().Environment.Label, p.loaded().Name()) }

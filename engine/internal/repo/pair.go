package repo

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// A pair is one environment on both sides of a comparison. One that is on one side only stands for
// itself on the other, since the search there may only have passed it over.
type pair struct {
	base, head model.Environment
	// isGone is set if only the base lists it.
	isGone bool
}

// pairWith lists the head's environments and then those of the base alone, each with its like in the base.
func (r *Repository) pairWith(base *Repository, before, after []model.Environment) []pair {
	baseFS, headFS := base.cache.Store.FS, r.cache.Store.FS
	before, after = withoutModules(before, after, baseFS, headFS), withoutModules(after, before, headFS, baseFS)
	moved := movedRoots(before, after, baseFS, headFS)
	pairs, paired := make([]pair, len(after)), make([]bool, len(after))
	for i, e := range after {
		pairs[i] = pair{base: e, head: e}
	}
	for _, alike := range []func(old, now model.Environment) bool{
		func(old, now model.Environment) bool { return old.Root == now.Root && old.Name == now.Name },
		func(old, now model.Environment) bool {
			return old.Root == now.Root && slices.Equal(old.VarFiles, now.VarFiles)
		},
		func(old, now model.Environment) bool { return moved[old.Root] == now.Root && old.Name == now.Name },
	} {
		for i, now := range after {
			if paired[i] {
				continue
			}
			if at := slices.IndexFunc(before, func(old model.Environment) bool { return alike(old, now) }); at >= 0 {
				pairs[i].base, paired[i] = before[at], true
				before = slices.Delete(before, at, at+1)
			}
		}
	}
	// Terraform never reads a tfpeel.hcl. A new one says how the base was planned too, and hides nothing that was found there.
	for i, p := range pairs {
		isInBase := func(name string) bool { return base.cache.Holds(".", name) }
		if !p.head.IsDeclared() || isInBase(p.head.File) || p.base.IsDeclared() && paired[i] || p.base.Root != p.head.Root {
			continue
		}
		declared := p.head
		declared.AssumeFiles = slices.DeleteFunc(slices.Clone(declared.AssumeFiles), func(name string) bool { return !isInBase(name) })
		if !slices.ContainsFunc(declared.VarFiles, func(name string) bool { return !isInBase(name) }) {
			pairs[i].base = declared
		}
	}
	for _, old := range before {
		pairs = append(pairs, pair{base: old, head: old, isGone: true})
	}
	return pairs
}

// LoadLike gives a project of another revision as this one has it: the environment that a review pairs it with,
// or, if it has what-ifs or is no environment, the same inputs.
func (r *Repository) LoadLike(ctx context.Context, p *project.Loaded) (*snapshot.Set, error) {
	if p.HasWhatIfs || p.Environment.Root == "" {
		same, err := p.ReloadFrom(r.cache)
		if err != nil {
			return nil, err
		}
		return snapshot.NewSet(same), nil
	}
	head := Of(p)
	if !files.Contains(head.Dir(), p.Environment.Root) { // an alternative in a folder beside the one that was named
		return r.in(p.Environment.Root).loadPaired(ctx, head.in(p.Environment.Root), p.Environment)
	}
	return r.loadPaired(ctx, head, p.Environment)
}

// in gives the repository as seen from another folder.
func (r *Repository) in(dir string) *Repository {
	other := *r
	other.typed = r.typed.From(dir)
	return &other
}

func (r *Repository) loadPaired(ctx context.Context, head *Repository, e model.Environment) (*snapshot.Set, error) {
	before, after, err := head.listBoth(ctx, r, "")
	if bug.Is(err) || ctx.Err() != nil {
		return nil, err
	}
	for _, p := range head.pairWith(r, before, after) {
		if !p.isGone && p.head.Root == e.Root && p.head.Name == e.Name {
			if p.base.IsDeclared() && !r.cache.Holds(".", p.base.File) {
				r = r.At(borrowed{r.cache.Store.FS, head.cache.Store.FS, []string{p.base.File}})
			}
			return r.Load(p.base)
		}
	}
	return r.Load(e)
}

func hasRoot(all []model.Environment, root string) bool {
	return slices.ContainsFunc(all, func(e model.Environment) bool { return e.Root == root })
}

// withoutModules drops the folders that pass for roots only because their one caller is on the other side.
func withoutModules(own, others []model.Environment, ownFS, otherFS fs.FS) []model.Environment {
	return slices.DeleteFunc(slices.Clone(own), func(e model.Environment) bool {
		if len(e.VarFiles) > 0 || e.IsDeclared() || len(others) == 0 || hasRoot(others, e.Root) {
			return false
		}
		outline := discover.OutlineOf(ownFS, e.Root)
		return outline != nil && !outline.Configured && discover.OutlineOf(otherFS, e.Root) != nil
	})
}

// movedRoots gives, for each root of the base whose folder is gone, the new one that is most like it.
func movedRoots(before, after []model.Environment, base, head fs.FS) map[string]string {
	only := func(own, others []model.Environment, ownFS, otherFS fs.FS) map[string]*discover.Outline {
		outlines := map[string]*discover.Outline{}
		for _, e := range own {
			if outlines[e.Root] == nil && !hasRoot(others, e.Root) && discover.OutlineOf(otherFS, e.Root) == nil {
				outlines[e.Root] = discover.OutlineOf(ownFS, e.Root)
			}
		}
		return outlines
	}
	moved, gone, added := map[string]string{}, only(before, after, base, head), only(after, before, head, base)
	for _, from := range slices.Sorted(maps.Keys(gone)) {
		best := 0.5
		for _, to := range slices.Sorted(maps.Keys(added)) {
			if likeness := gone[from].Likeness(added[to]); likeness > best {
				best, moved[from] = likeness, to
			}
		}
		delete(added, moved[from])
	}
	return moved
}

package project

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/backend"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Linker finds and evaluates the other roots of a repository, for a reader. It fails only if ctx ends, past a guest's budget, or for a bug.
type Linker interface {
	// Writer gives the root that writes a state.
	Writer(ctx context.Context, reader *Loaded, state backend.State, wantsOutputs bool) (*link.Root, error)
	// Unit gives the Terragrunt unit in a folder.
	Unit(ctx context.Context, reader *Loaded, dir string, wantsOutputs bool) (*link.Root, error)
	// Cycle gives the folders of units that lead from the reader round in a circle, or nil.
	Cycle(ctx context.Context, reader *Loaded) ([]string, error)
}

// sharedLinker is the one Linker of a file system as it was first read.
type sharedLinker struct {
	cache *Cache
	once  sync.Once
	Linker
}

// LinkedLike gives a Cache that shares another's evaluations of the roots that are read. The two must have the same files.
func (c *Cache) LinkedLike(other *Cache) *Cache {
	return &Cache{c.Store, c.parses, c.declarations, other.Scans, other.links}
}

// Linker gives the cache's own, which the first options to ask for it make.
func (c *Cache) Linker(typed Options) Linker {
	c.links.once.Do(func() { c.links.Linker = typed.NewLinker(c.links.cache, typed) })
	return c.links.Linker
}

func (p *Loaded) hasLinks() bool { return p.Typed.NewLinker != nil && !p.Typed.NoLinks }
func (p *Loaded) linker() Linker { return p.Cache.Linker(p.Typed) }

// ForOtherRoots gives the options without what was typed for one root. Mocks are off, since such a root is taken to be applied.
func (o Options) ForOtherRoots(top string) Options {
	o = o.From(top)
	o.Inputs, o.Assume, o.AssumeFiles, o.State, o.Plan, o.Workspace = nil, nil, nil, "", "", ""
	o.Env = slices.DeleteFunc(slices.Clone(o.Env), func(pair string) bool {
		return strings.HasPrefix(pair, "TF_CLI_ARGS") || strings.HasPrefix(pair, "TF_WORKSPACE=")
	})
	if o.NoMocks = true; o.Served == nil {
		o.Peers = nil
	}
	return o
}

// Served collects the environments that are loaded with it. They are linked only to each other. The zero Served is ready.
type Served struct{ environments sync.Map }

func (s *Served) add(p *Loaded) {
	if s != nil && !p.IsGuest() {
		s.environments.Store([2]string{p.Options.Dir, p.Name()}, true)
		s.environments.Store(p.Options.Dir, true)
	}
}

// Has reports whether an environment is served, or with no name any of a root. All are where s is nil.
func (s *Served) Has(root, name string) bool {
	if s == nil {
		return true
	}
	_, hasRoot := s.environments.Load(root)
	_, hasName := s.environments.Load([2]string{root, name})
	return hasName || name == "" && hasRoot
}

// Name is the environment's. A folder that was opened as it stands is its default one.
func (p *Loaded) Name() string {
	if p.Environment.Name == "" {
		return model.DefaultEnvironment
	}
	return p.Environment.Name
}

// ReadBy gives the project as it is evaluated for a reader in another root: applied, and within the reader's budget.
func (p *Loaded) ReadBy(reader *Loaded) *Loaded {
	if p.Typed.Served != nil && p.ShowsEnv() {
		p = p.WithEnvMasked()
	}
	p = p.WithBudget(reader.budget)
	p.links.IsApplied = true
	return p
}

// Budget is nil but for a guest of a server.
func (p *Loaded) Budget() *expr.Budget { return p.budget }

// WithAllLinks gives a project that also evaluates the roots whose outputs none of its expressions reads.
func (p *Loaded) WithAllLinks() *Loaded {
	changed := *p
	changed.links.WantsAll = true
	return &changed
}

// MayLink reports whether the project has a block that reads a state or depends on a unit.
func (p *Loaded) MayLink() bool {
	readsState := func(m *config.Module) bool { return slices.ContainsFunc(m.Decls, eval.ReadsState) }
	return p.Unit != nil && len(p.Unit.Dependencies) > 0 || slices.ContainsFunc(p.Inputs.Config.Modules, readsState)
}

func (p *Loaded) evalLinks() eval.Links {
	links := p.links
	if p.hasLinks() {
		links.Find = func(ctx context.Context, state backend.State, wantsOutputs bool) (*link.Root, error) {
			return p.linker().Writer(ctx, p, state, wantsOutputs)
		}
	}
	return links
}

// WithDependencies gives a unit loaded again with the outputs of its dependencies. Loading alone evaluates no other root.
func (p *Loaded) WithDependencies(ctx context.Context) (_ *Loaded, err error) {
	if p.Unit == nil || len(p.Unit.Dependencies) == 0 || !p.hasLinks() {
		return p, nil
	}
	linked := *p
	if linked.cycle, err = p.linker().Cycle(ctx, p); err != nil {
		return nil, err
	}
	isChanged := linked.cycle != nil
	for _, dependency := range p.Unit.Dependencies {
		if dependency.Name == "" {
			continue
		}
		root, err := p.linker().Unit(ctx, p, dependency.Dir, dependency.IsRead && linked.cycle == nil)
		if err != nil {
			return nil, err
		}
		isChanged = isChanged || root.Evaluation != nil
		linked.links.Dependencies = append(linked.links.Dependencies, link.Read{Address: "dependency." + dependency.Name, Root: root})
	}
	if !isChanged {
		return &linked, nil
	}
	loaded, err := linked.loadAgain()
	if err != nil || loaded.LastLayer() == p.LastLayer() {
		return loaded, err
	}
	// An output chose the var-files. The layers have been listed already, so the outputs stay unknown or mocked.
	for i, read := range linked.links.Dependencies {
		linked.links.Dependencies[i].Root = &link.Root{OtherRoot: read.OtherRoot, Reason: "its outputs choose this unit's layers"}
	}
	return &linked, nil
}

// linkedUnits gives the dependencies that WithDependencies found, by their labels.
func (p *Loaded) linkedUnits() map[string]*link.Root {
	units := map[string]*link.Root{}
	for _, read := range p.links.Dependencies {
		units[strings.TrimPrefix(read.Address, "dependency.")] = read.Root
	}
	return units
}

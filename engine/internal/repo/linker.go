package repo

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// linker finds the roots that others read, and evaluates each once. It looks for nothing until it is asked.
// One reader at a time has the turn, and keeps it for the roots that those read, so that a circle of roots cannot deadlock.
type linker struct {
	// top is the repository from its top folder, without what was typed for one root.
	top  *Repository
	turn *semaphore.Weighted

	byRoot  map[string][]model.Environment
	writers *writers
	// dependencies holds the folders that each unit depends on, and hasNoCycle the units that lead into none.
	dependencies map[string][]string
	hasNoCycle   map[string]bool

	producers map[model.OtherRoot]*producer
	round     *round
}

// producer is an environment whose outputs are read.
type producer struct {
	// root is as it was last evaluated. It may yet learn more from a circle, unless isFinal is set.
	root              *link.Root
	isFinal, isActive bool
}

// round is one pass over roots that read each other. Each gets what the others gave in the round before.
type round struct {
	evaluated          map[*producer]bool
	hasCircle, hasNews bool
}

// mostRounds bounds how often one value may pass to and fro between roots.
const mostRounds = 16

func newLinker(cache *project.Cache, typed project.Options) project.Linker {
	r := &Repository{cache: cache, typed: typed}
	r.typed = typed.ForOtherRoots(r.top(r.Dir()))
	return &linker{
		top: r, turn: semaphore.NewWeighted(1), producers: map[model.OtherRoot]*producer{},
		dependencies: map[string][]string{}, hasNoCycle: map[string]bool{},
	}
}

// hasTurn is the key under which a context says that its work has a linker's turn.
type hasTurn struct{ *linker }

// inTurn does work with the linker to itself.
func inTurn[T any](ctx context.Context, l *linker, work func(context.Context) (T, error)) (answer T, err error) {
	defer bug.Catch(&err)
	if ctx.Value(hasTurn{l}) != nil {
		return work(ctx)
	}
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return answer, err
	}
	defer l.turn.Release(1)
	return work(context.WithValue(ctx, hasTurn{l}, true))
}

// environments lists those of the whole repository by their roots. The mistakes of a tfpeel.hcl are for its own roots to report.
func (l *linker) environments(ctx context.Context) (map[string][]model.Environment, error) {
	if l.byRoot != nil {
		return l.byRoot, nil
	}
	all, err := l.unlinked().below(ctx)
	if bug.Is(err) || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	l.byRoot = map[string][]model.Environment{}
	for _, e := range all {
		l.byRoot[e.Root] = append(l.byRoot[e.Root], e)
	}
	return l.byRoot, nil
}

// listed is environments in the order of their roots.
func (l *linker) listed(ctx context.Context) (all []model.Environment, _ error) {
	byRoot, err := l.environments(ctx)
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		all = append(all, byRoot[root]...)
	}
	return all, err
}

// unlinked gives the repository for looking through all roots: it keeps no file, and serves none.
func (l *linker) unlinked() *Repository {
	r := l.top.with(l.top.cache.Emptied())
	r.typed.NoLinks, r.typed.Served, r.typed.Peers = true, nil, nil
	return r
}

func (l *linker) nameOf(e model.Environment) model.OtherRoot {
	name := files.Relative(l.top.Dir(), e.Root)
	if !files.Contains(l.top.Dir(), e.Root) || name == "." {
		name = path.Base(e.Root)
	}
	return model.OtherRoot{Root: e.Root, Environment: e.Name, Name: name}
}

// root gives an environment to a reader, with its outputs if they are wanted.
func (l *linker) root(ctx context.Context, reader *project.Loaded, e model.Environment, wantsOutputs bool) (*link.Root, error) {
	switch {
	case !l.top.typed.Served.Has(e.Root, e.Name):
		return &link.Root{Reason: "the root that writes this state is not served"}, nil
	case !wantsOutputs:
		return &link.Root{OtherRoot: l.nameOf(e)}, nil
	case l.round != nil:
		return l.visit(ctx, reader, e)
	}
	defer func() { l.round = nil }()
	for count := 1; ; count++ {
		l.round = &round{evaluated: map[*producer]bool{}}
		root, err := l.visit(ctx, reader, e)
		if err != nil {
			return nil, err
		}
		if !l.round.hasCircle || !l.round.hasNews || count == mostRounds {
			for p := range l.round.evaluated {
				p.isFinal = true
			}
			return root, nil
		}
	}
}

// visit evaluates an environment once in a round.
func (l *linker) visit(ctx context.Context, reader *project.Loaded, e model.Environment) (*link.Root, error) {
	name := l.nameOf(e)
	p := l.producers[name]
	if p == nil {
		p = &producer{root: &link.Root{OtherRoot: name, Reason: "it goes round in a circle, through " + name.Name}}
		l.producers[name] = p
	}
	if p.isFinal || l.round.evaluated[p] {
		l.round.hasCircle = l.round.hasCircle || p.isActive
		return p.root, nil
	}
	l.round.evaluated[p], p.isActive = true, true
	defer func() { p.isActive = false }()
	// On a goroutine of its own, since the limit on a chain of references is for one stack.
	var root *link.Root
	var evaluation errgroup.Group
	evaluation.Go(func() (err error) {
		defer bug.Catch(&err)
		root, err = l.evaluate(ctx, reader, e)
		return err
	})
	if err := evaluation.Wait(); err != nil {
		return nil, err
	}
	sameValue := func(a, b link.Output) bool { return model.Reveal(a.Value).Equal(model.Reveal(b.Value)) }
	l.round.hasNews = l.round.hasNews || !maps.EqualFunc(root.Outputs, p.root.Outputs, sameValue)
	p.root, p.isFinal = root, !l.round.hasCircle
	return root, nil
}

func (l *linker) evaluate(ctx context.Context, reader *project.Loaded, e model.Environment) (*link.Root, error) {
	name := l.nameOf(e)
	set, err := l.top.Load(e)
	if bug.Is(err) {
		return nil, err
	}
	if err != nil {
		return &link.Root{OtherRoot: name, Reason: name.Name + " does not load"}, nil
	}
	s, err := snapshot.NewSet(set.Project().ReadBy(reader)).Last(ctx)
	if err != nil {
		return nil, err
	}
	return s.AsRoot(ctx, name)
}

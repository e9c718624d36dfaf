package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/model"
)

// rootsPerCache bounds memory. The parses that roots share are made again for each batch of so many.
const rootsPerCache = 16

// InParallel calls f for the index of each environment, on every core, and fails only if ctx ends.
// It gives f a Cache on c's file system that only neighbouring environments share, so memory stays bounded.
func InParallel(ctx context.Context, c *Cache, environments []model.Environment, f func(c *Cache, i int)) error {
	var workers sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	roots := 0
	for i, environment := range environments {
		if i > 0 && environment.Root != environments[i-1].Root {
			if roots++; roots%rootsPerCache == 0 {
				c = &Cache{c.store.Fresh(), &parses{}}
			}
		}
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		batch := c
		workers.Go(func() {
			defer func() { <-slots }()
			f(batch, i)
		})
	}
	workers.Wait()
	return ctx.Err()
}

// Outcome is the answer for one environment, or why there is none.
type Outcome[T any] struct {
	Value T
	Err   error
}

// EachEnvironment evaluates environments with the typed options on top, and asks each a question, as InParallel does.
// One that fails spoils only its own outcome. If set, progress is told how many are done, by one caller at a time.
func EachEnvironment[T any](ctx context.Context, c *Cache, environments []model.Environment, typed Options,
	ask func(model.Environment, *Snapshot) (T, error), progress func(done int),
) ([]Outcome[T], error) {
	typed = c.withPeers(ctx, environments, typed)
	outcomes := make([]Outcome[T], len(environments))
	var mu sync.Mutex
	done := 0
	err := InParallel(ctx, c, environments, func(c *Cache, i int) {
		snapshot, err := c.evaluateEnvironment(ctx, environments[i], typed)
		if outcomes[i].Err = err; err == nil {
			outcomes[i].Value, outcomes[i].Err = ask(environments[i], snapshot)
		}
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil {
			progress(done)
		}
	})
	return outcomes, err
}

// withPeers loads every environment first if inputs are typed, since one root may make a secret of what all are given.
func (c *Cache) withPeers(ctx context.Context, environments []model.Environment, typed Options) Options {
	if len(typed.Inputs) > 0 && typed.Peers == nil && len(environments) > 1 {
		typed.Peers = &Peers{}
		// Each failure is met again by the caller.
		_ = InParallel(ctx, c, environments, func(c *Cache, i int) { _, _ = c.LoadEnvironment(environments[i], typed) })
	}
	return typed
}

// LoadEnvironment is Load for typed.In(e). A failure names the lines that declare the environment.
func (c *Cache) LoadEnvironment(e model.Environment, typed Options) (*Project, error) {
	project, err := c.Load(typed.In(e))
	if err != nil && e.File != "" {
		err = fmt.Errorf("%s:%d: environment %q: %w", c.store.Reader(typed.Dir, "").Name("/"+e.File), e.Line, e.Name, err)
	}
	return project, err
}

func (c *Cache) evaluateEnvironment(ctx context.Context, e model.Environment, typed Options) (*Snapshot, error) {
	project, err := c.LoadEnvironment(e, typed)
	if err != nil {
		return nil, err
	}
	return project.At(ctx, len(project.inputs.Stack)-1)
}

// WithWorkspaces evaluates the found roots that read terraform.workspace. One with no var-files gets an environment
// for each workspace that it is seen to know. One whose var-files are named after such a workspace is put in it.
func (c *Cache) WithWorkspaces(ctx context.Context, environments []model.Environment, typed Options) ([]model.Environment, error) {
	isAsked := func(e model.Environment) bool { return e.ReadsWorkspace && e.File == "" && e.Workspace == "" }
	asked := slices.DeleteFunc(slices.Clone(environments), func(e model.Environment) bool { return !isAsked(e) })
	plain := typed
	plain.Inputs, plain.State, plain.Plan, plain.Workspace = nil, "", "", "default"
	known, err := EachEnvironment(ctx, c, asked, plain, func(_ model.Environment, s *Snapshot) ([]string, error) {
		return s.WorkspaceNames(ctx)
	}, nil)
	if err != nil {
		return nil, err
	}
	var all []model.Environment
	for _, e := range environments {
		if !isAsked(e) {
			all = append(all, e)
			continue
		}
		outcome := known[0] // a root that does not load says so when it is opened
		known = known[1:]
		if _, isBug := errors.AsType[*InternalError](outcome.Err); isBug {
			return nil, outcome.Err
		}
		names := slices.DeleteFunc(outcome.Value, func(name string) bool { return name == "default" || name == "" })
		isOnly := !slices.ContainsFunc(environments, func(other model.Environment) bool { return other.Root == e.Root && other.Name != e.Name })
		all = append(all, inWorkspaces(e, names, isOnly)...)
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

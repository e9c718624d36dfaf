package repo

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// rootsPerBatch bounds memory. A module's parse is dropped once a batch of so many has not used it.
const rootsPerBatch = 16

// inParallel calls f for the index of each environment, on every core, and fails only if ctx ends.
// It gives f a Repository whose cache only neighbouring environments share.
func (r *Repository) inParallel(ctx context.Context, all []model.Environment, f func(batch *Repository, i int)) error {
	workers, roots := newWorkers(), 0
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		if i > 0 && all[i].Root != all[i-1].Root {
			if roots++; roots%rootsPerBatch == 0 {
				r = r.with(r.cache.Emptied())
			}
		}
		batch := r
		workers.Go(func() error { f(batch, i); return nil })
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

func newWorkers() *errgroup.Group {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	return &workers
}

// Outcome is the answer for one environment, or why there is none.
type Outcome[T any] struct {
	Value T
	// Failure is nil if there is an answer.
	Failure *model.Diagnostic
}

// Each evaluates environments and asks each a question. One that fails spoils only its own outcome, and a bug is
// returned along with the outcomes. If set, progress is told how many are done, by one caller at a time.
func Each[T any](ctx context.Context, r *Repository, all []model.Environment, ask func(*snapshot.Snapshot) (T, error), progress func(done int)) ([]Outcome[T], error) {
	outcomes := make([]Outcome[T], len(all))
	var mu sync.Mutex
	var firstBug error
	done := 0
	err := r.withPeers(ctx, all).inParallel(ctx, all, func(batch *Repository, i int) {
		s, err := batch.evaluate(ctx, all[i])
		if err == nil {
			outcomes[i].Value, err = ask(s)
		}
		if err != nil {
			outcomes[i].Failure = failure(err, batch.placeOf(all[i]))
		}
		mu.Lock()
		defer mu.Unlock()
		if firstBug == nil && bug.Is(err) {
			firstBug = err
		}
		if done++; progress != nil {
			progress(done)
		}
	})
	if err != nil {
		return nil, err
	}
	return outcomes, firstBug
}

// EachOpened is Each for environments that have been opened before, and may have what-ifs or be a guest's.
func EachOpened(ctx context.Context, count int, open func(i int) (*snapshot.Set, error)) ([]Outcome[*snapshot.Snapshot], error) {
	outcomes, workers := make([]Outcome[*snapshot.Snapshot], count), newWorkers()
	for i := 0; i < count && ctx.Err() == nil; i++ {
		workers.Go(func() error {
			set, err := open(i)
			if err == nil {
				if err := set.Project().Inputs.Library.Budget.Admit(); err != nil {
					return err
				}
				outcomes[i].Value, err = set.Last(ctx)
			}
			if err == nil || bug.Is(err) {
				return err
			}
			outcomes[i].Failure = failure(err, nil)
			return nil
		})
	}
	return outcomes, cmp.Or(workers.Wait(), ctx.Err())
}

func failure(err error, related []model.Related) *model.Diagnostic {
	return &model.Diagnostic{Severity: model.Error, Summary: "Cannot evaluate the environment", Detail: err.Error(), Related: related}
}

// placeOf gives the line that declares an environment, or else a file of its root.
func (r *Repository) placeOf(e model.Environment) []model.Related {
	at := func(file string, line int, text string) []model.Related {
		return []model.Related{{Place: model.Place{File: file, Start: model.Position{Line: line}}, Text: text}}
	}
	if e.IsDeclared() {
		return at(files.Relative(e.Root, e.File), e.Line, "it is declared here")
	}
	entries, _ := r.cache.Store.ReadDir(e.Root) // the failure has said what cannot be read
	for _, entry := range entries {
		extension := path.Ext(strings.TrimSuffix(entry.Name(), ".json"))
		if terragrunt.IsUnitFile(entry.Name()) || extension == ".tf" || extension == ".tofu" {
			return at(entry.Name(), 1, "the root module")
		}
	}
	return nil
}

// withPeers loads every environment first if inputs are typed, since one root may make a secret of what all are given.
func (r *Repository) withPeers(ctx context.Context, all []model.Environment) *Repository {
	if len(r.typed.Inputs) == 0 || r.typed.Peers != nil || len(all) < 2 {
		return r
	}
	sharing := *r
	sharing.typed.Peers = &project.Peers{}
	// Each failure is met again by the caller.
	_ = sharing.inParallel(ctx, all, func(batch *Repository, i int) { _, _ = batch.Load(all[i]) })
	return &sharing
}

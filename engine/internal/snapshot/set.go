// Package snapshot evaluates a loaded project, once for each layer, and runs the questions about the result.
package snapshot

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Set is a project with its snapshots, one for each layer, each evaluated when it is first needed.
type Set struct {
	project *project.Loaded
	// host is the set that this one is a guest's view of, or nil.
	host *Set
	// served, if set, has the newest version of a guest's project.
	served *Served
	*results
}

// results holds what is worked out once for a project. A guest shares the host's until a what-if.
type results struct {
	mu        sync.Mutex
	snapshots map[int]*lazySnapshot
	// linked is the project as it is evaluated, and latest the snapshot that was made last.
	linked atomic.Pointer[project.Loaded]
	latest atomic.Pointer[Snapshot]

	// writtenSecrets are those that show without evaluating, and allSecrets those of every layer.
	writtenSecrets, allSecrets func() *redact.Ranges
	withEnvMasked              func() *Set
}

// lazySnapshot is a snapshot that one caller at a time may be evaluating.
type lazySnapshot struct {
	turn *semaphore.Weighted
	// own belongs to the set that evaluated it. forGuest has the same answers,
	// and a guest's project to evaluate what the guest types.
	own, forGuest *Snapshot
}

// NewSet evaluates nothing yet.
func NewSet(p *project.Loaded) *Set {
	set := &Set{project: p}
	set.results = &results{
		snapshots:      map[int]*lazySnapshot{},
		writtenSecrets: sync.OnceValue(p.WrittenSecrets),
		allSecrets:     sync.OnceValue(set.findAllSecrets),
		withEnvMasked:  sync.OnceValue(func() *Set { return NewSet(p.WithEnvMasked()) }),
	}
	return set
}

// Project is what the snapshots are of.
func (set *Set) Project() *project.Loaded { return set.project }

// Of gives the set for a changed copy of the project. A guest stays a guest.
func (set *Set) Of(changed *project.Loaded) *Set {
	other := NewSet(changed)
	other.host, other.served = set.host, set.served
	return other
}

// Reload reads every file again. A guest gets the files as they were last served.
func (set *Set) Reload() (*Set, error) {
	switch {
	case set.served != nil:
		return set.served.reload(set)
	case set.host != nil:
		return set, nil
	}
	fresh, err := set.project.Reload()
	if err != nil {
		return nil, err
	}
	return NewSet(fresh), nil
}

// Last is At for all of the layers.
func (set *Set) Last(ctx context.Context) (*Snapshot, error) {
	return set.At(ctx, set.project.LastLayer())
}

// At evaluates the configuration with layers 0 to layer, once.
func (set *Set) At(ctx context.Context, layer int) (*Snapshot, error) {
	if last := set.project.LastLayer(); layer < 0 || layer > last {
		return nil, fmt.Errorf("there is no layer %d: the last is %d", layer, last)
	}
	cached := set.snapshotAt(layer)
	if err := cached.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cached.turn.Release(1)
	sharesHosts := set.host != nil && set.host.results == set.results
	if cached.own == nil {
		owner := set
		if sharesHosts {
			owner = set.host
		}
		own, err := owner.evaluate(ctx, layer)
		if err != nil {
			return nil, err
		}
		cached.own = own
	}
	if !sharesHosts {
		return cached.own, nil
	}
	if cached.forGuest == nil || cached.forGuest.set.served != set.served {
		cached.forGuest = &Snapshot{Snapshot: cached.own.Snapshot, set: set, answers: cached.own.answers}
	}
	return cached.forGuest, nil
}

func (r *results) snapshotAt(layer int) *lazySnapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.snapshots[layer] == nil {
		r.snapshots[layer] = &lazySnapshot{turn: semaphore.NewWeighted(1)}
	}
	return r.snapshots[layer]
}

func (set *Set) evaluate(ctx context.Context, layer int) (*Snapshot, error) {
	linked, err := set.withDependencies(ctx)
	if err != nil {
		return nil, err
	}
	result, err := eval.Evaluate(ctx, linked.InputsUpTo(layer))
	if err != nil {
		return nil, err
	}
	s, err := set.newSnapshot(ctx, result)
	if err != nil {
		return nil, err
	}
	set.latest.Store(s)
	return s, set.markCured(ctx, s)
}

// markCured notes the errors that a later layer makes go away for good.
func (set *Set) markCured(ctx context.Context, s *Snapshot) error {
	if s.Layer == set.project.LastLayer() || len(s.Diagnostics) == 0 || s.Diagnostics[0].Severity != model.Error {
		return nil
	}
	next, err := set.At(ctx, s.Layer+1)
	if err != nil {
		return err
	}
	last, err := set.At(ctx, set.project.LastLayer())
	if err != nil {
		return err
	}
	for i := range s.Diagnostics {
		d := &s.Diagnostics[i]
		same := func(other model.Diagnostic) bool { return other.Summary == d.Summary && other.Place == d.Place }
		if d.Severity != model.Error || slices.ContainsFunc(last.Diagnostics, same) {
			continue
		}
		d.CuredBy = next.Layer
		if later := slices.IndexFunc(next.Diagnostics, same); later >= 0 {
			d.CuredBy = next.Diagnostics[later].CuredBy
		}
	}
	return nil
}

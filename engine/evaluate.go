package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// lazySnapshot is a snapshot that one caller at a time may be evaluating.
type lazySnapshot struct {
	mu ctxMutex
	// own belongs to the project that evaluated it. forGuest has the same answers,
	// and a guest's project to evaluate what the guest types.
	own, forGuest *Snapshot
}

// At evaluates the configuration with layers 0 to layer, once. It fails only if
// ctx ends, if there is no such layer, or with an InternalError.
func (p *Project) At(ctx context.Context, layer int) (*Snapshot, error) {
	if layer < 0 || layer >= len(p.inputs.Stack) {
		return nil, fmt.Errorf("there is no layer %d: the last is %d", layer, len(p.inputs.Stack)-1)
	}
	cached := p.snapshotAt(layer)
	if err := cached.mu.Lock(ctx); err != nil {
		return nil, err
	}
	defer cached.mu.Unlock()
	if cached.own == nil {
		owner := p
		if p.host != nil && p.host.results == p.results {
			owner = p.host
		}
		own, err := owner.evaluate(ctx, layer)
		if err != nil {
			return nil, err
		}
		cached.own = own
	}
	if p.host == nil || cached.own.project.host != nil {
		return cached.own, nil
	}
	if cached.forGuest == nil || cached.forGuest.project.served != p.served {
		cached.forGuest = &Snapshot{Snapshot: cached.own.Snapshot, project: p, answers: cached.own.answers}
	}
	return cached.forGuest, nil
}

func (r *results) snapshotAt(layer int) *lazySnapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.snapshots[layer] == nil {
		r.snapshots[layer] = &lazySnapshot{mu: newCtxMutex()}
	}
	return r.snapshots[layer]
}

func (p *Project) evaluate(ctx context.Context, layer int) (*Snapshot, error) {
	inputs := p.inputs
	inputs.Last, inputs.Hides, inputs.Guesses = layer, p.hides, p.guessesUpTo(layer)
	if layer < len(p.earlierConfigs) {
		inputs.Config = p.earlierConfigs[layer]
	}
	if p.unit != nil { // the rest are for the module, which notes those that it has no use for
		used := func(a *supplied.Assumption) bool { return slices.Contains(p.unit.Assumed, a) }
		inputs.Assumptions = slices.DeleteFunc(slices.Clone(inputs.Assumptions), used)
	}
	result, err := eval.Evaluate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	s, err := p.snapshotOf(ctx, result)
	if err != nil {
		return nil, err
	}
	return s, p.markCured(ctx, s)
}

// markCured notes the errors that a later layer makes go away for good.
func (p *Project) markCured(ctx context.Context, s *Snapshot) error {
	if s.Layer == len(p.inputs.Stack)-1 || len(s.Diagnostics) == 0 || s.Diagnostics[0].Severity != model.Error {
		return nil
	}
	next, err := p.At(ctx, s.Layer+1)
	if err != nil {
		return err
	}
	last, err := p.At(ctx, len(p.inputs.Stack)-1)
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

package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/model"
)

// pending is a snapshot that one caller at a time may be evaluating.
type pending struct {
	turn         turn
	own, guarded *Snapshot
}

// At evaluates the configuration with layers 0 to layer, once. It fails only if
// ctx ends or there is no such layer.
func (p *Project) At(ctx context.Context, layer int) (*Snapshot, error) {
	if layer < 0 || layer >= len(p.inputs.Stack) {
		return nil, fmt.Errorf("there is no layer %d: the last is %d", layer, len(p.inputs.Stack)-1)
	}
	slot := p.pending(layer)
	if err := slot.turn.take(ctx); err != nil {
		return nil, err
	}
	defer slot.turn.give()
	if slot.own == nil {
		owner := p
		if p.served != nil && p.served.cache == p.cache {
			owner = p.served
		}
		own, err := owner.evaluate(ctx, layer)
		if err != nil {
			return nil, err
		}
		slot.own = own
	}
	if p.served == nil || slot.own.project.served != nil {
		return slot.own, nil
	}
	if slot.guarded == nil {
		slot.guarded = &Snapshot{Snapshot: slot.own.Snapshot, project: p, answers: slot.own.answers}
	}
	return slot.guarded, nil
}

func (c *cache) pending(layer int) *pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.snapshots == nil {
		c.snapshots = map[int]*pending{}
	}
	if c.snapshots[layer] == nil {
		c.snapshots[layer] = &pending{turn: newTurn()}
	}
	return c.snapshots[layer]
}

func (p *Project) evaluate(ctx context.Context, layer int) (*Snapshot, error) {
	inputs := p.inputs
	inputs.Last = layer
	result, err := eval.Evaluate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	s := newSnapshot(p, result)
	if err := result.Run.Do(ctx, func() { s.Snapshot = s.first.Load().Snapshot() }); err != nil {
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

package engine

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/console"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/model"
)

// Scope is where an expression is evaluated. The zero Scope is the root module.
type Scope struct {
	// Address is a module instance, a block, an instance or anything inside one.
	Address string
	// Step, if set, takes the place of Address, and adds its loop variables.
	Step *LoopStep
}

// LoopStep is one iteration of a loop, as a place to evaluate in.
type LoopStep struct{ position query.Position }

// Result is the answer to an expression.
type Result struct {
	Value model.Value
	// Diagnostics holds the expression's own errors.
	Diagnostics []model.Diagnostic

	typed console.Typed
	turn  *semaphore.Weighted
}

// consoleQuery gives a query of its own, so that a slow expression holds up
// nobody else.
func (s *Snapshot) consoleQuery(scope Scope) (*query.Query, query.Position, error) {
	p, result := s.inner().Project(), s.inner().Result()
	run := expr.NewRun(p.Inputs.Library)
	run.SecretsAsUnknown = p.IsGuest() && !p.Options.ShowSensitive
	q := s.inner().NewQuery(run)
	switch {
	case scope.Step != nil && scope.Step.position.Module.Result == result:
		return q, scope.Step.position, nil
	case scope.Address == "":
		return q, query.Position{Module: result.Root}, nil
	}
	target, err := s.locate(scope.Address)
	if err != nil {
		return nil, query.Position{}, err
	}
	return q, target.Position(run), nil
}

// Eval evaluates an expression. An error in it is among the result's diagnostics.
func (s *Snapshot) Eval(ctx context.Context, expression string, scope Scope) (_ *Result, err error) {
	if scope.Step == nil {
		if s, err = s.forText(ctx, expression); err != nil {
			return nil, err
		}
	}
	q, position, err := s.consoleQuery(scope)
	if err != nil {
		return nil, err
	}
	r := &Result{turn: semaphore.NewWeighted(1)}
	if err := q.Run.Do(ctx, func() { r.typed = console.Eval(q, expression, position) }); err != nil {
		return nil, err
	}
	r.Value, r.Diagnostics = q.Show.Value(r.typed.Value), r.typed.Diagnostics
	return r, nil
}

// Why gives the provenance of each leaf under a path, which is spelled as
// model.Value.Leaves spells it, and is empty for the whole.
func (r *Result) Why(ctx context.Context, path string) (leaves []model.Provenance, err error) {
	const name = "result"
	steps, err := address.Parse(name + path)
	if err != nil {
		return nil, &AddressError{Address: path, reason: err.Error()}
	}
	if len(r.Diagnostics) > 0 && !r.typed.Value.IsKnown() {
		return nil, nil
	}
	q := r.typed.Query
	part, found := query.Part(r.typed.Value, steps[1:], q.Show.Policy)
	if !found {
		return nil, &AddressError{Address: path, reason: "the result has no such part"}
	}
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.turn.Release(1)
	err = q.Run.Do(ctx, func() { leaves = why.Leaves(q, name, part.Path, part.Value, q.NodeTraceFunc(r.typed.Node)) })
	return leaves, err
}

// Completions gives whole replacements for the text typed so far, each going on
// with a name, a key or a function.
func (s *Snapshot) Completions(ctx context.Context, typed string, scope Scope) (completions []string, err error) {
	q, position, err := s.consoleQuery(scope)
	if err == nil {
		err = q.Run.Do(ctx, func() { completions = console.Complete(q, typed, position) })
	}
	return completions, err
}

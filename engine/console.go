package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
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
type LoopStep struct{ position explain.Position }

// Result is the answer to an expression.
type Result struct {
	Value model.Value
	// Diagnostics holds the expression's own errors.
	Diagnostics []model.Diagnostic

	typed     explain.Typed
	explainer *explain.Explainer
	turn      turn
}

// console gives an explainer of its own, so that a slow expression holds up
// nobody else.
func (s *Snapshot) console(scope Scope) (*explain.Explainer, explain.Position, error) {
	p := s.project
	run := expr.NewRun(p.inputs.Library)
	run.SecretsAsUnknown = p.served != nil && !p.options.ShowSensitive
	x := s.newExplainer(run)
	switch {
	case scope.Step != nil && scope.Step.position.Module.Result == s.result:
		return x, scope.Step.position, nil
	case scope.Address == "":
		return x, explain.Position{Module: s.result.Root}, nil
	}
	target, err := s.locate(scope.Address)
	if err != nil {
		return nil, explain.Position{}, err
	}
	return x, explain.PositionOf(target, run), nil
}

// Eval evaluates an expression. An error in it is among the result's diagnostics.
func (s *Snapshot) Eval(ctx context.Context, expression string, scope Scope) (*Result, error) {
	x, position, err := s.console(scope)
	if err != nil {
		return nil, err
	}
	r := &Result{explainer: x, turn: newTurn()}
	if err := x.Run.Do(ctx, func() { r.typed = x.Console(expression, position) }); err != nil {
		return nil, err
	}
	r.Value, r.Diagnostics = x.Show(r.typed.Value), r.typed.Diagnostics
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
	x := r.explainer
	part, found := explain.Part(r.typed.Value, steps[1:], x.Reveal)
	if !found {
		return nil, &AddressError{Address: path, reason: "the result has no such part"}
	}
	if err := r.turn.take(ctx); err != nil {
		return nil, err
	}
	defer r.turn.give()
	err = x.Run.Do(ctx, func() { leaves = x.Leaves(name, part.Path, part.Value, x.NodeAsker(r.typed.Node)) })
	return leaves, err
}

// Complete gives whole replacements for the text typed so far, each going on
// with a name, a key or a function.
func (s *Snapshot) Complete(ctx context.Context, typed string, scope Scope) (completions []string) {
	if x, position, err := s.console(scope); err == nil {
		_ = x.Run.Do(ctx, func() { completions = x.Complete(typed, position) }) // they are only suggestions
	}
	return completions
}

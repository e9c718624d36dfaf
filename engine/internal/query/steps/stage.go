// Package steps replays loops, one iteration at a time.
//
// A Stage is one loop, or one function that makes a collection, in one scope.
// Its iterations are evaluated only when asked for. Stages link inward, to the
// loops in an iteration's body, and backward, to the stages that built the
// element that the iteration reads.
package steps

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

const hiddenNote = "It is sensitive, so its steps are hidden. --show-sensitive shows them."

// Walker makes the stages of one evaluation, each once. Like its Explainer, it
// is for one goroutine at a time, inside Run.Do.
type Walker struct {
	*explain.Explainer
	stages map[stageKey]*Stage
}

// stageKey is an expression or a block in a scope.
type stageKey struct {
	expr  expr.Expr
	scope expr.Scope
}

// New returns a walker with no stages yet.
func New(x *explain.Explainer) *Walker { return &Walker{x, map[stageKey]*Stage{}} }

// Stage is an expansion that can be stepped.
type Stage struct {
	model.Expansion
	w *Walker
	// node is what the stage evaluates, or the collection that a block repeats over.
	node trace.Node
	// loop is nil if Len is 0.
	loop   loop
	ledger ledger
	// inputs are the expressions that it takes its elements from.
	inputs []trace.Node
}

// Frame is one step of a stage.
type Frame struct {
	*Stage
	Step int
}

// loop is what differs between the kinds of stage.
type loop interface {
	// name identifies a step from one layer to the next.
	name(i int) string
	variables(i int) []expr.Variable
	// judge does no more than find the step's key.
	judge(i int) verdict
	// finish evaluates the rest of a step that has been judged.
	finish(step *model.Iteration)
	// inside gives the stages in the step's body.
	inside(i int) []*Stage
	// element gives the value that the step reads, or false if it has none.
	element(i int) (collection trace.Node, path address.Path, ok bool)
	scope(i int) expr.Scope
	// innermost gives the loop that binds the step's scope, or nil if it is not known.
	innermost() *expr.Loop
}

// stage gives the stage of an expression, which build fills in on first use.
func (w *Walker) stage(e expr.Expr, n trace.Node, build func(*Stage)) *Stage {
	key := stageKey{e, n.Scope}
	if w.stages[key] == nil {
		s := &Stage{w: w, node: n}
		build(s)
		w.stages[key] = s
	}
	return w.stages[key]
}

// placeOf puts what is in a templatestring's template at the call.
func placeOf(at hcl.Range, scope expr.Scope) model.Place {
	if frame := expr.FrameOf(scope); at.Filename == expr.InlineTemplate && frame.Caller != nil {
		return placeOf(frame.Caller.Range(), frame.CallerScope)
	}
	return syntax.PlaceOf(at)
}

// Iteration evaluates one step.
func (s *Stage) Iteration(i int) model.Iteration {
	s.w.Run.Spend(1)
	step := s.recorded(i)
	step.Variables = s.w.show(s.loop.variables(i))
	s.loop.finish(&step)
	if step.Problem != nil {
		step.Outcome, step.Note = model.ItemFailed, step.Problem.Summary
		if !step.Problem.Place.IsZero() {
			step.Place = step.Problem.Place
		}
	}
	return step
}

func (w *Walker) show(variables []expr.Variable) []model.Variable {
	shown := make([]model.Variable, 0, len(variables))
	for _, variable := range variables {
		if variable.Name[0] != '#' {
			shown = append(shown, model.Variable{Name: variable.Name, Value: w.Show(variable.Value)})
		}
	}
	return shown
}

// Outer gives the variables of the loops around the stage.
func (s *Stage) Outer() []model.Variable {
	if s.w.Conceals(s.node.Scope) {
		return nil
	}
	return s.w.show(expr.Variables(s.node.Scope))
}

// Position gives a step as a place for the console.
func (s *Stage) Position(i int) explain.Position {
	position := explain.Position{Module: s.node.Module()}
	if position.Module == nil {
		position.Module = s.w.Result.Root
	}
	scope := s.node.Scope
	if i < s.Len {
		scope, position.Loop = s.loop.scope(i), s.loop.innermost()
	}
	frame := expr.FrameOf(scope)
	if position.Loop != nil && frame.Caller == nil {
		position.Scope = scope
		return position
	}
	// The console compiles for a module, so these are bound by value, untraced.
	var compiler expr.Compiler
	position.Scope = s.w.Run.Scope(position.Module)
	variables := expr.Variables(scope)
	for name, value := range frame.Root.Variables {
		variables = append([]expr.Variable{{Name: name, Value: value}}, variables...)
	}
	for _, variable := range variables {
		if variable.Name[0] != '#' && !s.w.Conceals(scope) {
			binder := expr.NewSelf()
			binder.ValVar = variable.Name
			position.Scope = compiler.Enter(binder).Bind(position.Scope, cty.StringVal(""), variable.Value)
		}
	}
	position.Loop = compiler.Loop
	return position
}

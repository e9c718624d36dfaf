// Package steps replays loops, one iteration at a time.
//
// A Loop is a for, a splat, a repeated block, or a function or literal that makes
// a collection, in one scope. Its iterations are evaluated only when asked for.
// From one, the way leads inward, to the loops in its body, and backward, to the
// loops that built the element that it reads.
package steps

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

const hiddenNote = "It is sensitive, so its steps are hidden. --show-sensitive shows them."

// Loops makes the loops of one evaluation, each once. Like its Query, it
// is for one goroutine at a time, inside Run.Do.
type Loops struct {
	*query.Query
	byNode map[trace.Node]*Loop
}

// New gives a Loops that has made none yet.
func New(q *query.Query) *Loops { return &Loops{q, map[trace.Node]*Loop{}} }

// Loop is an expansion that can be stepped.
type Loop struct {
	model.Expansion
	loops *Loops
	q     *query.Query
	// node is what the loop evaluates, or the collection that a block repeats over.
	node trace.Node
	// iterator is nil if Len is 0.
	iterator iterator
	index    resultIndex
	// binder binds the scope of each step. It is nil for a call or a literal.
	binder *expr.Loop
	// inputs are the expressions that it takes its elements from.
	inputs []trace.Node
}

// LoopAt is a loop at one of its steps.
type LoopAt struct {
	*Loop
	Step int
}

// iterator is what differs between the kinds of loop.
type iterator interface {
	// name identifies a step from one layer to the next.
	name(i int) string
	variables(i int) []expr.Variable
	// outcomeAt evaluates only as much as gives the step's key.
	outcomeAt(i int) outcome
	// finish evaluates the rest of a step whose outcome is known.
	finish(step *model.Iteration)
	// inside gives the loops in the step's body.
	inside(i int) []*Loop
	// element gives the value that the step reads, or false if it has none.
	element(i int) (collection trace.Node, path address.Path, ok bool)
	scope(i int) expr.Scope
}

// cached gives the loop of an expression, which build fills in on first use.
func (ls *Loops) cached(e expr.Expr, n trace.Node, build func(*Loop)) *Loop {
	key := n.With(e)
	if ls.byNode[key] == nil {
		l := &Loop{loops: ls, q: ls.Query, node: n, index: resultIndex{holders: map[string][]int{}}}
		build(l)
		ls.byNode[key] = l
	}
	return ls.byNode[key]
}

// placeOf puts what is in a templatestring's template at the call.
func placeOf(at hcl.Range, scope expr.Scope) model.Place {
	if frame := expr.FrameOf(scope); at.Filename == expr.InlineTemplate && frame.Caller != nil {
		return placeOf(frame.Caller.Range(), frame.CallerScope)
	}
	return syntax.PlaceOf(at)
}

// Iteration evaluates one step.
func (l *Loop) Iteration(i int) model.Iteration {
	l.q.Run.Spend(1)
	step := l.recorded(i)
	step.Variables = l.loops.show(l.iterator.variables(i))
	l.iterator.finish(&step)
	if step.Problem != nil {
		step.Outcome, step.Note = model.ItemFailed, step.Problem.Summary
		if !step.Problem.Place.IsZero() {
			step.Place = step.Problem.Place
		}
	}
	return step
}

func (ls *Loops) show(variables []expr.Variable) []model.Variable {
	shown := make([]model.Variable, 0, len(variables))
	for _, variable := range variables {
		if variable.Name[0] != '#' {
			shown = append(shown, model.Variable{Name: variable.Name, Value: ls.Show.Value(variable.Value)})
		}
	}
	return shown
}

// Outer gives the variables of the loops around this one.
func (l *Loop) Outer() []model.Variable {
	if l.q.Show.MasksScope(l.node.Scope) {
		return nil
	}
	return l.loops.show(expr.Variables(l.node.Scope))
}

// Position gives a step as a place for the console.
func (l *Loop) Position(i int) query.Position {
	position := query.Position{Module: cmp.Or(l.node.Module(), l.q.Result.Root)}
	scope := l.node.Scope
	if i < l.Len {
		scope, position.Loop = l.iterator.scope(i), l.binder
	}
	frame := expr.FrameOf(scope)
	if position.Loop != nil && frame.Caller == nil {
		position.Scope = scope
		return position
	}
	// The console compiles for a module, so these are bound by value, untraced.
	var compiler expr.Compiler
	position.Scope = l.q.Run.Scope(position.Module)
	variables := expr.Variables(scope)
	for name, value := range frame.Root.Variables {
		variables = append([]expr.Variable{{Name: name, Value: value}}, variables...)
	}
	for _, variable := range variables {
		if variable.Name[0] != '#' && !l.q.Show.MasksScope(scope) {
			binder := expr.NewSelf()
			binder.ValVar = variable.Name
			position.Scope = compiler.Enter(binder).Bind(position.Scope, cty.StringVal(""), variable.Value)
		}
	}
	position.Loop = compiler.Loop
	return position
}

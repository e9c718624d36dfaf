package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/query/render"
	"github.com/tfpeel/tfpeel/engine/internal/query/steps"
	"github.com/tfpeel/tfpeel/model"
)

// ErrNoLoop is returned for an address that no loop makes, and that holds none.
var ErrNoLoop = errors.New("no loop makes it, and it holds none")

// Stepper is an expansion at one of its iterations. It is a small value that
// can be compared, and is moved by setting Step.
type Stepper struct {
	*model.Expansion
	// Step counts from 0. It is 0 if there are no iterations.
	Step int

	snapshot *Snapshot
	stage    *steps.Stage
	// root is the declaration that the way to the stage began at.
	root string
}

// Inspection is one iteration with all that is around it.
type Inspection struct {
	// Iteration is zero if the expansion has none.
	model.Iteration
	// Outer holds the variables of the loops around the expansion.
	Outer []model.Variable
	// Keys holds the last of the keys so far, if the result has named keys.
	Keys []model.Value
	// Scope gives the console the iteration's variables.
	Scope Scope
}

// keysSoFar bounds Inspection.Keys.
const keysSoFar = 60

// Expansions lists the blocks and values that repeat or hold a loop. Each has
// only its first loop's text, and the size of its own result.
func (s *Snapshot) Expansions(ctx context.Context) ([]model.Expansion, error) {
	return ask(ctx, s, func(x *explain.Explainer) []model.Expansion { return steps.New(x).List() })
}

// Expand gives the way to the step that made what an address names, the
// outermost expansion first. For a whole block or value, that is the step that
// fails, or else the first. A template's address may end in :LINE, to name a
// line of its output.
func (s *Snapshot) Expand(ctx context.Context, address string) ([]Stepper, error) {
	var turn *render.Turn
	at := strings.LastIndex(address, ":")
	if line, err := strconv.Atoi(address[at+1:]); err == nil && at > 0 {
		rendering, err := s.Render(ctx, address[:at])
		if err != nil {
			return nil, err
		}
		if address = rendering.Address; line > 0 && line <= len(rendering.Lines) {
			turn = rendering.output.Turn(line - 1)
		}
	}
	address, _ = render.CutNumber(address)
	target, err := s.locate(address)
	if err != nil {
		return nil, err
	}
	way, err := ask(ctx, s, func(x *explain.Explainer) []Stepper {
		w := steps.New(x)
		cell, frames := w.Open(target)
		if turn != nil {
			cell, frames = target.Cell, intoTurn(w, target, frames, turn)
		}
		if cell == nil {
			return nil
		}
		return Stepper{snapshot: s, root: cell.Address()}.at(frames)
	})
	if err == nil && len(way) == 0 {
		err = ErrNoLoop
	}
	return way, err
}

// intoTurn ends a way at the for directives around a line of output.
func intoTurn(w *steps.Walker, target explain.Target, way []steps.Frame, turn *render.Turn) []steps.Frame {
	var directives []steps.Frame
	for ; turn != nil; turn = turn.Outer {
		directives = slices.Insert(directives, 0, w.Directive(turn.Loop, turn.Index, target.Base()+target.Path.String()))
	}
	if root := w.Root(target.Cell); len(way) == 0 || way[0].Address != root.Address {
		way = []steps.Frame{{Stage: root}}
	}
	if last := len(way) - 1; last > 0 && way[last].Kind == model.ExpandFor {
		way = way[:last]
	}
	return append(way, directives...)
}

// at gives the steppers of frames that were reached from this one.
func (p Stepper) at(frames []steps.Frame) []Stepper {
	way := make([]Stepper, len(frames))
	for i, frame := range frames {
		way[i] = Stepper{&frame.Expansion, frame.Step, p.snapshot, frame.Stage, p.root}
	}
	return way
}

// Retrace finds a way from any snapshot again in this one, as far as it still
// leads. Iterations are matched by their keys.
func (s *Snapshot) Retrace(ctx context.Context, way []Stepper) ([]Stepper, error) {
	if len(way) == 0 || way[0].snapshot == s {
		return slices.Clone(way), nil
	}
	marks, err := ask(ctx, way[0].snapshot, func(*explain.Explainer) (marks []steps.Mark) {
		for _, p := range way {
			marks = append(marks, steps.Frame{Stage: p.stage, Step: p.step()}.Mark())
		}
		return marks
	})
	if err != nil {
		return nil, err
	}
	target, err := s.locate(way[0].root)
	if err != nil {
		return nil, err
	}
	return ask(ctx, s, func(x *explain.Explainer) []Stepper {
		return Stepper{snapshot: s, root: way[0].root}.at(steps.New(x).Retrace(target.Cell, marks))
	})
}

func (p Stepper) step() int { return max(min(p.Step, p.Len-1), 0) }

// Iterations evaluates those from one index up to another, and no others.
func (p Stepper) Iterations(ctx context.Context, from, to int) ([]model.Iteration, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) (all []model.Iteration) {
		for i := max(from, 0); i < min(to, p.Len); i++ {
			all = append(all, p.stage.Iteration(i))
		}
		return all
	})
}

// Inspect evaluates the current iteration.
func (p Stepper) Inspect(ctx context.Context) (*Inspection, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) *Inspection {
		i := p.step()
		found := &Inspection{Outer: p.stage.Outer(), Scope: Scope{Step: &LoopStep{p.stage.Position(i)}}}
		if p.Len > 0 {
			found.Iteration, found.Keys = p.stage.Iteration(i), p.stage.Keys(i, keysSoFar)
		}
		return found
	})
}

// Inside gives the expansions in the current iteration's body.
func (p Stepper) Inside(ctx context.Context) ([]Stepper, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) []Stepper { return p.at(p.stage.Inside(p.step())) })
}

// Behind gives the steps that built the element that the current iteration
// reads, the nearest first. The first call indexes each loop on the way.
func (p Stepper) Behind(ctx context.Context) ([]Stepper, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) []Stepper { return p.at(p.stage.Behind(p.step())) })
}

// Inputs gives the expansions that make the collections that this one reads.
func (p Stepper) Inputs(ctx context.Context) ([]Stepper, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) []Stepper { return p.at(p.stage.Inputs()) })
}

// Find gives the index of the next iteration whose key is text or, failing that,
// whose key or variables hold it. It gives -1 if there is none.
func (p Stepper) Find(ctx context.Context, text string) (int, error) {
	return ask(ctx, p.snapshot, func(*explain.Explainer) int {
		if i, found := p.stage.Find(text, p.step()); found {
			return i
		}
		return -1
	})
}

package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/query"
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
	loop     *steps.Loop
	// root is the declaration that the way to the loop began at.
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
	return queryPoint(ctx, s, func(q *query.Query) []model.Expansion { return steps.New(q).List() })
}

// Expand gives the way to the step that made what an address names, the
// outermost expansion first. For a whole block or value, that is the step that
// fails, or else the first. A template's address may end in :LINE, to name a
// line of its output.
func (s *Snapshot) Expand(ctx context.Context, address string) ([]Stepper, error) {
	var iteration *render.Iteration
	at := strings.LastIndex(address, ":")
	if line, err := strconv.Atoi(address[at+1:]); err == nil && at > 0 {
		rendering, err := s.Render(ctx, address[:at])
		if err != nil {
			return nil, err
		}
		address = rendering.Address
		if line > 0 && line <= len(rendering.Lines) {
			iteration = rendering.output.Iteration(line - 1)
		}
	}
	address, _ = render.CutNumber(address)
	target, err := s.locateOrSayWhy(ctx, address)
	if err != nil {
		return nil, err
	}
	way, err := queryPoint(ctx, s, func(q *query.Query) []Stepper {
		cell, found := steps.New(q).Open(target, iteration)
		if cell == nil {
			return nil
		}
		return Stepper{snapshot: s, root: cell.Address()}.at(found)
	})
	if err == nil && len(way) == 0 {
		err = ErrNoLoop
	}
	return way, err
}

// locateOrSayWhy is locate, with an error that names the filter that dropped the key, if one did.
func (s *Snapshot) locateOrSayWhy(ctx context.Context, address string) (query.Target, error) {
	target, missing := s.inner().Locate(address)
	if missing == nil {
		return target, nil
	}
	if missing.Holder.Cell != nil {
		filter, err := queryPoint(ctx, s, func(q *query.Query) string { return steps.New(q).Dropped(missing.Holder, missing.Key) })
		if err != nil {
			return target, err
		}
		if filter != "" {
			return target, &AddressError{Address: address, reason: missing.Reason + ": " + filter}
		}
	}
	return target, &AddressError{Address: address, Nearest: missing.Nearest(), reason: missing.Reason}
}

// at gives the steppers of loops that were reached from this one.
func (p Stepper) at(found []steps.LoopAt) []Stepper {
	way := make([]Stepper, len(found))
	for i, at := range found {
		way[i] = Stepper{&at.Expansion, at.Step, p.snapshot, at.Loop, p.root}
	}
	return way
}

// Retrace finds a way from any snapshot again in this one, as far as it still
// leads. Iterations are matched by their keys.
func (s *Snapshot) Retrace(ctx context.Context, way []Stepper) ([]Stepper, error) {
	if len(way) == 0 || way[0].snapshot == s {
		return slices.Clone(way), nil
	}
	bookmarks, err := queryPoint(ctx, way[0].snapshot, func(*query.Query) (bookmarks []steps.Bookmark) {
		for _, p := range way {
			bookmarks = append(bookmarks, steps.LoopAt{Loop: p.loop, Step: p.step()}.Bookmark())
		}
		return bookmarks
	})
	if err != nil {
		return nil, err
	}
	target, err := s.locate(way[0].root)
	if err != nil {
		return nil, err
	}
	return queryPoint(ctx, s, func(q *query.Query) []Stepper {
		return Stepper{snapshot: s, root: way[0].root}.at(steps.New(q).Retrace(target.Cell, bookmarks))
	})
}

func (p Stepper) step() int { return max(min(p.Step, p.Len-1), 0) }

// Iterations evaluates those from one index up to another, and no others.
func (p Stepper) Iterations(ctx context.Context, from, to int) ([]model.Iteration, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) (all []model.Iteration) {
		for i := max(from, 0); i < min(to, p.Len); i++ {
			all = append(all, p.loop.Iteration(i))
		}
		return all
	})
}

// Inspect evaluates the current iteration.
func (p Stepper) Inspect(ctx context.Context) (*Inspection, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) *Inspection {
		i := p.step()
		found := &Inspection{Outer: p.loop.Outer(), Scope: Scope{Step: &LoopStep{p.loop.Position(i)}}}
		if p.Len > 0 {
			found.Iteration, found.Keys = p.loop.Iteration(i), p.loop.Keys(i, keysSoFar)
		}
		return found
	})
}

// Inside gives the expansions in the current iteration's body.
func (p Stepper) Inside(ctx context.Context) ([]Stepper, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) []Stepper { return p.at(p.loop.Inside(p.step())) })
}

// Behind gives the steps that built the element that the current iteration
// reads, the nearest first. The first call indexes each loop on the way.
func (p Stepper) Behind(ctx context.Context) ([]Stepper, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) []Stepper { return p.at(p.loop.Behind(p.step())) })
}

// Inputs gives the expansions that make the collections that this one reads.
func (p Stepper) Inputs(ctx context.Context) ([]Stepper, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) []Stepper { return p.at(p.loop.Inputs()) })
}

// Find gives the index of the next iteration whose key is text or, failing that,
// whose key or variables hold it. It gives -1 if there is none.
func (p Stepper) Find(ctx context.Context, text string) (int, error) {
	return queryPoint(ctx, p.snapshot, func(*query.Query) int { return p.loop.Find(text, p.step()) })
}

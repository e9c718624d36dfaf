package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// expansion is a loop with its iterations, and the loops inside each.
type expansion struct {
	*model.Expansion
	iterations []model.Iteration
	inside     [][]expansion
}

// mostExpansions bounds the expansions that are listed after the one asked for.
const mostExpansions = 40

// Steps prints how a loop's keys are produced, one iteration a line, and then
// the expansions that build its collection. Loops are nested, the outermost first.
func (p *Printer) Steps(ctx context.Context, snapshot *engine.Snapshot, address string) error {
	loops, err := snapshot.Expand(ctx, address)
	if errors.Is(err, engine.ErrNoLoop) {
		return fmt.Errorf("%s has no steps: %w", address, err)
	}
	if err != nil {
		return err
	}
	// For a value, start at the outermost loop. For a block, start at the one that the address names.
	queue := loops[:1:1]
	if kind := loops[0].Kind; kind == model.ExpandBlock || kind == model.ExpandOnce {
		queue = slices.Clone(loops[len(loops)-1:])
	}
	var expansions []expansion
	for n := 0; n < min(len(queue), mostExpansions); n++ {
		loop, err := evaluateLoop(ctx, queue[n], map[model.Place]bool{})
		if err != nil {
			return err
		}
		inputs, err := queue[n].Inputs(ctx)
		if err != nil {
			return err
		}
		for _, input := range inputs {
			if !slices.ContainsFunc(queue, func(seen engine.Stepper) bool { return seen.Expansion == input.Expansion }) {
				queue = append(queue, input)
			}
		}
		expansions = append(expansions, loop)
	}
	if p.JSON {
		return p.document(struct {
			header
			Expansions []expansionJSON `json:"expansions"`
		}{headerOf(snapshot), each(expansions, toExpansionJSON)})
	}
	for n, loop := range expansions {
		lead := plain("")
		if n > 0 {
			lead = dim("built from ")
		}
		if n > 0 && loop.Kind == model.ExpandLiteral {
			p.section(lead, bold(loop.Address), plain(", written at "), accent(loop.Place.String()))
			continue
		}
		p.section(lead, bold(loop.Address))
		p.expansion(2, loop)
	}
	return nil
}

// longLoop is the length from which a loop that is the same each time is listed only once.
const longLoop = 20

func evaluateLoop(ctx context.Context, stepper engine.Stepper, listed map[model.Place]bool) (e expansion, err error) {
	e.Expansion = new(*stepper.Expansion)
	if e.Invariant && e.Len >= longLoop && listed[e.Place] {
		e.Note = "The same steps as above."
		return e, nil
	}
	listed[e.Place] = true
	if e.iterations, err = stepper.Iterations(ctx, 0, stepper.Len); err != nil {
		return e, err
	}
	e.inside = make([][]expansion, stepper.Len)
	for stepper.Step = range stepper.Len {
		inside, err := stepper.Inside(ctx)
		if err != nil {
			return e, err
		}
		for _, inner := range inside {
			if inner.Kind != model.ExpandFor && inner.Kind != model.ExpandDynamic {
				continue
			}
			nested, err := evaluateLoop(ctx, inner, listed)
			if err != nil {
				return e, err
			}
			e.inside[stepper.Step] = append(e.inside[stepper.Step], nested)
		}
	}
	return e, nil
}

// headerLimit keeps a long expression on one line with its place.
const headerLimit = 90

func (p *Printer) expansion(indent int, e expansion) {
	p.line(draw.Space(indent), plain(e.Text).Cut(headerLimit), draw.Space(2), accent(e.Place.String()))
	if e.Problem != nil {
		p.prose(draw.Space(indent+2), e.Problem.Summary+": "+e.Problem.Detail)
	} else if e.Note != "" {
		p.prose(draw.Space(indent+2), e.Note)
	}
	var rows []row
	for n, iteration := range e.iterations {
		rows = append(rows, iterationRow(iteration))
		if len(e.inside[n]) == 0 {
			continue
		}
		p.table(indent+2, rows)
		rows = nil
		for _, inner := range e.inside[n] {
			p.expansion(indent+5, inner)
		}
	}
	p.table(indent+2, rows)
}

func iterationRow(step model.Iteration) row {
	cells := row{dim(strconv.Itoa(step.Index + 1)), present.Long.Variables(step.Variables)}
	if item := present.Long.Item(step); len(item) > 0 {
		cells = append(cells, draw.Text(draw.Good, draw.SignTo+" ").Join(item))
	}
	return append(cells, present.StepRemarks(step)...)
}

type expansionJSON struct {
	Kind    model.ExpansionKind `json:"kind"`
	Address string              `json:"address"`
	Text    string              `json:"text"`
	placeJSON
	Note  string          `json:"note,omitempty"`
	Error *diagnosticJSON `json:"error,omitempty"`
	Steps []iterationJSON `json:"steps"`
}

type iterationJSON struct {
	Variables map[string]valueJSON `json:"variables"`
	Outcome   model.Outcome        `json:"outcome"`
	Key       *model.Value         `json:"key,omitempty"`
	valueJSON
	Partial    string          `json:"partial,omitempty"`
	Address    string          `json:"address,omitempty"`
	Note       string          `json:"note,omitempty"`
	ReplacedBy int             `json:"replaced_by,omitempty"`
	Error      *diagnosticJSON `json:"error,omitempty"`
	Inside     []expansionJSON `json:"inside,omitempty"`
}

func toErrorJSON(diagnostic *model.Diagnostic) *diagnosticJSON {
	if diagnostic == nil {
		return nil
	}
	return new(toDiagnosticJSON(*diagnostic))
}

func toExpansionJSON(e expansion) expansionJSON {
	iterations := each(e.iterations, func(iteration model.Iteration) iterationJSON {
		out := iterationJSON{
			Variables: map[string]valueJSON{}, Outcome: iteration.Outcome, valueJSON: toValueJSON(iteration.Value),
			Address: iteration.Address, Partial: iteration.Partial, Note: iteration.Note, ReplacedBy: iteration.ReplacedBy,
			Error: toErrorJSON(iteration.Problem), Inside: each(e.inside[iteration.Index], toExpansionJSON),
		}
		for _, variable := range iteration.Variables {
			out.Variables[variable.Name] = toValueJSON(variable.Value)
		}
		if iteration.Key.Kind() != model.KindAbsent {
			out.Key = &iteration.Key
		}
		return out
	})
	return expansionJSON{e.Kind, e.Address, e.Text, toPlaceJSON(e.Place), e.Note, toErrorJSON(e.Problem), iterations}
}

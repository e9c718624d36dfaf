package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// expansion is a loop with its iterations, and the loops inside each.
type expansion struct {
	*model.Expansion
	iterations []model.Iteration
	inside     [][]expansion
}

// mostStages bounds the expansions that are listed behind the one asked for.
const mostStages = 40

// Steps prints how a way's keys are produced, one iteration a line, and then
// the expansions that build its collection.
func (p *Printer) Steps(ctx context.Context, snapshot *engine.Snapshot, way []engine.Stepper) error {
	// A value is told from its top, and a block from the loop that was named in it.
	queue := way[:1:1]
	if kind := way[0].Kind; kind == model.ExpandBlock || kind == model.ExpandOnce {
		queue = slices.Clone(way[len(way)-1:])
	}
	var stages []expansion
	for n := 0; n < min(len(queue), mostStages); n++ {
		stage, err := unroll(ctx, queue[n])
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
		stages = append(stages, stage)
	}
	if p.JSON {
		return p.document(struct {
			header
			Expansions []expansionJSON `json:"expansions"`
		}{headerOf(snapshot), each(stages, toExpansionJSON)})
	}
	for n, stage := range stages {
		p.gap()
		lead := plain.of("")
		if n > 0 {
			lead = faint.of("built from ")
		}
		if n > 0 && stage.Kind == model.ExpandLiteral {
			p.line(lead, strong.of(stage.Address), plain.of(", written at "), link.of(stage.Place.String()))
			continue
		}
		p.line(lead, strong.of(stage.Address))
		p.expansion(2, stage)
	}
	return nil
}

func unroll(ctx context.Context, stepper engine.Stepper) (e expansion, err error) {
	e.Expansion = stepper.Expansion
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
			nested, err := unroll(ctx, inner)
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
	p.line(spaces(indent), plain.of(ansi.Truncate(e.Text, headerLimit, "…")), spaces(2), link.of(e.Place.String()))
	if e.Problem != nil {
		p.prose(spaces(indent+2), e.Problem.Summary+": "+e.Problem.Detail)
	} else if e.Note != "" {
		p.prose(spaces(indent+2), e.Note)
	}
	var rows []row
	for n, step := range e.iterations {
		if rows = append(rows, iterationRow(step)); len(e.inside[n]) == 0 {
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

// variableLimit keeps a row's variables from crowding out its item.
const variableLimit = 32

func iterationRow(step model.Iteration) row {
	var bound []string
	for _, variable := range step.Variables {
		bound = append(bound, variable.Name+" = "+variable.Value.Brief(variableLimit))
	}
	item := cmp.Or(step.Partial, step.Value.Brief(valueLimit))
	switch key := step.Key; {
	case key.Kind() == model.KindNumber:
		item = "[" + key.String() + "] " + item
	case key.Kind() != model.KindAbsent && !key.Equal(step.Value):
		item = key.String() + " = " + item
	}
	if item != "" {
		item = "→ " + item
	}
	remark := caution.of(step.Note)
	switch {
	case step.Problem != nil:
		remark = bad.of("fails: " + step.Problem.Summary + ". " + step.Problem.Detail)
	case step.Outcome == model.ItemFiltered:
		remark = faint.of("filtered out: " + step.Note)
	case step.ReplacedBy > 0 && step.Note == "":
		remark = caution.of("dropped: step " + strconv.Itoa(step.ReplacedBy+1) + " takes its key")
	}
	if item == "" {
		return row{faint.of(strconv.Itoa(step.Index + 1)), plain.of(strings.Join(bound, ", ")), remark}
	}
	return row{faint.of(strconv.Itoa(step.Index + 1)), plain.of(strings.Join(bound, ", ")), good.of(item), remark}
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

func toProblemJSON(problem *model.Diagnostic) *diagnosticJSON {
	if problem == nil {
		return nil
	}
	return new(toDiagnosticJSON(*problem))
}

func toExpansionJSON(e expansion) expansionJSON {
	return expansionJSON{e.Kind, e.Address, e.Text, toPlaceJSON(e.Place), e.Note, toProblemJSON(e.Problem), each(e.iterations, func(step model.Iteration) iterationJSON {
		out := iterationJSON{
			Variables: map[string]valueJSON{}, Outcome: step.Outcome, valueJSON: toValueJSON(step.Value), Address: step.Address,
			Partial: step.Partial, Note: step.Note, ReplacedBy: step.ReplacedBy, Error: toProblemJSON(step.Problem), Inside: each(e.inside[step.Index], toExpansionJSON),
		}
		for _, variable := range step.Variables {
			out.Variables[variable.Name] = toValueJSON(variable.Value)
		}
		if step.Key.Kind() != model.KindAbsent {
			out.Key = &step.Key
		}
		return out
	})}
}

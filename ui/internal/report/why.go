package report

import (
	"context"
	"errors"
	"strconv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Why prints the provenance of an address's leaves, or why the block there has no instance.
func (p *Printer) Why(ctx context.Context, snapshot *engine.Snapshot, address string) error {
	absence, err := snapshot.WhyNot(ctx, address)
	// An address that is no block may still be a value, which Why decides.
	if err != nil && !errors.As(err, new(*engine.AddressError)) {
		return err
	}
	var leaves []model.Provenance
	if absence == nil {
		if leaves, err = snapshot.Why(ctx, address); err != nil {
			return err
		}
	}
	if p.JSON {
		return p.document(struct {
			header
			Leaves []leafJSON   `json:"leaves"`
			Absent *absenceJSON `json:"absent,omitempty"`
		}{headerOf(snapshot), each(leaves, toLeafJSON), toAbsenceJSON(absence)})
	}
	if absence != nil {
		p.line(bold(absence.Address), plain(" has no instance  "), accent(absence.Place.String()))
		p.prose(draw.Space(2), absence.Text)
		for _, assumption := range absence.Assume {
			p.assumeFlag(assumption)
		}
		leaves = absence.Reasons
	} else if len(leaves) == 0 {
		p.line(plain("No value is written there."))
	}
	for _, leaf := range leaves {
		p.provenance(leaf)
	}
	return nil
}

func (p *Printer) provenance(leaf model.Provenance) {
	p.section(bold(leaf.Address), plain(" = "), draw.Text(draw.ValueStyle(leaf.Value), leaf.Value.String()))
	if leaf.Partial != "" {
		p.prose(draw.Space(2).Join(present.KnownSoFar), leaf.Partial)
	}
	lastLabel := ""
	p.table(2, each(present.Long.Reasons(&leaf), func(reason present.Fact) row {
		if reason.Suffix != nil {
			reason.Line = reason.Line.Cut(widestColumn - 20).Join(reason.Suffix)
		}
		cells := row{reason.Label, reason.Where, reason.Line, nil, reason.Note}
		if reason.Label.String() == lastLabel {
			cells[0] = nil
		}
		if reason.Layer != model.NoLayer {
			cells[3] = dim("layer " + strconv.Itoa(reason.Layer))
		}
		lastLabel = reason.Label.String()
		return cells
	}))
	if len(leaf.Steps) > 0 {
		p.line()
		p.table(2, each(present.Long.Trace(&leaf), func(f present.Fact) row { return row{f.Line.Cut(widestColumn), f.Where, f.Note} }))
	}
}

type leafJSON struct {
	Address string `json:"address"`
	valueJSON
	Partial    string       `json:"partial,omitempty"`
	Origins    []originJSON `json:"origins"`
	Overridden []originJSON `json:"overridden"`
	SelectedBy []originJSON `json:"selected_by"`
	Steps      []stepJSON   `json:"steps"`
	Conditions []stepJSON   `json:"conditions,omitempty"`
}

func toLeafJSON(leaf model.Provenance) leafJSON {
	return leafJSON{
		leaf.Address, toValueJSON(leaf.Value), leaf.Partial,
		each(leaf.Origins, toOriginJSON), each(leaf.Overridden, toOriginJSON), each(leaf.SelectedBy, toOriginJSON),
		each(leaf.Steps, toStepJSON), each(leaf.Conditions, toStepJSON),
	}
}

type originJSON struct {
	Kind model.OriginKind `json:"kind"`
	placeJSON
	Layer *int        `json:"layer,omitempty"`
	Name  string      `json:"name,omitempty"`
	Note  string      `json:"note,omitempty"`
	Value model.Value `json:"value"`
	whereJSON
}

func toOriginJSON(origin model.Origin) originJSON {
	return originJSON{origin.Kind, toPlaceJSON(origin.Place), layerJSON(origin.Layer), origin.Name, origin.Note, origin.Value, whereJSON{origin.In.Name, origin.In.Environment}}
}

type stepJSON struct {
	Kind  model.StepKind `json:"kind"`
	Depth int            `json:"depth"`
	Text  string         `json:"text"`
	Note  string         `json:"note,omitempty"`
	placeJSON
	Layer   *int   `json:"layer,omitempty"`
	Address string `json:"address,omitempty"`
	whereJSON
}

func toStepJSON(step model.Step) stepJSON {
	return stepJSON{step.Kind, step.Depth, step.Text, step.Note, toPlaceJSON(step.Place), layerJSON(step.Layer), step.Address, whereJSON{step.In.Name, step.In.Environment}}
}

type absenceJSON struct {
	Address string `json:"address"`
	Text    string `json:"text"`
	placeJSON
	Reasons []leafJSON `json:"reasons"`
	Assume  []string   `json:"assume"`
}

func toAbsenceJSON(absence *model.Absence) *absenceJSON {
	if absence == nil {
		return nil
	}
	reasons := each(absence.Reasons, toLeafJSON)
	return &absenceJSON{absence.Address, absence.Text, toPlaceJSON(absence.Place), reasons, orEmpty(absence.Assume)}
}

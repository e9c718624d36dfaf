package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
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
		p.prose(dim("  known so far  "), leaf.Partial)
	}
	p.table(2, slices.Concat(
		originRows("from", leaf.Origins),
		originRows("overrides", leaf.Overridden),
		each(leaf.Conditions, conditionRow),
		originRows("chosen by", draw.Choosers(&leaf)),
	))
	if len(leaf.Steps) > 0 {
		p.line()
		p.table(2, each(leaf.Steps, stepRow))
	}
}

func originRows(label string, origins []model.Origin) []row {
	rows := make([]row, len(origins))
	for i, origin := range origins {
		remark := origin.Note
		if origin.Layer != model.NoLayer {
			remark = strings.TrimSpace("layer " + strconv.Itoa(origin.Layer) + "  " + remark)
		}
		rows[i] = row{dim(label), accent(originName(origin)), briefValue(origin.Value), dim(remark)}
		label = ""
	}
	return rows
}

func conditionRow(step model.Step) row {
	layer := ""
	if step.Layer != model.NoLayer {
		layer = "layer " + strconv.Itoa(step.Layer)
	}
	return row{dim("chosen by"), accent(step.Place.String()), plain(step.Text).Cut(widestColumn-20).Add(draw.Plain, " is "+step.Note), dim(layer)}
}

func stepRow(step model.Step) row {
	return row{draw.Space(2 * step.Depth).Join(draw.WhyStep(step)).Cut(widestColumn), accent(step.Place.String()), dim(step.Note)}
}

// originName says where an origin is, in a few words.
func originName(origin model.Origin) string {
	if origin.Kind == model.FromPlan && origin.Name == string(model.LayerPlan) {
		return "the plan's variables"
	}
	switch origin.Kind {
	case model.FromUnknown:
		return origin.Name
	case model.FromState, model.FromAssumed, model.FromMock, model.FromPlan:
		return origin.Name + " (" + string(origin.Kind) + ")"
	case model.FromDefault:
		return origin.Place.String() + " (default)"
	case model.FromEnv, model.FromFlag, model.FromWorkspace:
		if origin.Name != "" {
			return origin.Name
		}
	}
	return cmp.Or(origin.Place.String(), string(origin.Kind))
}

// originList names the first few origins of a leaf.
func originList(origins []model.Origin) string {
	const most = 2
	var names []string
	seen := map[string]bool{}
	for _, origin := range origins {
		if name := originName(origin); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " +" + strconv.Itoa(len(names)-most)
	}
	return strings.Join(names, ", ")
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
}

func toOriginJSON(origin model.Origin) originJSON {
	return originJSON{origin.Kind, toPlaceJSON(origin.Place), layerJSON(origin.Layer), origin.Name, origin.Note, origin.Value}
}

type stepJSON struct {
	Kind  model.StepKind `json:"kind"`
	Depth int            `json:"depth"`
	Text  string         `json:"text"`
	Note  string         `json:"note,omitempty"`
	placeJSON
	Layer   *int   `json:"layer,omitempty"`
	Address string `json:"address,omitempty"`
}

func toStepJSON(step model.Step) stepJSON {
	return stepJSON{step.Kind, step.Depth, step.Text, step.Note, toPlaceJSON(step.Place), layerJSON(step.Layer), step.Address}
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

package report

import (
	"context"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// A layerEffect is one layer with what it sets and what that changes.
type layerEffect struct {
	Layer    model.Layer
	Settings []model.Setting
	// Changes are from the layer before.
	Changes []model.Change
	// Shown are those that the text lists.
	Shown []*model.Change
	// Instances and Errors are the totals once the layer is applied.
	Instances, Errors int
}

func layerEffects(ctx context.Context, project *engine.Project, last int) (effects []layerEffect, err error) {
	var previous *engine.Snapshot
	for index, layer := range project.Layers()[:last+1] {
		snapshot, err := project.At(ctx, index)
		if err != nil {
			return nil, err
		}
		effect := layerEffect{Layer: layer, Instances: snapshot.Instances, Errors: Count(snapshot.Diagnostics, model.Error)}
		if previous != nil {
			if effect.Changes, err = engine.Diff(ctx, previous, snapshot); err != nil {
				return nil, err
			}
			effect.Shown = shownChanges(snapshot, effect.Changes)
		}
		effects, previous = append(effects, effect), snapshot
	}
	for _, setting := range project.Settings() {
		if setting.Layer <= last {
			effects[setting.Layer].Settings = append(effects[setting.Layer].Settings, setting)
		}
	}
	return effects, nil
}

// Layers prints the effect of each layer up to the snapshot's.
func (p *Printer) Layers(ctx context.Context, project *engine.Project, snapshot *engine.Snapshot) error {
	effects, err := layerEffects(ctx, project, snapshot.Layer)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			header
			Layers []layerEffectJSON `json:"layers"`
		}{headerOf(snapshot), each(effects, toLayerEffectJSON)})
	}
	for _, effect := range effects {
		changes := effect.Shown
		totals := append([]string{draw.Count(effect.Instances, "instance")}, present.ChangeTally(changes)...)
		if effect.Errors > 0 {
			totals = append(totals, draw.Count(effect.Errors, "error"))
		}
		p.section(bold(strconv.Itoa(effect.Layer.Index)+" "+effect.Layer.Name), dim("  "+strings.Join(totals, ", ")))
		p.table(2, each(effect.Settings, settingRow))
		if len(effect.Settings) > 0 && len(changes) > 0 {
			p.line()
		}
		for _, change := range changes {
			row := present.Changed(change)
			p.line(row.Indented())
			p.paragraph(row.LeafRows(len(row.Leaves)))
		}
	}
	return nil
}

func settingRow(setting model.Setting) row {
	remark := ""
	if setting.Undeclared {
		remark = "no such variable"
	}
	value := draw.Text(draw.ValueStyle(setting.Value), setting.Value.Brief(widestColumn-1))
	return row{plain("var." + setting.Variable), value, accent(setting.Place.String()), draw.Text(draw.Warning, remark)}
}

type layerEffectJSON struct {
	layerNameJSON
	Instances int           `json:"instances"`
	Errors    int           `json:"errors"`
	Settings  []settingJSON `json:"settings"`
	Changes   []changeJSON  `json:"changes"`
}

type settingJSON struct {
	Variable string `json:"variable"`
	placeJSON
	Value      model.Value `json:"value"`
	Undeclared bool        `json:"undeclared,omitempty"`
}

func toLayerEffectJSON(effect layerEffect) layerEffectJSON {
	settings := each(effect.Settings, func(s model.Setting) settingJSON {
		return settingJSON{s.Variable, toPlaceJSON(s.Place), s.Value, s.Undeclared}
	})
	return layerEffectJSON{toLayerNameJSON(effect.Layer), effect.Instances, effect.Errors, settings, each(effect.Changes, toChangeJSON)}
}

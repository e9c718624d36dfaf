package report

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// realPlan is what --plan adds to show. Its zero value adds nothing.
type realPlan struct {
	byAddress map[string]*model.Planned
	// gone lists the instances that the configuration no longer has.
	gone  []*model.Planned
	tally []string
}

func planOf(all []model.Planned) realPlan {
	plan := realPlan{byAddress: map[string]*model.Planned{}, tally: present.PlanTally(all)}
	for i, planned := range all {
		if planned.Deposed == "" {
			plan.byAddress[planned.Address] = &all[i]
		}
		if planned.Action == model.ActionDestroy || planned.Action == model.ActionForget {
			plan.gone = append(plan.gone, &all[i])
		}
	}
	return plan
}

func (p *Printer) plannedAction(planned *model.Planned) {
	if planned == nil || planned.Action == model.ActionNone && !planned.Importing {
		return
	}
	effect := present.PlannedEffect(planned)
	heading := draw.Space(2).Join(present.EffectLabel(effect)).Add(draw.Dim, " in the plan")
	if planned.From != "" {
		heading = heading.Add(draw.Dim, ", from "+planned.From)
	}
	p.line(heading)
	row := present.EffectRow(effect)
	p.paragraph(row.EffectDetails())
}

type goneJSON struct {
	Address string       `json:"address"`
	Action  model.Action `json:"action"`
	Reason  string       `json:"reason"`
	Deposed string       `json:"deposed,omitempty"`
	placeJSON
}

func toGoneJSON(gone *model.Planned) goneJSON {
	return goneJSON{gone.Address, gone.Action, gone.Note, gone.Deposed, toPlaceJSON(gone.Place)}
}

func appendPlanned(out []byte, planned *model.Planned) []byte {
	if planned == nil {
		return out
	}
	out = model.AppendJSONString(append(out, `,"action":`...), string(planned.Action))
	if planned.From != "" {
		out = model.AppendJSONString(append(out, `,"from":`...), planned.From)
	}
	if planned.Importing {
		out = append(out, `,"importing":true`...)
	}
	out = append(out, `,"replace_paths":[`...)
	for i, steps := range planned.ReplaceSteps {
		if i > 0 {
			out = append(out, ',')
		}
		out = steps.AppendJSON(out)
	}
	return append(out, ']')
}

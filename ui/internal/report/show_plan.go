package report

import (
	"strconv"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// realPlan is what --plan adds to show. Its zero value adds nothing.
type realPlan struct {
	byAddress map[string]*model.Planned
	// gone lists the instances that the configuration no longer has.
	gone  []*model.Planned
	tally []string
}

func planOf(all []model.Planned) realPlan {
	plan, counts := realPlan{byAddress: map[string]*model.Planned{}}, map[model.Action]int{}
	for i, planned := range all {
		plan.byAddress[planned.Address] = &all[i]
		if counts[planned.Action]++; planned.Action == model.ActionDestroy || planned.Action == model.ActionForget {
			plan.gone = append(plan.gone, &all[i])
		}
	}
	for _, action := range gravestActions {
		if counts[action] > 0 {
			plan.tally = append(plan.tally, strconv.Itoa(counts[action])+" to "+string(action))
		}
	}
	return plan
}

var gravestActions = []model.Action{
	model.ActionDestroy, model.ActionReplace, model.ActionUpdate, model.ActionCreate, model.ActionMove, model.ActionForget,
}

func (p *Printer) plannedAction(planned *model.Planned) {
	if planned == nil || planned.Action == model.ActionNone {
		return
	}
	heading := draw.Space(2).Join(actionSigns[planned.Action]).Add(draw.Dim, " in the plan")
	if planned.From != "" {
		heading = heading.Add(draw.Dim, ", from "+planned.From)
	}
	p.line(heading)
	for _, line := range effectDetails(planned.Effect) {
		p.line(line)
	}
}

type goneJSON struct {
	Address string       `json:"address"`
	Action  model.Action `json:"action"`
	Reason  string       `json:"reason"`
	placeJSON
}

func toGoneJSON(gone *model.Planned) goneJSON {
	return goneJSON{gone.Address, gone.Action, gone.Note, toPlaceJSON(gone.Place)}
}

func appendPlanned(out []byte, planned *model.Planned) []byte {
	if planned == nil {
		return out
	}
	out = appendString(append(out, `,"action":`...), string(planned.Action))
	if planned.From != "" {
		out = appendString(append(out, `,"from":`...), planned.From)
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

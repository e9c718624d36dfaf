package review

import (
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// unplannable finds each count or for_each that waits for what this very plan leaves unknown, such as the id of a new instance.
func (p *predictor) unplannable() (errors []model.Diagnostic) {
	isNew := func(hole trace.Source) bool { return hole.Instance != nil && p.renews(hole) == surely }
	mayDecideOtherwise := func(hole trace.Source) bool { return hole.Hole != trace.Computed && !isNew(hole) }
	for _, at := range slices.Sorted(maps.Keys(p.head.Unexpanded)) {
		cell := p.head.Unexpanded[at]
		if cell == nil || cell.State != model.Waiting || cell.Repeat == nil {
			continue
		}
		holes, place := p.head.Holes(cell), syntax.PlaceOf(cell.Repeat.Range())
		first := slices.IndexFunc(holes, isNew)
		isReported := slices.ContainsFunc(errors, func(d model.Diagnostic) bool { return d.Place == place })
		if first < 0 || isReported || slices.ContainsFunc(holes, mayDecideOtherwise) {
			continue
		}
		errors = append(errors, model.Diagnostic{
			Severity: model.Error, Summary: "Invalid " + string(cell.Repetition) + " argument", Place: place, Address: at, Count: 1,
			Detail: string(cell.Repetition) + " depends on " + holes[first].Name + ", which this change leaves unknown until apply, " +
				"so Terraform cannot tell which instances to plan.",
			Mend: "Make the keys from values that the configuration writes, or apply in two steps.",
		})
	}
	return errors
}

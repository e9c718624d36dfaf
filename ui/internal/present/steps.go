package present

import (
	"strconv"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// OutcomeSign gives the colour and the sign of what became of a step's item.
func OutcomeSign(outcome model.Outcome) (draw.Style, string) {
	switch outcome {
	case model.ItemFiltered, model.ItemDuplicate:
		return draw.Dim, draw.SignSkipped
	case model.ItemGrouped:
		return draw.Good, draw.SignAdded
	case model.ItemReplaces:
		return draw.Warning, draw.SignWarning
	case model.ItemFailed:
		return draw.Bad, draw.SignError
	case model.ItemUnknown, model.ItemHidden:
		return draw.Unknown, draw.SignUnknown
	}
	return draw.Good, draw.SignDone
}

// Variables gives the names that a step binds, with their values.
func (f Form) Variables(all []model.Variable) (line draw.Line) {
	// In text, the variables share a row with the item, and must not crowd it out. A view cuts them itself.
	const longestInText = 32
	for _, variable := range all {
		value := draw.Value(variable.Value)
		if f == Long {
			value = draw.Text(draw.ValueStyle(variable.Value), variable.Value.Brief(longestInText))
		}
		line = joined(line, ", ", draw.Text(draw.Plain, variable.Name).Add(draw.Dim, " = ").Join(value))
	}
	return line
}

// ItemKey gives what goes before a step's item: its index, as in [0], or its key and =.
func ItemKey(step model.Iteration) draw.Line {
	switch kind := step.Key.Kind(); {
	case kind == model.KindAbsent || step.Key.Equal(step.Value):
		return nil
	case kind == model.KindNumber:
		return draw.Text(draw.Dim, "["+step.Key.String()+"] ")
	}
	return draw.Value(step.Key).With(draw.Bold).Add(draw.Dim, " = ")
}

// Item gives what a step made, or what is known of that.
func (f Form) Item(step model.Iteration) draw.Line {
	switch {
	case step.Partial != "":
		return ItemKey(step).Add(draw.Unknown, step.Partial)
	case f == Long:
		return ItemKey(step).Add(draw.ValueStyle(step.Value), step.Value.Brief(ValueLimit))
	}
	return ItemKey(step).Join(draw.Value(step.Value))
}

// StepRemarks says why a step made no item, or what became of the one that it made.
func StepRemarks(step model.Iteration) (remarks draw.Block) {
	style, _ := OutcomeSign(step.Outcome)
	switch {
	case step.Problem != nil:
		remarks = draw.Block{draw.Text(draw.Bad|draw.Bold, "fails: "+step.Problem.Summary+". ").Add(draw.Plain, step.Problem.Detail)}
	case step.Outcome == model.ItemFiltered:
		remarks = draw.Block{draw.Text(draw.Warning, "filtered out: ").Add(draw.Plain, step.Note)}
	case step.Note != "":
		remarks = draw.Block{draw.Text(style, step.Note)}
	}
	if step.ReplacedBy > 0 {
		remarks = append(remarks, draw.Text(draw.Warning, "dropped: step "+strconv.Itoa(step.ReplacedBy+1)+" takes its key"))
	}
	return remarks
}

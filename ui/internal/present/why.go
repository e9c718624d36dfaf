package present

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// KnownSoFar is the label of what is known of an unknown value.
var KnownSoFar = draw.Text(draw.Dim, "known so far  ")

// Reasons sums up a leaf: where it comes from, what it overrides, and what chose it.
// The short form leaves out what the trace shows.
func (f Form) Reasons(leaf *model.Provenance) (reasons []Fact) {
	add := func(label string, origin model.Origin, inTrace bool) {
		if f == Long || !inTrace {
			reasons = append(reasons, Fact{
				Row:   Row{Line: draw.Text(draw.ValueStyle(origin.Value), origin.Value.Brief(ValueLimit)), Place: origin.Place},
				Label: draw.Text(draw.Dim, label), Note: draw.Text(draw.Dim, origin.Note), Where: f.Origin(origin), Layer: origin.Layer,
			})
		}
	}
	for _, origin := range leaf.Origins {
		add("from", origin, true)
	}
	for _, origin := range leaf.Overridden {
		isItsStep := func(s model.Step) bool { return s.Kind == model.StepOverridden && s.Place == origin.Place }
		add("overrides", origin, slices.ContainsFunc(leaf.Steps, isItsStep))
	}
	for _, condition := range leaf.Conditions {
		where := f.Place(condition.Place, condition.Layer)
		isItsMock := func(o model.Origin) bool { return o.Kind == model.FromMock && o.Place == condition.Place }
		if at := slices.IndexFunc(leaf.SelectedBy, isItsMock); at >= 0 {
			where = f.Origin(leaf.SelectedBy[at])
		}
		reasons = append(reasons, Fact{
			Row: Row{Line: draw.Text(draw.Plain, condition.Text), Place: condition.Place}, Label: draw.Text(draw.Dim, "chosen by"),
			Suffix: draw.Text(draw.Dim, " is ").Add(draw.Number, condition.Note),
			Where:  where, Layer: condition.Layer,
		})
	}
	for _, origin := range choosers(leaf) {
		add("chosen by", origin, false)
	}
	return reasons
}

// ValueLimit is about the most bytes of a value that a row shows.
const ValueLimit = 120

// choosers gives the origins that chose a leaf, each once, without those that a condition stands for.
// Beside the condition var.size == "big", the constant "big" says nothing more.
func choosers(leaf *model.Provenance) (origins []model.Origin) {
	for _, origin := range leaf.SelectedBy {
		isConstant := origin.Kind == model.FromFile && origin.Layer == model.NoLayer
		standsForIt := func(condition model.Step) bool { return isConstant || condition.Place == origin.Place }
		same := func(o model.Origin) bool { return o.Place == origin.Place && o.Name == origin.Name }
		if !slices.ContainsFunc(leaf.Conditions, standsForIt) && !slices.ContainsFunc(origins, same) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// Trace gives a row for each step from a leaf back to its origins.
func (f Form) Trace(leaf *model.Provenance) (facts []Fact) {
	for n, branch := range branches(leaf.Steps) {
		step := leaf.Steps[n]
		fact := Fact{
			Row:  Row{Line: draw.Text(draw.Border, branch).Join(signedStep(step)), Place: step.Place},
			Note: draw.Text(draw.Dim, step.Note), Where: f.Place(step.Place, step.Layer),
		}
		switch step.Kind {
		case model.StepVia, model.StepUnknown:
			fact.Address = step.Address
		case model.StepOrigin:
			// A flag has no place, and a mock's place does not say that it is one.
			at := slices.IndexFunc(leaf.Origins, func(o model.Origin) bool { return o.Place == step.Place })
			if f == Short && at >= 0 && (step.Place.IsZero() || leaf.Origins[at].Kind == model.FromMock) {
				fact.Where = f.Origin(leaf.Origins[at])
			}
		}
		facts = append(facts, fact)
	}
	return facts
}

func signedStep(step model.Step) draw.Line {
	switch step.Kind {
	case model.StepOrigin:
		return draw.Text(draw.Good, draw.SignDone+" ").Add(draw.Bold, step.Text)
	case model.StepOverridden:
		return draw.Text(draw.Bad, draw.SignError+" ").Add(draw.Dim|draw.Strike, step.Text)
	case model.StepSkipped:
		return draw.Text(draw.Dim, draw.SignSkipped+" "+step.Text)
	case model.StepUnknown:
		return draw.Text(draw.Unknown, draw.SignUnknown+" "+step.Text)
	}
	return draw.Text(draw.Border, draw.SignFrom+" ").Add(draw.Plain, step.Text)
}

// deepestIndent keeps a trace with many branches within the screen.
const deepestIndent = 8

// branches gives the tree lines that go before each step. A value with several operands has a branch for each.
func branches(steps []model.Step) []string {
	prefixes := make([]string, len(steps))
	// Going upwards, more[d] says whether an operand of depth d is still to come.
	var more [deepestIndent + 1]bool
	for n, step := range slices.Backward(steps) {
		depth := min(max(step.Depth, 0), deepestIndent)
		starts := startsOperand(steps, n)
		var b strings.Builder
		for d := 1; d <= depth; d++ {
			switch {
			case (d < depth || !starts) && more[d]:
				b.WriteString(draw.TreeLine + " ")
			case d < depth || !starts:
				b.WriteString("  ")
			case more[d]:
				b.WriteString(draw.TreeChild + " ")
			default:
				b.WriteString(draw.TreeLast + " ")
			}
		}
		prefixes[n] = b.String()
		clear(more[depth+1:])
		more[depth] = more[depth] || starts
	}
	return prefixes
}

// startsOperand reports whether step n is the first of an operand, rather than
// a continuation of the step above it.
func startsOperand(steps []model.Step, n int) bool {
	if n == 0 || steps[n-1].Depth < steps[n].Depth {
		return true
	}
	before := steps[n-1]
	ended := before.Depth > steps[n].Depth || before.Kind != model.StepVia && before.Kind != model.StepSkipped
	return ended && steps[n].Kind != model.StepOverridden
}

package expand

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// detailPane describes the current step. With room to spare, values are laid out
// an element a line.
func (v *View) detailPane(width int, tall bool) draw.Pane {
	stepper := v.current()
	header := stepper.Text
	if stepper.Kind == model.ExpandDynamic {
		header = strings.TrimPrefix(header, stepper.Name+" ") // the source pane's title has it
	}
	if err := v.inspection.Err; err != nil {
		return draw.Message("Step", draw.Bad, err.Error())
	}
	step, ok := v.shown()
	return draw.Pane{Title: draw.Text(draw.Plain, header).Cut(width - 2), Body: func(size draw.Size) draw.Block {
		if !ok {
			return nil
		}
		remarks := v.remarks(step, width)
		if stepper.Len == 0 {
			return draw.Indent(append(remarks, variableLines(step.Outer, width, true)...))
		}
		made, keys := itemLines(step.Iteration, width, 0), keysLine(step, width)
		all := slices.Concat(step.Outer, step.Variables)
		bound := variableLines(all, width, true)
		if !tall || len(bound)+len(remarks)+len(keys)+4 > size.Height {
			// The narrow screen has the keys in the list, so they are dropped first.
			if len(bound)+len(made)+len(remarks)+len(keys) > size.Height {
				outer := slices.DeleteFunc(slices.Clone(step.Outer), func(v model.Variable) bool { return v.Value.Len() > 0 })
				bound = variableLines(slices.Concat(outer, step.Variables), width, false)
			}
			if len(remarks) > 0 && len(bound)+len(made)+len(remarks) > size.Height {
				return draw.Indent(slices.Concat(remarks, made, bound))
			}
			return draw.Indent(slices.Concat(bound, made, remarks, keys))
		}
		if wrapped := wrappedVariableLines(all, width); len(wrapped) <= size.Height/2 {
			bound = wrapped
		}
		made = itemLines(step.Iteration, width, size.Height-len(bound)-len(remarks)-len(keys)-3)
		var block draw.Block
		for _, part := range []draw.Block{bound, made, remarks, keys} {
			if len(part) > 0 {
				block = append(append(block, part...), nil)
			}
		}
		return draw.Indent(block)
	}}
}

// variableLines gives the variables a line each, or shares one line among them.
func variableLines(all []model.Variable, width int, separate bool) (block draw.Block) {
	cells := make([]draw.Line, len(all))
	columns := make([]draw.Column, len(all))
	for n := range all {
		cells[n] = present.Short.Variables(all[n : n+1])
		block = append(block, cells[n].Cut(width))
	}
	if separate || len(all) < 2 {
		return block
	}
	return draw.Table([][]draw.Line{cells}, width, columns...)
}

// wrappedVariableLines gives a long value up to three lines.
func wrappedVariableLines(all []model.Variable, width int) (block draw.Block) {
	const indent, most = 2, 3
	for n := range all {
		lines := present.Short.Variables(all[n : n+1]).Wrap(width - indent - 2)
		for row, line := range lines[:min(len(lines), most)] {
			if row == most-1 && len(lines) > most {
				line = line.Add(draw.Dim, " "+draw.SignCut)
			}
			block = append(block, draw.Space(min(row, 1)*indent).Join(line))
		}
	}
	return block
}

// itemLines gives the item on one line, or on up to rows of them.
func itemLines(step model.Iteration, width, rows int) draw.Block {
	if step.Value.Kind() == model.KindAbsent {
		return nil
	}
	style, _ := present.OutcomeSign(step.Outcome)
	arrow := draw.Text(style|draw.Bold, draw.SignTo+" ")
	switch whole := arrow.Join(present.Short.Item(step)); {
	case rows < 3 || whole.Width() <= width:
		return draw.Block{whole.Cut(width)}
	case step.Value.Len() == 0:
		block := whole.Wrap(width)
		return block[:min(len(block), rows)]
	}
	brackets := "[]"
	if step.Value.Kind() == model.KindMap {
		brackets = "{}"
	}
	block, left := draw.Block{arrow.Join(present.ItemKey(step)).Add(draw.Plain, brackets[:1])}, step.Value.Len()
	for child := range step.Value.Children() {
		if len(block) >= rows-2 && left > 1 {
			block = append(block, draw.Text(draw.Dim, "    "+draw.SignCut+" "+formatCount(left)+" more; v shows all"))
			break
		}
		line := draw.Space(4)
		if step.Value.Kind() == model.KindMap {
			line = line.Add(draw.Plain, child.Key).Add(draw.Dim, " = ")
		}
		block, left = append(block, line.Join(draw.Value(child.Value)).Cut(width)), left-1
	}
	return append(block, draw.Text(draw.Plain, "  "+brackets[1:]))
}

// remarks gives the reasons, errors and findings of a step.
func (v *View) remarks(step inspected, width int) (block draw.Block) {
	stepper := v.current()
	switch {
	case stepper.Problem != nil && step.Problem == nil:
		block = draw.ErrorText(stepper.Problem).Wrap(width)
	case stepper.Len == 0:
		block = draw.Wrap(draw.Plain, stepper.Note, width)
	}
	block = append(block, present.StepRemarks(step.Iteration).Wrap(width)...)
	for _, finding := range v.diagnostics(step) {
		if finding.Severity != model.Error {
			block = append(block, draw.Summary(finding).Wrap(width)...)
		}
	}
	return block
}

// keysLine gives the keys so far, of which the latest are kept in sight.
func keysLine(step inspected, width int) draw.Block {
	if len(step.Keys) == 0 {
		return nil
	}
	head := draw.Text(draw.Dim, "keys so far ")
	var line draw.Line
	shown := 0
	for _, key := range slices.Backward(step.Keys) {
		next := draw.Space(1).Join(draw.Value(key), line)
		if shown > 0 && head.Width()+next.Width()+1 > width {
			break
		}
		line, shown = next, shown+1
	}
	if shown < step.Total {
		head = head.Add(draw.Dim, draw.SignCut)
	}
	return draw.Block{head.Join(line)}
}

// diagnostics picks the errors and findings that are in the loop and bear on the step.
func (v *View) diagnostics(step inspected) (found []*model.Diagnostic) {
	stepper := v.current()
	for n := range v.Scene.Problems.All {
		diag := &v.Scene.Problems.All[n]
		switch {
		case diag.Severity == model.Error:
			samePlace := func(own *model.Diagnostic) bool { return own != nil && own.Place == diag.Place }
			if samePlace(step.Problem) || samePlace(stepper.Problem) {
				found = append(found, diag)
			}
		case encloses(stepper.Place, diag.Place) && concerns(diag, stepper, step.Iteration):
			found = append(found, diag)
		}
	}
	return found
}

func encloses(whole, part model.Place) bool {
	before := func(a, b model.Position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column <= b.Column }
	return whole.File == part.File && before(whole.Start, part.Start) && before(part.Start, whole.End)
}

// concerns is false for a step that the finding is known not to affect.
func concerns(diag *model.Diagnostic, stepper engine.Stepper, step model.Iteration) bool {
	replacesKeys := stepper.Kind == model.ExpandCall && (stepper.Name == "merge" || stepper.Name == "zipmap")
	if replacesKeys && diag.Place.Start == stepper.Place.Start {
		return step.Outcome == model.ItemReplaces || step.ReplacedBy > 0
	}
	if step.Address == "" || !slices.ContainsFunc(diag.Affected, func(a string) bool { return model.Within(a, stepper.Address) }) {
		return true
	}
	return slices.ContainsFunc(diag.Affected, func(a string) bool { return model.Overlap(a, step.Address) })
}

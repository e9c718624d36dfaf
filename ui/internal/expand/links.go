package expand

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/draw"
	"github.com/tfpeel/tfpeel/ui/internal/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/view"
	"github.com/tfpeel/tfpeel/ui/internal/widget"
)

// links is the pane of where a step leads: into the loops in its body, back
// through the stages that built its element, and to its findings.
type links struct {
	rows    []link
	list    widget.List
	focused bool
	// first is the row that enter follows, and behind that of b. Either may be -1.
	first, behind int
	// choices counts the loops in the body. With several, enter offers them.
	choices int
}

// link leads to a stepper or, if that is zero, to its Target.
type link struct {
	widget.Link
	stepper engine.Stepper
}

func isLoop(p engine.Stepper) bool { return p.Kind != model.ExpandCall }

func (l *links) show(step inspected, problems []*model.Diagnostic, at engine.Stepper) {
	l.rows, l.first, l.behind, l.choices = l.rows[:0], -1, -1, 0
	inside := func(loops bool) {
		for _, inner := range step.Inside {
			if isLoop(inner) == loops {
				l.add(inner, insideLine(inner, at, step.Iteration))
			}
		}
	}
	inside(true)
	l.choices = len(l.rows)
	// What is only written out says less than a function in the body does.
	built := slices.ContainsFunc(step.Behind, func(p engine.Stepper) bool { return p.Kind != model.ExpandLiteral })
	if !built {
		inside(false)
	}
	before := at
	for n, earlier := range step.Behind {
		if n == 0 {
			l.behind = len(l.rows)
		}
		l.add(earlier, behindLine(earlier, step.behind[n], before))
		before = earlier
	}
	if built {
		inside(false)
	}
	for _, problem := range problems {
		l.rows = append(l.rows, link{Link: inspect.ProblemLink(problem)})
	}
	l.list.Select(l.list.Cursor, len(l.rows))
	l.focused = l.focused && len(l.rows) > 0
}

func (l *links) add(to engine.Stepper, left draw.Line) {
	if l.first < 0 {
		l.first = len(l.rows)
	}
	l.rows = append(l.rows, link{widget.Link{Left: left, Right: draw.Place(to.Place, model.NoLayer)}, to})
}

func insideLine(inner, at engine.Stepper, step model.Iteration) draw.Line {
	line, text := draw.Text(draw.Accent, "↳ "), inner.Text
	if inner.Kind == model.ExpandBlock {
		text = strings.TrimPrefix(inner.Address, step.Address+".")
	}
	if inner.Kind == model.ExpandCall && at.Kind != model.ExpandFor && at.Kind != model.ExpandLiteral {
		text = lastName(inner.Address) + " = " + text
	}
	return line.Add(draw.Plain, text).Cut(longestText).Add(draw.Dim, "  "+draw.Count(inner.Len, "step"))
}

// longestText leaves a link room for its value.
const longestText = 48

func lastName(address string) string { return address[strings.LastIndex(address, ".")+1:] }

func behindLine(earlier engine.Stepper, step model.Iteration, at engine.Stepper) draw.Line {
	line := draw.Text(draw.Accent, "← ").Add(draw.Plain, stageName(earlier, at))
	switch {
	case earlier.Len == 0:
		return line.Add(draw.Dim, "  ").Join(draw.Value(earlier.Value))
	case earlier.Kind == model.ExpandFor && len(step.Variables) > 0:
		return line.Add(draw.Dim, "  when ").Join(variables(step.Variables[:1]))
	case step.Outcome == model.ItemReplaces:
		return line.Add(draw.Dim, "  ").Join(item(step)).Add(draw.Warning, " "+step.Note)
	}
	return line.Add(draw.Dim, " = ").Join(draw.Value(earlier.Value))
}

// stageName also says where a stage is, if that is another declaration than the one before.
func stageName(p, before engine.Stepper) string {
	switch {
	case view.Within(p.Address, before.Address) || view.Within(before.Address, p.Address):
		return p.Name
	case p.Kind == model.ExpandLiteral || p.Kind == model.ExpandBlock:
		return p.Address
	}
	return p.Address + ": " + p.Name
}

func (l *links) selected() link {
	if l.list.Cursor >= len(l.rows) {
		return link{}
	}
	return l.rows[l.list.Cursor]
}

func (l *links) enterHint() string {
	switch {
	case l.choices > 1:
		return "choose a loop"
	case l.first < 0 || l.first >= len(l.rows):
		return ""
	case l.rows[l.first].stepper.Kind == model.ExpandLiteral:
		return "where written"
	}
	name, _, _ := strings.Cut(l.rows[l.first].stepper.Name, " ")
	return "into " + name
}

func (l *links) behindHint() string {
	if l.behind < 0 || l.behind == l.first || len(l.rows) == 0 {
		return ""
	}
	return "built by"
}

func (l *links) pane() draw.Pane {
	title := draw.Text(draw.Accent, "↳").Add(draw.Plain, " inside  ").Add(draw.Accent, "←").Add(draw.Plain, " built by")
	note := draw.Text(draw.Accent, "tab").Add(draw.Dim, " to choose")
	if l.focused {
		note = l.list.Position(len(l.rows))
	}
	return draw.Pane{Title: title, Note: note, Focused: l.focused, Rows: len(l.rows), Body: func(size draw.Size) draw.Block {
		if !l.focused {
			l.list = widget.List{Cursor: max(l.first, 0)}
		}
		return l.list.Draw(size, len(l.rows), l.focused, func(n int) draw.Line {
			row, width := l.rows[n], size.Width-widget.Gutter-1
			return draw.Spread(row.Left, row.Right.CutMiddle(width/3), width)
		})
	}}
}

// problems picks the errors and findings that are in the loop and bear on the step.
func (v *View) problems(step inspected) (found []*model.Diagnostic) {
	stepper := v.current()
	for n := range v.scene.Problems.All {
		problem := &v.scene.Problems.All[n]
		switch {
		case problem.Severity == model.Error:
			if own := step.Problem; own != nil && own.Place == problem.Place || stepper.Problem != nil && stepper.Problem.Place == problem.Place {
				found = append(found, problem)
			}
		case encloses(stepper.Place, problem.Place) && concerns(problem, stepper, step.Iteration):
			found = append(found, problem)
		}
	}
	return found
}

func encloses(whole, part model.Place) bool {
	before := func(a, b model.Position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column <= b.Column }
	return whole.File == part.File && before(whole.Start, part.Start) && before(part.Start, whole.End)
}

// concerns leaves out a step that the finding is known to spare.
func concerns(problem *model.Diagnostic, stepper engine.Stepper, step model.Iteration) bool {
	if stepper.Kind == model.ExpandCall && (stepper.Name == "merge" || stepper.Name == "zipmap") && problem.Place.Start == stepper.Place.Start {
		return step.Outcome == model.ItemReplaces || step.ReplacedBy > 0
	}
	if step.Address == "" || !slices.ContainsFunc(problem.Affected, func(a string) bool { return view.Within(a, stepper.Address) }) {
		return true
	}
	return slices.ContainsFunc(problem.Affected, func(a string) bool { return view.Within(a, step.Address) || view.Within(step.Address, a) })
}

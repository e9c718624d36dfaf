package expand

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// links is the pane of where a step leads: into the loops in its body, back
// through the stages that built its element, and to its findings.
type links struct {
	// of is the place of the loop that the rows are for.
	of      model.Place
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

// leads is what the engine knows of where a step leads.
type leads struct {
	inside, behind []engine.Stepper
	// built holds the iteration of each stepper behind.
	built []model.Iteration
}

func findLeads(ctx context.Context, stepper engine.Stepper) (found leads, err error) {
	if found.inside, err = stepper.Inside(ctx); err != nil {
		return leads{}, err
	}
	if found.behind, err = stepper.Behind(ctx); err != nil {
		return leads{}, err
	}
	found.built = make([]model.Iteration, len(found.behind))
	for n, earlier := range found.behind {
		steps, err := earlier.Iterations(ctx, earlier.Step, earlier.Step+1)
		if err != nil {
			return leads{}, err
		}
		copy(found.built[n:], steps)
	}
	return found, nil
}

// show puts first the link that says the most: a loop that runs, then where the
// element is built, then a function in the body, and last a loop that is idle.
func (l *links) show(found leads, step model.Iteration, problems []*model.Diagnostic, at engine.Stepper) {
	l.of, l.rows, l.first, l.behind = at.Place, l.rows[:0], -1, -1
	inside := func(calls, idle bool) {
		for _, inner := range found.inside {
			if isCall := inner.Kind == model.ExpandCall; isCall == calls && (isCall || idle == (inner.Len == 0 && inner.Problem == nil)) {
				l.add(inner, insideLine(inner, at, step))
			}
		}
	}
	inside(false, false)
	l.choices = len(l.rows)
	// In a for, a function in the body says more than a collection that is written out.
	built := at.Kind != model.ExpandFor || slices.ContainsFunc(found.behind, func(p engine.Stepper) bool { return p.Kind != model.ExpandLiteral })
	if !built {
		inside(true, false)
	}
	before := at
	for n, earlier := range found.behind {
		if n == 0 {
			l.behind = len(l.rows)
		}
		l.add(earlier, behindLine(earlier, found.built[n], before))
		before = earlier
	}
	if built {
		inside(true, false)
	}
	inside(false, true)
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
	case earlier.Name == "splat":
		return line.Add(draw.Dim, "  "+earlier.Text)
	case (earlier.Kind == model.ExpandFor || earlier.Kind == model.ExpandBlock) && len(step.Variables) > 0:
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
		return "source"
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

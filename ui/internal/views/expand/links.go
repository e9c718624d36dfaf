package expand

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// links is the pane of where a step leads: into the loops in its body, back
// through the expansions that built its element, and to its findings.
type links struct {
	// of is the place of the loop that the rows are for.
	of model.Place
	widget.Links
	// steppers holds the loop that each row opens. The rows after these lead to findings.
	steppers []engine.Stepper
	focused  bool
	// behind is the row that b follows, or -1. Enter follows the first.
	behind int
	// choices counts the loops in the body. With several, enter offers them.
	choices int
}

// linkTargets is what the engine knows of where a step leads.
type linkTargets struct {
	inside, behind []engine.Stepper
	// built holds the iteration of each stepper behind.
	built []model.Iteration
}

func findLinkTargets(ctx context.Context, stepper engine.Stepper) (found linkTargets, err error) {
	if found.inside, err = stepper.Inside(ctx); err != nil {
		return linkTargets{}, err
	}
	if found.behind, err = stepper.Behind(ctx); err != nil {
		return linkTargets{}, err
	}
	found.built = make([]model.Iteration, len(found.behind))
	for n, earlier := range found.behind {
		steps, err := earlier.Iterations(ctx, earlier.Step, earlier.Step+1)
		if err != nil {
			return linkTargets{}, err
		}
		copy(found.built[n:], steps)
	}
	return found, nil
}

// show puts first the link that says the most: a loop that runs, then where the
// element is built, then a function in the body, and last a loop with no steps.
func (l *links) show(found linkTargets, step model.Iteration, diagnostics []*model.Diagnostic, at engine.Stepper) {
	l.of, l.Rows, l.steppers, l.behind = at.Place, l.Rows[:0], l.steppers[:0], -1
	isCall := func(s engine.Stepper) bool { return s.Kind == model.ExpandCall }
	isEmptyLoop := func(s engine.Stepper) bool { return !isCall(s) && s.Len == 0 && s.Problem == nil }
	inside := func(wanted func(engine.Stepper) bool) {
		for _, inner := range found.inside {
			if wanted(inner) {
				l.add(inner, insideLine(inner, at, step))
			}
		}
	}
	inside(func(s engine.Stepper) bool { return !isCall(s) && !isEmptyLoop(s) })
	l.choices = len(l.Rows)
	// In a for, a function in the body says more than a collection that is written out.
	built := at.Kind != model.ExpandFor ||
		slices.ContainsFunc(found.behind, func(p engine.Stepper) bool { return p.Kind != model.ExpandLiteral })
	if !built {
		inside(isCall)
	}
	before := at
	for n, earlier := range found.behind {
		if n == 0 {
			l.behind = len(l.Rows)
		}
		l.add(earlier, behindLine(earlier, found.built[n], before))
		before = earlier
	}
	if built {
		inside(isCall)
	}
	inside(isEmptyLoop)
	for _, diag := range diagnostics {
		l.Rows = append(l.Rows, inspect.DiagnosticLink(diag))
	}
	l.Select(l.Cursor, len(l.Rows))
	l.focused = l.focused && len(l.Rows) > 0
}

func (l *links) add(to engine.Stepper, left draw.Line) {
	l.Rows = append(l.Rows, widget.Link{Left: left, Right: draw.Place(to.Place, model.NoLayer)})
	l.steppers = append(l.steppers, to)
}

func insideLine(inner, at engine.Stepper, step model.Iteration) draw.Line {
	line, text := draw.Text(draw.Accent, draw.SignInside+" "), inner.Text
	if inner.Kind == model.ExpandBlock {
		text = strings.TrimPrefix(inner.Address, step.Address+".")
	}
	if inner.Kind == model.ExpandCall && at.Kind != model.ExpandFor && at.Kind != model.ExpandLiteral {
		text = inner.Address[strings.LastIndex(inner.Address, ".")+1:] + " = " + text
	}
	return line.Add(draw.Plain, text).Cut(longestText).Add(draw.Dim, "  "+draw.Count(inner.Len, "step"))
}

// longestText leaves a link room for its value.
const longestText = 48

func behindLine(earlier engine.Stepper, step model.Iteration, at engine.Stepper) draw.Line {
	line := draw.Text(draw.Accent, draw.SignFrom+" ").Add(draw.Plain, expansionName(earlier, at))
	switch {
	case earlier.Len == 0:
		return line.Add(draw.Dim, "  ").Join(draw.Value(earlier.Value))
	case earlier.Name == "splat":
		return line.Add(draw.Dim, "  "+earlier.Text)
	case (earlier.Kind == model.ExpandFor || earlier.Kind == model.ExpandBlock) && len(step.Variables) > 0:
		return line.Add(draw.Dim, "  when ").Join(present.Short.Variables(step.Variables[:1]))
	case step.Outcome == model.ItemReplaces:
		return line.Add(draw.Dim, "  ").Join(present.Short.Item(step)).Add(draw.Warning, " "+step.Note)
	}
	return line.Add(draw.Dim, " = ").Join(draw.Value(earlier.Value))
}

// expansionName also says where an expansion is, if that is another declaration than the one before.
func expansionName(p, before engine.Stepper) string {
	switch {
	case model.Overlap(p.Address, before.Address):
		return p.Name
	case p.Kind == model.ExpandLiteral || p.Kind == model.ExpandBlock:
		return p.Address
	}
	return p.Address + ": " + p.Name
}

func (l *links) enterHint() string {
	switch {
	case l.choices > 1:
		return "choose a loop"
	case len(l.steppers) == 0:
		return ""
	case l.steppers[0].Kind == model.ExpandLiteral:
		return "source"
	}
	name, _, _ := strings.Cut(l.steppers[0].Name, " ")
	return "into " + name
}

func (l *links) behindHint() string {
	if l.behind <= 0 {
		return ""
	}
	return "built by"
}

func (l *links) pane() draw.Pane {
	title := draw.Text(draw.Accent, draw.SignInside).Add(draw.Plain, " inside  ").
		Add(draw.Accent, draw.SignFrom).Add(draw.Plain, " built by")
	note := draw.Text(draw.Accent, "tab").Add(draw.Dim, " to choose")
	if l.focused {
		note = l.Position(len(l.Rows))
	}
	return draw.Pane{Title: title, Note: note, Focused: l.focused, Rows: len(l.Rows), Body: func(size draw.Size) draw.Block {
		if !l.focused {
			l.List = widget.List{}
		}
		return l.Draw(size, len(l.Rows), l.focused, func(n int) draw.Line {
			row, width := l.Rows[n], size.Width-widget.Gutter-1
			return draw.Spread(row.Left, row.Right.CutMiddle(width/3), width)
		})
	}}
}

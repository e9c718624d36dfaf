package expand

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

func (v *View) drawStepper(size draw.Size) draw.Block {
	stepper := v.current()
	lines := stepper.Place.End.Line - stepper.Place.Start.Line + 1
	if draw.IsWide(size) {
		left, inner := size.Width*54/100, size.Height-3
		top := max(min(max(lines+2, 7), inner/2), min(inner-stepper.Len-1, inner*3/5))
		right := draw.Size{Width: size.Width - left, Height: size.Height}
		detail := v.detailPane(right.Width-4, true)
		panes := []draw.Pane{detail}
		if v.hasLinks() {
			panes = []draw.Pane{sized(detail, max(top, inner/2)), sized(v.links.pane(), inner-max(top, inner/2))}
		}
		return draw.Beside(
			draw.Stack(draw.Size{Width: left, Height: size.Height}, sized(v.sourcePane(left), top), sized(v.stepsPane(), inner-top)),
			draw.Stack(right, panes...))
	}
	// The heights depend only on the loop, so that the panes hold still while it is stepped.
	room, linkRows := size.Height-4, 0
	if v.hasLinks() && (room >= 15 || v.links.focused) {
		linkRows = max(room/5, 2)
		room -= linkRows + 1
	}
	steps := min(max(stepper.Len, 1), max(room/3, 1))
	source := min(lines+2, max((room-steps)*5/9, 1))
	panes := []draw.Pane{sized(v.sourcePane(size.Width), source), sized(v.stepsPane(), steps), sized(v.detailPane(size.Width-4, false), room-source-steps)}
	if linkRows > 0 {
		panes = append(panes, sized(v.links.pane(), linkRows))
	}
	return draw.Stack(size, panes...)
}

// hasLinks keeps the pane in its place while the links of a new loop are traced.
func (v *View) hasLinks() bool { return len(v.links.rows) > 0 || v.links.of != v.current().Place }

func sized(pane draw.Pane, rows int) draw.Pane {
	pane.Rows = rows
	return pane
}

// crumbs gives the way to the loop on screen.
func (v *View) crumbs() draw.Line {
	line := draw.Text(draw.Plain, v.way[0].Address)
	for n, p := range v.way {
		name := p.Name
		switch {
		case n > 0:
			name = stageName(p, v.way[n-1])
		case p.Kind == model.ExpandOnce || p.Kind == model.ExpandLiteral:
			continue
		case p.Kind == model.ExpandBlock && len(v.way) > 1 && strings.HasPrefix(v.way[1].Address, p.Address+"["):
			key, _, _ := strings.Cut(v.way[1].Address[len(p.Address):], "].")
			line = line.Add(draw.Plain, key+"]")
			continue
		}
		line = line.Add(draw.Dim, " › ").Add(draw.Accent, name)
	}
	return line
}

// titleMargin is the width that a border keeps around a title and a note.
const titleMargin = 10

func (v *View) sourcePane(width int) draw.Pane {
	whole := v.current().Place
	lit := whole
	if step, ok := v.shown(); ok && step.Place.File == whole.File {
		lit = step.Place
	}
	title, note := v.crumbs(), draw.Place(whole, model.NoLayer)
	if title.Width()+note.Width()+titleMargin > width {
		note = draw.Text(draw.Dim, path.Base(whole.File))
	}
	if title.Width()+titleMargin > width && len(v.way) > 1 {
		// The end of the way says the most.
		title = draw.Text(draw.Dim, "…").Join(title.Slice(title.Width()-(width-note.Width()-titleMargin-1), title.Width()))
	}
	return draw.Pane{Title: title, Note: note, Body: func(size draw.Size) draw.Block {
		if whole.IsZero() {
			return widget.Empty(v.current().Text, size)
		}
		code, err := v.source.Code(v.shell, v.scene.Snapshot, whole.File)
		switch {
		case err != nil:
			return widget.Empty(err.Error(), size)
		case code == nil:
			return nil
		}
		return excerpt(code, whole, lit, size)
	}}
}

// excerpt shows a loop from its header, if the lit part begins near enough to it.
func excerpt(code *widget.Code, whole, lit model.Place, size draw.Size) draw.Block {
	spare := max(size.Height-(whole.End.Line-whole.Start.Line+1), 0)
	top := whole.Start.Line - 1 - min(spare/2, 2)
	if lit.Start.Line > top+size.Height || lit.Start.Line <= top {
		return code.Around(lit, size)
	}
	top = max(min(top, len(code.Lines)-size.Height), 0)
	digits := len(strconv.Itoa(len(code.Lines)))
	if lit.Start.Column > size.Width-digits-12 {
		return code.Around(lit, size)
	}
	var block draw.Block
	for n := top; n < min(top+size.Height, len(code.Lines)); n++ {
		gutter := draw.Text(draw.Border, fmt.Sprintf(" %*d │ ", digits, n+1))
		if n+1 >= lit.Start.Line && n+1 <= lit.End.Line {
			gutter = draw.Text(draw.Accent, fmt.Sprintf(" %*d ┃ ", digits, n+1))
		}
		block = append(block, gutter.Join(code.Line(n, widget.Spotlight(lit))))
	}
	return block
}

// pageRows is how many steps are evaluated together.
const pageRows = 32

type pageKey struct {
	expansion *model.Expansion
	from, to  int
}

type page struct {
	place model.Place
	from  int
	steps []model.Iteration
}

func (v *View) stepsPane() draw.Pane {
	stepper := v.current()
	pane := draw.Pane{Title: draw.Text(draw.Plain, "No steps"), Focused: !v.links.focused, Body: func(size draw.Size) draw.Block { return v.drawSteps(stepper, size) }}
	if stepper.Len > 0 {
		pane.Title = draw.Text(draw.Plain, "Step "+number(stepper.Step+1)+" of "+number(stepper.Len))
	}
	if v.player.on {
		pane.Title = pane.Title.Add(draw.Good, " ▶")
	}
	if step, ok := v.shown(); ok && stepper.Len > 0 && stepper.Kind != model.ExpandOnce {
		noun := map[model.ExpansionKind]string{model.ExpandBlock: "instance", model.ExpandDynamic: "block"}[stepper.Kind]
		if noun == "" && len(step.Keys) > 0 {
			noun = "key"
		} else if noun == "" {
			noun = "item"
		}
		pane.Note = draw.Text(draw.Dim, strings.Replace(draw.Count(step.Total, noun), strconv.Itoa(step.Total), number(step.Total), 1)+" so far")
	}
	return pane
}

func (v *View) drawSteps(stepper engine.Stepper, size draw.Size) draw.Block {
	if stepper.Len == 0 {
		return widget.Empty("Nothing is made here at this layer.", size)
	}
	v.steps.Cursor = stepper.Step
	from, to := v.steps.Window(stepper.Len, size.Height)
	key := pageKey{stepper.Expansion, from / pageRows * pageRows, (to/pageRows + 1) * pageRows}
	if v.page.Get(v.shell, key, func(ctx context.Context) (page, error) {
		steps, err := stepper.Iterations(ctx, key.from, key.to)
		return page{stepper.Place, key.from, steps}, err
	}) && v.page.Err != nil {
		return widget.Empty(v.page.Err.Error(), size)
	}
	p := v.page.Value
	return v.steps.DrawTable(size, stepper.Len, !v.links.focused, func(n int) []draw.Line {
		if p.place != stepper.Place || n < p.from || n >= p.from+len(p.steps) {
			return nil
		}
		return stepCells(p.steps[n-p.from], stepper)
	}, draw.Figure, draw.Prose, draw.Prose, draw.Prose)
}

// stepCells leaves out the item of a step that is still to come, but not its trouble.
func stepCells(step model.Iteration, stepper engine.Stepper) []draw.Line {
	style, mark := sign(step.Outcome)
	bound, made := variables(brief(step, stepper)), item(step)
	if stepper.Kind == model.ExpandBlock {
		made = draw.Value(step.Value) // the variable is the key
	}
	switch {
	case step.Index > stepper.Step:
		bound, made = draw.Text(draw.Dim, bound.String()), draw.Text(draw.Border, "…")
		if len(step.Variables) == 0 || stepper.Kind == model.ExpandCall {
			made = draw.Text(draw.Dim, item(step).String())
		}
		if step.Outcome == model.ItemMade {
			mark = " "
		}
	case step.ReplacedBy > 0 && step.ReplacedBy <= stepper.Step:
		style, mark, made = draw.Bad, "✘", draw.Text(draw.Dim|draw.Strike, made.String()).Add(draw.Bad, " dropped")
	case step.Outcome == model.ItemFailed || step.Outcome == model.ItemFiltered || len(made) == 0:
		made = draw.Text(style, step.Note)
	}
	return []draw.Line{draw.Text(draw.Dim, number(step.Index+1)), draw.Text(style, mark), bound, made}
}

// brief picks the variables that tell one row from the next.
func brief(step model.Iteration, stepper engine.Stepper) []model.Variable {
	all := slices.Clone(step.Variables)
	if stepper.Kind == model.ExpandDynamic {
		all[0].Name, all[1].Name = "key", "value"
		if all[0].Value.Kind() == model.KindNumber || all[0].Value.Equal(all[1].Value) {
			return all[1:]
		}
	}
	if len(all) == 2 && (stepper.Kind == model.ExpandBlock || all[0].Value.Equal(all[1].Value) || all[1].Value.Len() > 0 && all[0].Value.Kind() == model.KindString) {
		return all[:1]
	}
	return all
}

func sign(outcome model.Outcome) (draw.Style, string) {
	switch outcome {
	case model.ItemFiltered, model.ItemDuplicate:
		return draw.Dim, "○"
	case model.ItemGrouped:
		return draw.Good, "+"
	case model.ItemReplaces:
		return draw.Warning, "▲"
	case model.ItemFailed:
		return draw.Bad, "✘"
	case model.ItemUnknown, model.ItemHidden:
		return draw.Unknown, "?"
	}
	return draw.Good, "✔"
}

func variables(all []model.Variable) (line draw.Line) {
	for n, variable := range all {
		if n > 0 {
			line = line.Join(draw.Space(2))
		}
		line = line.Add(draw.Plain, variable.Name).Add(draw.Dim, " = ").Join(draw.Value(variable.Value))
	}
	return line
}

// label gives a step's key or position, with the sign that leads to its item.
func label(step model.Iteration) draw.Line {
	switch kind := step.Key.Kind(); {
	case kind == model.KindAbsent || step.Key.Equal(step.Value):
		return nil
	case kind == model.KindNumber:
		return draw.Text(draw.Dim, "["+step.Key.String()+"] ")
	}
	return draw.Value(step.Key).With(draw.Bold).Add(draw.Dim, " = ")
}

func item(step model.Iteration) draw.Line {
	if step.Partial != "" {
		return label(step).Add(draw.Unknown, step.Partial)
	}
	return label(step).Join(draw.Value(step.Value))
}

// number groups the digits of a count.
func number(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0 && n >= 10_000; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

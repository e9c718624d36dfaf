package expand

import (
	"path"
	"strings"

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
	detail := sized(v.detailPane(size.Width-4, false), room-source-steps)
	panes := []draw.Pane{sized(v.sourcePane(size.Width), source), sized(v.stepsPane(), steps), detail}
	if linkRows > 0 {
		panes = append(panes, sized(v.links.pane(), linkRows))
	}
	return draw.Stack(size, panes...)
}

// hasLinks keeps the pane in its place while the links of a new loop are traced.
func (v *View) hasLinks() bool { return len(v.links.Rows) > 0 || v.links.of != v.current().Place }

func sized(pane draw.Pane, rows int) draw.Pane {
	pane.Rows = rows
	return pane
}

// loopNames names the open loops, the outermost first.
func (v *View) loopNames() draw.Line {
	line := draw.Text(draw.Plain, v.loops[0].Address)
	for n, p := range v.loops {
		name := p.Name
		switch {
		case n > 0:
			name = expansionName(p, v.loops[n-1])
		case p.Kind == model.ExpandOnce || p.Kind == model.ExpandLiteral:
			continue
		case p.Kind == model.ExpandBlock && len(v.loops) > 1 && strings.HasPrefix(v.loops[1].Address, p.Address+"["):
			key, _, _ := strings.Cut(v.loops[1].Address[len(p.Address):], "].")
			line = line.Add(draw.Plain, key+"]")
			continue
		}
		line = line.Add(draw.Dim, " "+draw.SignNext+" ").Add(draw.Accent, name)
	}
	return line
}

// titleMargin is the width that a border keeps around a title and a note.
const titleMargin = 10

func (v *View) sourcePane(width int) draw.Pane {
	whole := v.current().Place
	emphasised := whole
	if step, ok := v.shown(); ok && step.Place.File == whole.File {
		emphasised = step.Place
	}
	title, note := v.loopNames(), draw.Place(whole, model.NoLayer)
	if title.Width()+note.Width()+titleMargin > width {
		note = draw.Text(draw.Dim, path.Join(path.Base(path.Dir(whole.File)), path.Base(whole.File)))
	}
	if title.Width()+titleMargin > width && len(v.loops) > 1 {
		// The innermost loop says the most.
		title = draw.Text(draw.Dim, draw.SignCut).Join(title.Slice(title.Width()-(width-note.Width()-titleMargin-1), title.Width()))
	}
	if whole.IsZero() {
		return draw.Pane{Title: title, Note: note, Body: func(size draw.Size) draw.Block { return widget.Empty(v.current().Text, size) }}
	}
	// The loop is shown from its header, if the step's part begins near enough to that.
	excerpt := func(code *widget.Code, size draw.Size) draw.Block {
		spare := max(size.Height-(whole.End.Line-whole.Start.Line+1), 0)
		top := whole.Start.Line - 1 - min(spare/2, 2)
		if emphasised.Start.Line > top+size.Height || emphasised.Start.Line <= top {
			return code.Around(emphasised, size)
		}
		return code.From(top, emphasised, size)
	}
	return draw.Pane{Title: title, Note: note, Body: v.source.Body(v.Shell, v.Scene.Snapshot, whole.File, excerpt)}
}

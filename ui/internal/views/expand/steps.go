package expand

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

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
	pane := draw.Pane{Title: draw.Text(draw.Plain, "No steps"), Focused: !v.links.focused, Body: v.drawSteps}
	if stepper.Len > 0 {
		pane.Title = draw.Text(draw.Plain, "Step "+formatCount(stepper.Step+1)+" of "+formatCount(stepper.Len))
	}
	if v.player.on {
		pane.Title = pane.Title.Add(draw.Good, " "+draw.SignPlaying)
	}
	if step, ok := v.shown(); ok && stepper.Len > 0 && stepper.Kind != model.ExpandOnce {
		noun := map[model.ExpansionKind]string{model.ExpandBlock: "instance", model.ExpandDynamic: "block"}[stepper.Kind]
		if noun == "" && len(step.Keys) > 0 {
			noun = "key"
		}
		_, noun, _ = strings.Cut(draw.Count(step.Total, cmp.Or(noun, "item")), " ")
		pane.Note = draw.Text(draw.Dim, formatCount(step.Total)+" "+noun+" so far")
	}
	return pane
}

func (v *View) drawSteps(size draw.Size) draw.Block {
	stepper := v.current()
	if stepper.Len == 0 {
		return widget.Empty("Nothing is made here at this layer.", size)
	}
	v.steps.Cursor = stepper.Step
	from, to := v.steps.Window(stepper.Len, size.Height)
	key := pageKey{stepper.Expansion, from / pageRows * pageRows, (to/pageRows + 1) * pageRows}
	if v.page.Get(v.Shell, key, func(ctx context.Context) (page, error) {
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

// stepCells leaves out the item of a step that is still to come, but keeps its sign if it will not be plain success.
func stepCells(step model.Iteration, stepper engine.Stepper) []draw.Line {
	style, mark := present.OutcomeSign(step.Outcome)
	bound, made := present.Short.Variables(distinguishingVariables(step, stepper)), present.Short.Item(step)
	if stepper.Kind == model.ExpandBlock {
		made = draw.Value(step.Value) // the variable is the key
	}
	switch {
	case step.Index > stepper.Step:
		bound, made = draw.Text(draw.Dim, bound.String()), draw.Text(draw.Border, draw.SignCut)
		if len(step.Variables) == 0 || stepper.Kind == model.ExpandCall {
			made = draw.Text(draw.Dim, present.Short.Item(step).String())
		}
		if step.Outcome == model.ItemMade {
			mark = " "
		}
	case step.ReplacedBy > 0 && step.ReplacedBy <= stepper.Step:
		style, mark, made = draw.Bad, draw.SignError, draw.Text(draw.Dim|draw.Strike, made.String()).Add(draw.Bad, " dropped")
	case step.Outcome == model.ItemFailed || step.Outcome == model.ItemFiltered || len(made) == 0:
		made = draw.Text(style, step.Note)
	}
	return []draw.Line{draw.Text(draw.Dim, formatCount(step.Index+1)), draw.Text(style, mark), bound, made}
}

// distinguishingVariables picks the variables that tell one row from the next.
func distinguishingVariables(step model.Iteration, stepper engine.Stepper) []model.Variable {
	all := slices.Clone(step.Variables)
	if stepper.Kind == model.ExpandDynamic {
		all[0].Name, all[1].Name = "key", "value"
		if all[0].Value.Kind() == model.KindNumber || all[0].Value.Equal(all[1].Value) {
			return all[1:]
		}
	}
	if len(all) != 2 {
		return all
	}
	key, value := all[0].Value, all[1].Value
	namesCollection := key.Kind() == model.KindString && value.Len() > 0
	if stepper.Kind == model.ExpandBlock || key.Equal(value) || namesCollection {
		return all[:1]
	}
	return all
}

// formatCount groups the digits of a count.
func formatCount(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0 && n >= 10_000; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

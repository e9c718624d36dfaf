package console

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

const (
	longestHistory = 50
	// inputRows is the most lines of a pasted expression that are shown.
	inputRows = 8
)

// input is the console's prompt, with its history and its completions.
type input struct {
	widget.Field
	history []string
	// back counts the steps taken into the history, and draft is what was
	// being typed before the first.
	back  int
	draft string

	completions view.Answer[question, []string]
	// completing is set from a press of tab until the completions are at hand.
	completing bool
}

func (in *input) submit() string {
	text := strings.TrimSpace(in.Text())
	in.history = append(slices.DeleteFunc(in.history, func(old string) bool { return old == text }), text)
	in.history = in.history[max(len(in.history)-longestHistory, 0):]
	in.back, in.completing = 0, false
	in.Set("")
	return text
}

func (in *input) recall(direction int) {
	if in.back == 0 {
		in.draft = in.Text()
	}
	in.back = min(max(in.back-direction, 0), len(in.history))
	if in.back == 0 {
		in.Set(in.draft)
	} else {
		in.Set(in.history[len(in.history)-in.back])
	}
}

// draw gives the lines being typed, and under them what could come next.
func (in *input) draw(shell view.Shell, where question, width int, focused bool) draw.Block {
	offered := in.complete(shell, where)
	lines := strings.Split(in.Text(), "\n")
	caret, _ := in.Caret()
	var block draw.Block
	first := max(caret-inputRows+1, 0)
	for n := first; n < min(first+inputRows, len(lines)); n++ {
		prompt, line := "  ", draw.Text(draw.Plain, lines[n])
		if n == 0 {
			prompt = "> "
		}
		if n == caret && focused {
			line = in.Line(width - len(prompt))
		}
		block = append(block, draw.Text(draw.Accent|draw.Bold, prompt).Join(line))
	}
	if err := in.completions.Err; err != nil && in.Text() != "" {
		return append(block, draw.Text(draw.Bad, "  "+err.Error()))
	}
	return append(block, draw.Text(draw.Dim, "  "+strings.Join(offered[:min(len(offered), 40)], "  ")))
}

// complete gives the last word of each completion. After a tab it also types
// as much as they all share.
func (in *input) complete(shell view.Shell, asked question) []string {
	if asked.text = in.Text(); asked.text == "" {
		return nil
	}
	find := func(ctx context.Context) ([]string, error) {
		return asked.snapshot.Completions(ctx, asked.text, asked.scope)
	}
	if !in.completions.Get(shell, asked, find) {
		return nil
	}
	found := in.completions.Value
	wasCompleting := in.completing
	in.completing = false
	if wasCompleting && len(found) > 0 {
		if shared := strings.ToValidUTF8(present.SharedStart(found), ""); len(shared) > len(asked.text) {
			in.Set(shared)
			return in.complete(shell, asked)
		}
	}
	word := strings.LastIndexAny(asked.text, ".[( ,\n") + 1
	words := make([]string, len(found))
	for n, completion := range found {
		words[n] = strings.TrimPrefix(completion, asked.text[:word])
	}
	return words
}

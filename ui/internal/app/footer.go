package app

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// maxMessageRows is the most of a long message that is shown.
const maxMessageRows = 3

// footer is the foot of the screen: a question, a message, or else key hints.
type footer struct {
	message  *message
	question *view.Question
	field    widget.Field
	// replies, if set, take the next key, whatever it is.
	replies []view.Binding
}

type message struct {
	style draw.Style
	text  string
}

func (f *footer) Say(text string) { f.message = &message{draw.Accent, text} }
func (f *footer) Fail(err error)  { f.message = &message{draw.Bad, err.Error()} }

// confirm puts a warning that one key answers. Esc does nothing, under the hint escHint.
func (f *footer) confirm(text, escHint string, replies ...view.Binding) {
	replies = append(replies, view.Key("", func() {}, "esc").Hinted(escHint))
	f.message, f.replies = &message{draw.Warning, text}, replies
}

func (f *footer) Ask(question view.Question) {
	f.question = &question
	// The engine's suggestions leave a gap to fill in, and the caret goes there.
	before, after, gap := strings.Cut(question.Text, `"…"`)
	if !gap {
		f.field.Set(question.Text)
		return
	}
	f.field.Set(before + `""` + after)
	f.field.MoveTo(0, utf8.RuneCountInString(before)+1)
}

func (f *footer) answer(key tea.KeyMsg) {
	question := f.question
	switch key.Type {
	case tea.KeyEnter:
		f.question = nil
		if question.Done != nil {
			question.Done(f.field.Text())
		}
		return
	case tea.KeyEsc:
		f.question = nil
		f.field.Set("")
	default:
		f.field.Type(key)
	}
	if question.Changed != nil {
		question.Changed(f.field.Text())
	}
}

// drawFooter gives the message and the question. It is empty if there is neither.
func (f *footer) drawFooter(width int) draw.Block {
	var block draw.Block
	if f.message != nil {
		block = draw.Indent(draw.Wrap(f.message.style, f.message.text, width-2))
		block = block[:min(len(block), maxMessageRows)]
	}
	for _, reply := range f.replies {
		if reply.Enabled() {
			block[len(block)-1] = block[len(block)-1].Join(draw.Space(1), hint(reply.Keys()[0], reply.Hint))
		}
	}
	if f.question == nil {
		return block
	}
	label := draw.Text(draw.Accent|draw.Bold, " "+f.question.Label+" "+draw.SignNext+" ")
	line := label.Join(f.field.Line(width - label.Width()))
	if keys := hint("enter", "done").Join(hint("esc", "cancel")); line.Width()+keys.Width() < width {
		line = draw.Spread(line, keys, width)
	}
	return append(block, line)
}

func hint(keys, text string) draw.Line {
	return draw.Text(draw.Accent, " "+keys).Add(draw.Dim, " "+text+" ")
}

// drawHints gives each hint that still fits, and always those for help and quit.
// bubbles/help does not serve here: it can only cut the end off.
func drawHints(bindings []view.Binding, typing bool, width int) draw.Line {
	end := hint("?", "help").Join(hint("q", "quit"))
	if typing {
		end = hint("ctrl+c", "quit")
	}
	var line draw.Line
	for _, binding := range hinted(bindings) {
		next := hint(cmp.Or(binding.HintKeys, binding.Keys()[0]), binding.Hint)
		// On a narrow screen enter and esc stand for tab, which leaves room for a key that nothing else points to.
		if line.Width()+next.Width()+end.Width() <= width && (binding.Keys()[0] != "tab" || typing || draw.IsWide(draw.Size{Width: width})) {
			line = line.Join(next)
		}
	}
	return line.Fit(width - end.Width()).Join(end)
}

// hinted picks the bindings that have a hint, and that their key would reach.
func hinted(bindings []view.Binding) (found []view.Binding) {
	var taken []string
	for _, binding := range bindings {
		if !binding.Enabled() {
			continue
		}
		if binding.Hint != "" && !slices.Contains(taken, binding.Keys()[0]) {
			found = append(found, binding)
		}
		taken = append(taken, binding.Keys()...)
	}
	return found
}

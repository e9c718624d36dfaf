package widget

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/runeutil"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// LongestField bounds what a guest can make the server hold, in characters.
const LongestField = 64 << 10

// Field is editable text with a caret. The text may have several lines, and a
// text input edits the one that the caret is on.
//
// The input's own View is never called: it styles for the server's terminal,
// and cannot show syntax colours. The text area of Bubbles cannot either.
type Field struct {
	above, below []string
	input        textinput.Model
}

func newInput(line string, column int) textinput.Model {
	input := textinput.Model{KeyMap: textinput.DefaultKeyMap}
	// Paste would read the clipboard of the machine that the program runs on.
	input.KeyMap.Paste.Unbind()
	// This one panics on a line's last character in Bubbles 1.0.0.
	input.KeyMap.DeleteWordForward.Unbind()
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	input.SetValue(line)
	input.SetCursor(column)
	return input
}

// Text gives what the field holds.
func (f *Field) Text() string { return strings.Join(f.lines(), "\n") }

func (f *Field) lines() []string { return slices.Concat(f.above, []string{f.input.Value()}, f.below) }

// Set replaces the text and puts the caret at its end.
func (f *Field) Set(text string) { f.joinAtCaret(clean(text), "") }

// Insert types text at the caret, unless that would overfill the field.
func (f *Field) Insert(text string) {
	before, after := f.splitAtCaret()
	before += clean(text)
	if utf8.RuneCountInString(before)+utf8.RuneCountInString(after) <= LongestField {
		f.joinAtCaret(before, after)
	}
}

// clean leaves only what an input would keep, so that visiting a line does not change it.
func clean(text string) string {
	runes := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	return string(runeutil.NewSanitizer(runeutil.ReplaceTabs("  ")).Sanitize(runes))
}

// splitAtCaret gives the text before the caret and the text after it.
func (f *Field) splitAtCaret() (before, after string) {
	left, right := f.splitLineAtCaret()
	return strings.Join(append(slices.Clip(f.above), left), "\n"), strings.Join(append([]string{right}, f.below...), "\n")
}

func (f *Field) splitLineAtCaret() (left, right string) {
	line := []rune(f.input.Value())
	return string(line[:f.input.Position()]), string(line[f.input.Position():])
}

// joinAtCaret is the inverse of splitAtCaret.
func (f *Field) joinAtCaret(before, after string) {
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	f.edit(strings.Split(before+after, "\n"), strings.Count(before, "\n"), column)
}

func (f *Field) edit(lines []string, line, column int) {
	line = min(max(line, 0), len(lines)-1)
	f.above, f.input, f.below = lines[:line], newInput(lines[line], column), lines[line+1:]
}

// Caret gives the caret's line and its offset in characters, both from 0.
func (f *Field) Caret() (line, column int) { return len(f.above), f.input.Position() }

// MoveTo puts the caret as near as it can to a line and an offset in it.
func (f *Field) MoveTo(line, column int) { f.edit(f.lines(), line, column) }

// Type applies a key: a character, a paste, or one of the usual editing keys.
func (f *Field) Type(msg tea.KeyMsg) {
	switch {
	case msg.Type == tea.KeySpace:
		f.Insert(" ")
	case msg.Type == tea.KeyRunes && !msg.Alt:
		// The input would flatten a paste, and take a quickly typed "end" for that key.
		f.Insert(string(msg.Runes))
	case msg.Type == tea.KeyRunes && !key.Matches(msg, f.input.KeyMap.WordBackward, f.input.KeyMap.WordForward):
		// The input would type the letter of an unbound alt key.
	case !f.crossLines(msg):
		f.input, _ = f.input.Update(msg) // With no paste and no blink, there is no command.
	}
}

// crossLines takes the keys that act on a line break beside the caret.
func (f *Field) crossLines(msg tea.KeyMsg) bool {
	keys := f.input.KeyMap
	before, after := f.splitAtCaret()
	earlier, atStart := strings.CutSuffix(before, "\n")
	later, atEnd := strings.CutPrefix(after, "\n")
	switch {
	case atStart && key.Matches(msg, keys.CharacterBackward, keys.WordBackward):
		f.joinAtCaret(earlier, "\n"+after)
	case atStart && key.Matches(msg, keys.DeleteCharacterBackward, keys.DeleteWordBackward):
		f.joinAtCaret(earlier, after)
	case atEnd && key.Matches(msg, keys.CharacterForward, keys.WordForward):
		f.joinAtCaret(before+"\n", later)
	case atEnd && key.Matches(msg, keys.DeleteCharacterForward, keys.DeleteAfterCursor):
		f.joinAtCaret(before, later)
	default:
		return false
	}
	return true
}

// Line draws the caret's line, scrolled so that the caret shows.
func (f *Field) Line(width int) draw.Line {
	return f.WithCaret(draw.Text(draw.Plain, f.input.Value()), width)
}

// WithCaret is Line for a caller that has coloured the caret's line itself.
func (f *Field) WithCaret(line draw.Line, width int) draw.Line {
	left, right := f.splitLineAtCaret()
	_, size := utf8.DecodeRuneInString(right)
	at := draw.Text(draw.Plain, left).Width()
	end := at + max(draw.Text(draw.Plain, right[:size]).Width(), 1)
	shift := max(end+1-width, 0)
	line = line.Join(draw.Space(1))
	return line.Slice(shift, at).Join(line.Slice(at, end).With(draw.Caret), line.Slice(end, shift+width))
}

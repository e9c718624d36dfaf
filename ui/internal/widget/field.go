package widget

import (
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/draw"
)

// LongestField bounds what a guest can make the server hold, in characters.
const LongestField = 64 << 10

// Field is editable text with a caret. The text may have several lines.
//
// It stands in for the text inputs of Bubbles, whose paste key reads the
// clipboard of the machine that the program runs on.
type Field struct {
	text  []rune
	caret int
}

// Text gives what the field holds.
func (f *Field) Text() string { return string(f.text) }

// Set replaces the text and puts the caret at its end.
func (f *Field) Set(text string) {
	f.text = []rune(text)
	f.caret = len(f.text)
}

// Insert types text at the caret, unless that would overfill the field.
func (f *Field) Insert(text string) {
	runes := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if len(f.text)+len(runes) <= LongestField {
		f.text = slices.Insert(f.text, f.caret, runes...)
		f.caret += len(runes)
	}
}

// Caret gives the caret's line and its offset in characters, both from 0.
func (f *Field) Caret() (line, column int) {
	for _, r := range f.text[:f.caret] {
		if column++; r == '\n' {
			line, column = line+1, 0
		}
	}
	return line, column
}

// MoveTo puts the caret as near as it can to a line and an offset in it.
func (f *Field) MoveTo(line, column int) {
	for f.caret = 0; line > 0 && f.lineEnd() < len(f.text); line-- {
		f.caret = f.lineEnd() + 1
	}
	f.caret = min(f.caret+column, f.lineEnd())
}

// Type applies a key: a character, a paste, or one of the usual editing keys.
func (f *Field) Type(key tea.KeyMsg) {
	if key.Type == tea.KeyRunes && !key.Alt {
		f.Insert(string(key.Runes))
		return
	}
	switch key.String() {
	case " ":
		f.Insert(" ")
	case "left", "ctrl+b":
		f.caret = max(f.caret-1, 0)
	case "right", "ctrl+f":
		f.caret = min(f.caret+1, len(f.text))
	case "ctrl+left", "alt+left", "alt+b":
		f.caret = f.wordStart()
	case "ctrl+right", "alt+right", "alt+f":
		f.caret = f.wordEnd()
	case "home", "ctrl+a":
		f.caret = f.lineStart()
	case "end", "ctrl+e":
		f.caret = f.lineEnd()
	case "backspace", "ctrl+h":
		f.erase(max(f.caret-1, 0), f.caret)
	case "delete", "ctrl+d":
		f.erase(f.caret, min(f.caret+1, len(f.text)))
	case "ctrl+w", "alt+backspace":
		f.erase(f.wordStart(), f.caret)
	case "ctrl+u":
		f.erase(f.lineStart(), f.caret)
	case "ctrl+k":
		f.erase(f.caret, min(max(f.lineEnd(), f.caret+1), len(f.text)))
	}
}

func (f *Field) erase(from, to int) { f.text, f.caret = slices.Delete(f.text, from, to), from }

func (f *Field) lineStart() int {
	at := f.caret
	for at > 0 && f.text[at-1] != '\n' {
		at--
	}
	return at
}

func (f *Field) lineEnd() int {
	if n := slices.Index(f.text[f.caret:], '\n'); n >= 0 {
		return f.caret + n
	}
	return len(f.text)
}

func (f *Field) wordStart() int {
	at := f.caret
	for at > 0 && !inWord(f.text[at-1]) {
		at--
	}
	for at > 0 && inWord(f.text[at-1]) {
		at--
	}
	return at
}

func (f *Field) wordEnd() int {
	at := f.caret
	for at < len(f.text) && !inWord(f.text[at]) {
		at++
	}
	for at < len(f.text) && inWord(f.text[at]) {
		at++
	}
	return at
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Line draws the caret's line, scrolled so that the caret shows.
func (f *Field) Line(width int) draw.Line {
	return f.WithCaret(draw.Text(draw.Plain, string(f.text[f.lineStart():f.lineEnd()])), width)
}

// WithCaret is Line for a caller that has coloured the caret's line itself.
func (f *Field) WithCaret(line draw.Line, width int) draw.Line {
	at := draw.Text(draw.Plain, string(f.text[f.lineStart():f.caret])).Width()
	end := at + max(draw.Text(draw.Plain, string(f.text[f.caret:min(f.caret+1, f.lineEnd())])).Width(), 1)
	shift := max(end+1-width, 0)
	line = line.Join(draw.Space(1))
	return line.Slice(shift, at).Join(line.Slice(at, end).With(draw.Caret), line.Slice(end, shift+width))
}

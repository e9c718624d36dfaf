// Package report prints the commands' answers, as text or as JSON. Each answer
// has a file that holds both of its forms.
//
// All text goes out as spans, which is where control characters are spelt out.
package report

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfpeel/tfpeel/model"
)

// Options say how to print.
type Options struct {
	JSON, Colour bool
	// Width is the terminal's, or 0 if there is none. Prose wraps to it.
	Width int
}

// A Printer buffers one answer. It remembers a failed write until Flush.
type Printer struct {
	Options
	w *bufio.Writer
	// started is set once a line has been printed.
	started bool
}

// New returns a printer that writes to w.
func New(w io.Writer, options Options) *Printer {
	return &Printer{Options: options, w: bufio.NewWriterSize(w, 64<<10)}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.w.Flush() }

// err lets a long answer stop once nobody reads it.
func (p *Printer) err() error {
	_, err := p.w.Write(nil)
	return err
}

// A style is the parameter of an SGR sequence. Only the terminal's own palette
// is used, so that light and dark backgrounds both work without asking which.
type style string

const (
	plain   style = ""
	strong  style = "1"
	faint   style = "2"
	bad     style = "31"
	good    style = "32"
	caution style = "33"
	masked  style = "35"
	link    style = "36"
)

// A span is text in one style.
type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

func (s span) width() int {
	for i := range len(s.text) {
		if s.text[i] < ' ' || s.text[i] > '~' {
			return ansi.StringWidth(model.Printable(s.text))
		}
	}
	return len(s.text)
}

func (p *Printer) line(spans ...span) {
	for _, s := range spans {
		if text := model.Printable(s.text); p.Colour && s.style != plain && text != "" {
			p.write("\x1b[" + string(s.style) + "m" + text + "\x1b[0m")
		} else {
			p.write(text)
		}
	}
	p.write("\n")
	p.started = true
}

func (p *Printer) write(text string) {
	_, _ = p.w.WriteString(text) // Flush reports a failure.
}

// gap separates two parts of an answer.
func (p *Printer) gap() {
	if p.started {
		p.line()
	}
}

// prose wraps text after a label, and keeps the text's own line breaks.
func (p *Printer) prose(label span, text string) {
	width := 100
	if p.Width > 0 {
		width = min(width, p.Width)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		for line := range strings.SplitSeq(wrap(model.Printable(paragraph), width-label.width()), "\n") {
			if line == "" {
				p.line()
				continue
			}
			p.line(label, plain.of(line))
			label = spaces(label.width())
		}
	}
}

// wrap breaks at spaces only, so that a name with a hyphen stays whole.
func wrap(text string, width int) string {
	var b strings.Builder
	used := 0
	for i, word := range strings.Split(text, " ") {
		size := plain.of(word).width()
		switch {
		case i == 0:
		case used+1+size > width:
			b.WriteByte('\n')
			used = 0
		default:
			b.WriteByte(' ')
			used++
		}
		b.WriteString(word)
		used += size
	}
	return b.String()
}

func spaces(n int) span { return plain.of(strings.Repeat(" ", max(n, 0))) }

// Count gives a number with its noun, as in "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// valueLimit is about the most bytes of a value that a row shows.
const valueLimit = 120

func valueSpan(v model.Value) span { return valueStyle(v).of(v.Brief(valueLimit)) }

func valueStyle(v model.Value) style {
	switch v.Kind() {
	case model.KindUnknown:
		return caution
	case model.KindMasked:
		return masked
	case model.KindNull:
		return faint
	default:
		return good
	}
}

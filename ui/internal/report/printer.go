// Package report prints the commands' answers, as text or as JSON. Each answer
// has a file that holds both of its forms.
//
// All text goes out as a [draw.Line], which spells out control characters.
package report

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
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
	w     *bufio.Writer
	theme draw.Theme
	// started is set once a line has been printed.
	started bool
	// bug is the first internal error of the engine that was met while printing.
	bug error
}

// New returns a printer that writes to w.
func New(w io.Writer, options Options) *Printer {
	return &Printer{Options: options, w: bufio.NewWriterSize(w, 64<<10), theme: draw.BasicTheme(options.Colour)}
}

// Flush writes what is buffered. It returns an internal error of the engine if
// one was met, and otherwise the first error of any write.
func (p *Printer) Flush() error { return cmp.Or(p.bug, p.w.Flush()) }

// succeeded checks a query that the answer can do without. Only an internal error is kept, for Flush.
func (p *Printer) succeeded(err error) bool {
	if _, internal := errors.AsType[*engine.InternalError](err); internal {
		p.bug = cmp.Or(p.bug, err)
	}
	return err == nil
}

// err lets a long answer stop once nobody reads it.
func (p *Printer) err() error {
	_, err := p.w.Write(nil)
	return err
}

func plain(text string) draw.Line  { return draw.Text(draw.Plain, text) }
func bold(text string) draw.Line   { return draw.Text(draw.Bold, text) }
func dim(text string) draw.Line    { return draw.Text(draw.Dim, text) }
func accent(text string) draw.Line { return draw.Text(draw.Accent, text) }

// line prints its parts as one line.
func (p *Printer) line(parts ...draw.Line) {
	p.write(p.theme.Render(draw.Block{draw.Line(nil).Join(parts...)}))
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
func (p *Printer) prose(label draw.Line, text string) {
	width := 100
	if p.Width > 0 {
		width = min(width, p.Width)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		for line := range strings.SplitSeq(wrap(model.Printable(paragraph), width-label.Width()), "\n") {
			if line == "" {
				p.line()
				continue
			}
			p.line(label, plain(line))
			label = draw.Space(label.Width())
		}
	}
}

// wrap breaks at spaces only, so that a name with a hyphen stays whole.
func wrap(text string, width int) string {
	var b strings.Builder
	used := 0
	for i, word := range strings.Split(text, " ") {
		size := plain(word).Width()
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

// valueLimit is about the most bytes of a value that a row shows.
const valueLimit = 120

func briefValue(v model.Value) draw.Line { return draw.Text(draw.ValueStyle(v), v.Brief(valueLimit)) }

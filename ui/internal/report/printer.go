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
	"github.com/tfpeel/tfpeel/ui/internal/present"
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

// section prints the first line of a part of the answer, after a blank line unless it is the first part.
func (p *Printer) section(parts ...draw.Line) {
	if p.started {
		p.line()
	}
	p.line(parts...)
}

// prose wraps text after a label, and keeps the text's own line breaks.
func (p *Printer) prose(label draw.Line, text string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		p.wrapped(label, plain(paragraph))
		label = draw.Space(label.Width())
	}
}

// widestProse is the width of prose in a pipe, and in a wider terminal.
const widestProse = 100

func (p *Printer) wrapped(label, text draw.Line) {
	if len(text) == 0 {
		label = nil // A blank line is not indented.
	}
	width := min(cmp.Or(p.Width, widestProse), widestProse)
	for _, line := range text.WrapAtSpaces(width - label.Width()).Labelled(label) {
		p.line(line)
	}
}

func briefValue(v model.Value) draw.Line {
	return draw.Text(draw.ValueStyle(v), v.Brief(present.ValueLimit))
}

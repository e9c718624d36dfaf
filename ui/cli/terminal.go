package cli

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// terminal gives the terminal that a writer is, or nil.
func terminal(w io.Writer) *os.File {
	if file, ok := w.(*os.File); ok && term.IsTerminal(file.Fd()) {
		return file
	}
	return nil
}

func (c *call) printOptions() report.Options {
	options := report.Options{JSON: c.json}
	if screen := terminal(c.stdout); screen != nil {
		options.Colour = termenv.NewOutput(screen).EnvColorProfile() != termenv.Ascii
		if width, _, err := term.GetSize(screen.Fd()); err == nil {
			options.Width = width
		}
	}
	return options
}

// readerLeft reports whether a write failed because nobody reads any more, as
// after "| head".
func readerLeft(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe)
}

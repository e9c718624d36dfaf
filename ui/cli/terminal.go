package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host/noprobe"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func init() { noprobe.Restore() }

// interactive reports whether there is a terminal for the explorer.
func (c *call) interactive() bool {
	return !c.json && terminal(c.stdout) != nil && terminal(os.Stdin) != nil && os.Getenv("TERM") != "dumb"
}

// runExplorer takes over the terminal until the user quits or ctx ends. It then gives the first bug
// that the explorer met, whose stack could not be printed while it had the screen.
func (c *call) runExplorer(ctx context.Context, config app.Config) error {
	config.Renderer, config.Clipboard = lipgloss.NewRenderer(c.stdout), c.stdout
	// Suspending a presenter would stop the server too.
	config.Base, config.Suspend = c.revision, config.Room == nil
	config.Ahead = true
	// Bubble Tea restores the terminal for SIGINT and SIGTERM, and when ctx ends.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	var bug error
	config.OnBug = func(met *engine.InternalError) { bug = cmp.Or[error](bug, met) }
	explorer := app.New(ctx, config)
	defer explorer.Close()
	_, err := tea.NewProgram(explorer, tea.WithAltScreen(), tea.WithContext(ctx), tea.WithOutput(c.stdout)).Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return bug
	}
	return cmp.Or(bug, err)
}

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

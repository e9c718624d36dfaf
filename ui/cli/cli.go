// Package cli is tfpeel's command line. The commands are described in
// docs/commands.md.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// The exit statuses.
const (
	statusOK        = 0
	statusFaulty    = 1
	statusWrongCall = 2
)

// errFaulty ends a command whose output is complete, and already says what is
// wrong with the configuration.
var errFaulty = errors.New("the configuration has errors")

// Run carries out a command line, given without the program's name, and returns
// the exit status. It uses the process's working folder and environment, and
// its standard input if stdout is a terminal.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &call{stdout: stdout, stderr: stderr}
	return c.run(ctx, c.hostRoot(), args)
}

// A call is one command line being carried out.
type call struct {
	flags
	stdout, stderr io.Writer
	// served is the module that an SSH guest asks about, and nil for the host.
	served *engine.Project
	// serving keeps the host's environment out of the modules that are loaded.
	serving bool
}

func (c *call) run(ctx context.Context, root *urfave.Command, args []string) int {
	root.Writer, root.ErrWriter = c.stdout, c.stderr
	root.OnUsageError = explainUsage
	// Left to itself, the library would exit the process.
	root.ExitErrHandler = func(context.Context, *urfave.Command, error) {}
	switch err := root.Run(ctx, append([]string{root.Name}, args...)); {
	case err == nil, readerLeft(err):
		return statusOK
	case errors.Is(err, errFaulty):
		return statusFaulty
	default:
		c.complain(err)
		return statusWrongCall
	}
}

func (c *call) complain(err error) {
	text := err.Error()
	if wrong, ok := errors.AsType[*engine.AddressError](err); ok && len(wrong.Nearest) > 0 {
		text = "nothing is at " + wrong.Address + "\nThe nearest addresses are:\n  " + strings.Join(wrong.Nearest, "\n  ")
	}
	for line := range strings.SplitSeq("tfpeel: "+text, "\n") {
		fmt.Fprintln(c.stderr, model.Printable(line))
	}
}

func explainUsage(_ context.Context, cmd *urfave.Command, err error, _ bool) error {
	return fmt.Errorf("%w\nSee '%s --help'", err, cmd.FullName())
}

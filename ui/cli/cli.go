// Package cli is tfpeel's command line. The commands are described in docs/commands.md.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// The exit statuses.
const (
	statusOK     = 0
	statusFailed = 1
	statusUsage  = 2
	statusBug    = 3
	// statusCannotTell is for a gate that found nothing wrong, but could not look at everything.
	statusCannotTell = 4
)

// errReported gives statusFailed with no message, since the command's output already says what is wrong.
var errReported = errors.New("the configuration has errors")

// errCannotTell gives statusCannotTell with no message, since the command's output says what was not looked at.
var errCannotTell = errors.New("not everything could be looked at")

// Run carries out a command line, given without the program's name, and returns
// the exit status. It uses the process's working folder and environment, and
// its standard input if stdout is a terminal.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &call{stdout: stdout, stderr: stderr}
	return c.exitStatus(c.run(ctx, c.hostRoot(), args))
}

// A call is one command line being carried out, for the host (the local user) or for an SSH guest.
type call struct {
	flags
	stdout, stderr io.Writer
	// guestProject is the module that an SSH guest asks about, and nil for the host.
	guestProject *engine.Project
	// repository is shared by all that a command loads, since a pipe can be read only once.
	repository repository
	// base is the explorer's --base, and revision what it names.
	base     string
	revision *host.Revision
	// serverLog takes the details of a bug that a guest meets.
	serverLog *log.Logger
	// withoutEnvironment keeps TF_* variables and the home folder out of modules that guests will see.
	withoutEnvironment bool
	// leavesMachine is set if the output is for guests, or in a format that is posted or uploaded.
	leavesMachine bool
}

func (c *call) isGuest() bool { return c.guestProject != nil }

// exitStatus prints the error that a command ended with, if it needs a message.
func (c *call) exitStatus(err error) int {
	bug, isBug := errors.AsType[*engine.InternalError](err)
	switch {
	case isBug && c.isGuest():
		c.serverLog.Printf("%v\n%s", bug, bug.Stack())
		fmt.Fprintln(c.stderr, "tfpeel: something went wrong in the server")
		return statusBug
	case isBug:
		fmt.Fprintf(c.stderr, "tfpeel: %v\nPlease report this bug, with the stack below.\n\n%s", bug, bug.Stack())
		return statusBug
	case err == nil, isClosedPipe(err):
		return statusOK
	case errors.Is(err, errReported):
		return statusFailed
	case errors.Is(err, errCannotTell):
		return statusCannotTell
	}
	text := err.Error()
	if wrong, ok := errors.AsType[*engine.AddressError](err); ok && len(wrong.Nearest) > 0 {
		text = "nothing is at " + wrong.Address + "\nThe nearest addresses are:\n  " + strings.Join(wrong.Nearest, "\n  ")
	}
	for line := range strings.SplitSeq("tfpeel: "+text, "\n") {
		fmt.Fprintln(c.stderr, model.Printable(line))
	}
	if _, isRefusal := errors.AsType[*engine.Refusal](err); isRefusal {
		return statusFailed
	}
	return statusUsage
}

// isClosedPipe reports whether a write failed because nobody reads any more, as after "| head".
func isClosedPipe(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe)
}

// version is stamped by .ci/release.
var version string

func programVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, build.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"github.com/charmbracelet/ssh"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// The exit statuses that the server itself gives.
const (
	statusOK     = 0
	statusFailed = 1
	statusUsage  = 2
)

// errInternal is all that a guest is told of a bug, whose text could quote a secret or a path.
var errInternal = errors.New("something went wrong in the server")

// handle runs one guest's program, and keeps a panic in it from the other guests.
// It logs joins and leaves, but not commands, which may hold values.
func (s *Server) handle(session ssh.Session) {
	p := programOf(session)
	defer p.running.Done()
	who := fmt.Sprintf("%.32q from %s", session.User(), session.RemoteAddr())
	if s.auth.role(session) == room.Presenter {
		who += ", presenting,"
	}
	joined, status := time.Now(), statusOK
	s.config.Log.Printf("%s joined", who)
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Log.Printf("panic: %s\n%s", model.Printable(fmt.Sprint(cause)), debug.Stack())
			status = sayGoodbye(stderrOf(session), errInternal)
		}
		defer p.conn.closeIfStalled().Stop()
		_ = session.Exit(status) // It fails only if the guest has gone.
		s.config.Log.Printf("%s left after %s", who, time.Since(joined).Round(time.Second))
	}()
	status = s.route(session)
}

// route gives a guest with a terminal the explorer, unless they typed a command. It returns the exit status.
func (s *Server) route(session ssh.Session) int {
	words, err := splitWords(session.RawCommand())
	if err != nil {
		fmt.Fprintf(stderrOf(session), "tfpeel: %s\n", err)
		return statusUsage
	}
	light := slices.Contains(words, "--light")
	entry, args := s.pickModule(slices.DeleteFunc(words, func(word string) bool { return word == "--light" }))
	_, _, hasTerminal := session.Pty()
	switch {
	case hasTerminal && len(args) == 0:
		return s.explore(session, entry, light)
	case entry != nil:
		return s.answer(session, entry, args)
	case len(args) == 0 || slices.Contains([]string{"help", "--help", "-h"}, args[0]):
		s.usage(stdoutOf(session))
		return statusOK
	}
	fmt.Fprintf(stderrOf(session), "tfpeel: there is no module %.80q here\n\n", args[0])
	s.usage(stderrOf(session))
	return statusUsage
}

func (s *Server) usage(w io.Writer) {
	fmt.Fprintf(w, `Modules: %s

  ssh -t HOST [MODULE] [--light]   the explorer
  ssh HOST MODULE COMMAND          an answer as text, such as show or why ADDRESS
  ssh HOST MODULE --help           the commands
`, s.moduleList())
}

func (s *Server) answer(session ssh.Session, entry *host.Entry, args []string) int {
	project, err := entry.Open()
	if err != nil {
		s.config.Log.Print(err)
		return sayGoodbye(stderrOf(session), errInternal)
	}
	p := programOf(session)
	ctx, cancel := context.WithTimeout(p.ctx, s.config.Limits.Work)
	defer cancel()
	status := s.config.Answer(ctx, project, args, stdoutOf(session), stderrOf(session))
	if p.ctx.Err() != nil && status != statusOK {
		sayGoodbye(stderrOf(session), context.Cause(p.ctx))
	}
	return status
}

// sayGoodbye tells a guest why the server ended their program, if it did, and
// gives the exit status.
func sayGoodbye(w io.Writer, cause error) int {
	if cause == nil || errors.Is(cause, context.Canceled) {
		return statusOK
	}
	fmt.Fprintf(w, "tfpeel: %s. Goodbye.\n", cause)
	if errors.Is(cause, errClosing) {
		return statusOK
	}
	return statusFailed
}

func stdoutOf(session ssh.Session) io.Writer {
	return &timeoutWriter{to: session, conn: programOf(session).conn}
}

func stderrOf(session ssh.Session) io.Writer {
	return &timeoutWriter{to: session.Stderr(), conn: programOf(session).conn}
}

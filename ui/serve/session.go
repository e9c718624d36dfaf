package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/ssh"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// The exit statuses that the server itself gives.
const (
	statusOK        = 0
	statusFailed    = 1
	statusWrongCall = 2
)

// record logs joins and leaves. It leaves out commands, which may hold values.
func (s *Server) record(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		defer visitOf(session).running.Done()
		who := fmt.Sprintf("%.32q from %s", session.User(), session.RemoteAddr())
		if s.door.role(session) == room.Presenter {
			who += ", presenting,"
		}
		joined := time.Now()
		s.config.Log.Printf("%s joined", who)
		next(session)
		s.config.Log.Printf("%s left after %s", who, time.Since(joined).Round(time.Second))
	}
}

// contain keeps one guest's panic from the others, and its text from the guest.
func (s *Server) contain(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		defer func() {
			if cause := recover(); cause != nil {
				s.config.Log.Printf("panic: %s\n%s", model.Printable(fmt.Sprint(cause)), debug.Stack())
				exit(session, farewell(stderrOf(session), errInternal))
			}
		}()
		next(session)
	}
}

var errInternal = errors.New("something went wrong in the server")

// route gives a guest with a terminal the explorer, unless they typed a command.
func (s *Server) route(ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		words, err := splitWords(session.RawCommand())
		if err != nil {
			fmt.Fprintf(stderrOf(session), "tfpeel: %s\n", err)
			exit(session, statusWrongCall)
			return
		}
		light := slices.Contains(words, "--light")
		entry, args := s.pickModule(slices.DeleteFunc(words, func(word string) bool { return word == "--light" }))
		_, _, hasTerminal := session.Pty()
		switch {
		case hasTerminal && len(args) == 0:
			exit(session, s.explore(session, entry, light))
		case entry != nil:
			exit(session, s.answer(session, entry, args))
		case len(args) == 0 || slices.Contains([]string{"help", "--help", "-h"}, args[0]):
			s.usage(stdoutOf(session))
			exit(session, statusOK)
		default:
			fmt.Fprintf(stderrOf(session), "tfpeel: there is no module %.80q here\n\n", args[0])
			s.usage(stderrOf(session))
			exit(session, statusWrongCall)
		}
	}
}

func (s *Server) usage(w io.Writer) {
	fmt.Fprintf(w, `Modules: %s

  ssh -t HOST [MODULE] [--light]   the explorer
  ssh HOST MODULE COMMAND          an answer as text, such as show or why ADDRESS
  ssh HOST MODULE --help           the commands
`, model.Printable(strings.Join(s.moduleNames(), ", ")))
}

func (s *Server) answer(session ssh.Session, entry *app.Entry, args []string) int {
	project, err := entry.Open()
	if err != nil {
		return farewell(stderrOf(session), errInternal)
	}
	v := visitOf(session)
	ctx, cancel := context.WithTimeout(v.ctx, s.config.Limits.Work)
	defer cancel()
	status := s.config.Answer(ctx, project, args, stdoutOf(session), stderrOf(session))
	if v.ctx.Err() != nil && status != statusOK {
		farewell(stderrOf(session), context.Cause(v.ctx))
	}
	return status
}

// farewell tells a guest why the server ended their program, if it did, and
// gives the exit status.
func farewell(w io.Writer, cause error) int {
	if cause == nil || errors.Is(cause, context.Canceled) {
		return statusOK
	}
	fmt.Fprintf(w, "tfpeel: %s. Goodbye.\n", cause)
	if errors.Is(cause, errClosing) {
		return statusOK
	}
	return statusFailed
}

func exit(session ssh.Session, status int) {
	link := visitOf(session).link
	defer time.AfterFunc(link.stall, link.drop).Stop()
	_ = session.Exit(status) // It fails only if the guest has gone.
}

func stdoutOf(session ssh.Session) io.Writer {
	return &watchedWriter{to: session, link: visitOf(session).link}
}

func stderrOf(session ssh.Session) io.Writer {
	return &watchedWriter{to: session.Stderr(), link: visitOf(session).link}
}

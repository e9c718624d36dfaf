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
	if key := provenKey(p); key != nil {
		who += " with the key " + model.Printable(s.auth.nameOf(p.User(), key, keyCheckTime))
		go s.auth.endIfRemoved(p)
	}
	if p.role == room.Presenter {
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
	background := ""
	if at := slices.IndexFunc(words, func(word string) bool { return word == "--light" || word == "--dark" }); at >= 0 {
		background = words[at]
		words = slices.Delete(words, at, at+1)
	}
	offer := s.modules.newest.Load()
	entry, args := offer.pick(words)
	_, _, hasTerminal := session.Pty()
	environment, wantsExplorer := onlyEnvironment(args)
	switch {
	case hasTerminal && wantsExplorer:
		config := s.explorerConfig(offer)
		if config.Environment = environment; entry != nil {
			config.Start = entry.Name
		}
		return s.explore(session, config, background)
	case entry != nil && wantsExplorer:
		status := s.answer(session, entry, args)
		fmt.Fprintf(stderrOf(session), "\nFor the explorer, add -t: ssh -t HOST %s\nFor the commands: ssh HOST %s --help\n",
			model.Printable(strings.Join(slices.Concat([]string{entry.Name}, args), " ")), model.Printable(entry.Name))
		return status
	case entry != nil:
		return s.answer(session, entry, args)
	case len(args) == 0 || slices.Contains([]string{"help", "--help", "-h"}, args[0]):
		offer.usage(stdoutOf(session))
		return statusOK
	}
	fmt.Fprintf(stderrOf(session), "tfpeel: there is no module %.80q here\n\n", args[0])
	offer.usage(stderrOf(session))
	return statusUsage
}

// onlyEnvironment reports whether a guest typed no command, and nothing else but perhaps --env.
func onlyEnvironment(args []string) (name string, only bool) {
	switch len(args) {
	case 1:
		return strings.CutPrefix(args[0], "--env=")
	case 2:
		return args[1], args[0] == "--env"
	}
	return "", len(args) == 0
}

func (o *offer) usage(w io.Writer) {
	fmt.Fprintf(w, `Modules: %s
Files: %s

  ssh -t HOST [MODULE] [--env NAME]   the explorer
  ssh HOST MODULE COMMAND             an answer as text, such as show or why ADDRESS
  ssh HOST MODULE --help              the commands
`, strings.Join(o.names(), ", "), o.loaded)
}

func (s *Server) answer(session ssh.Session, entry *host.Entry, args []string) (status int) {
	p := programOf(session)
	ctx, cancel := context.WithTimeout(p.ctx, s.config.Limits.Work)
	defer cancel()
	status = s.config.Answer(ctx, *entry, args, stdoutOf(session), stderrOf(session))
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

package serve

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/ssh"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// explore runs a guest's own explorer, on the picker if entry is nil. It does
// not use wish's Bubble Tea middleware, which asks the client for its colours
// and spins when a channel closes before its connection.
func (s *Server) explore(session ssh.Session, entry *host.Entry, light bool) int {
	p, screen := programOf(session), stdoutOf(session)
	config := app.Config{
		Renderer: newRenderer(session.Environ(), light), Clipboard: screen,
		Entries: s.entries, Layer: s.config.Layer, TimeLimit: s.config.Limits.Work,
		Room: s.room, Role: s.auth.role(session),
		OnBug: func(bug *engine.InternalError) { s.config.Log.Printf("%v\n%s", bug, bug.Stack()) },
	}
	if entry != nil {
		config.Start = entry.Name
	}
	explorer := app.New(p.ctx, config)
	defer explorer.Close()
	keys := &guestInput{from: session, program: p, bytesLeft: s.config.Limits.InputBytes, pressed: make(chan struct{}, 1)}
	ui := tea.NewProgram(explorer,
		tea.WithContext(p.ctx), tea.WithInput(keys), tea.WithOutput(screen), tea.WithEnvironment(session.Environ()),
		tea.WithAltScreen(), tea.WithoutSignalHandler(), tea.WithFilter(withoutSuspend),
	)
	terminal, _, _ := session.Pty()
	go s.watchIdle(p, ui, windowSize(terminal.Window.Width, terminal.Window.Height), keys.pressed)
	_, err := ui.Run()
	if errors.Is(err, tea.ErrProgramPanic) {
		s.config.Log.Print("an explorer panicked; its stack is on standard output")
		return sayGoodbye(screen, errInternal)
	}
	return sayGoodbye(screen, context.Cause(p.ctx))
}

// withoutSuspend keeps a guest from stopping the server's process.
func withoutSuspend(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, suspends := msg.(tea.SuspendMsg); suspends {
		return nil
	}
	return msg
}

// watchIdle passes on window sizes, and ends the program when no key has been pressed for Limits.Idle.
// An idle limit on the socket would not do, since frames and keepalives are traffic too.
func (s *Server) watchIdle(p *program, ui *tea.Program, size tea.WindowSizeMsg, pressed <-chan struct{}) {
	ui.Send(size)
	idle := time.NewTimer(s.config.Limits.Idle)
	defer idle.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case size := <-p.sizes:
			ui.Send(size)
		case <-pressed:
		case <-idle.C:
			// Watching a presenter takes no keys.
			if !s.room.State().Presenting {
				p.end(errIdle)
			}
		}
		idle.Reset(s.config.Limits.Idle)
	}
}

// A guestInput reads a guest's keys. It ends the program at the end of the input, which Bubble Tea ignores,
// and past Limits.InputBytes, since a paste that is never closed would grow for ever.
type guestInput struct {
	from      io.Reader
	program   *program
	bytesLeft int
	pressed   chan struct{}
}

func (in *guestInput) Read(buffer []byte) (int, error) {
	n, err := in.from.Read(buffer)
	if in.bytesLeft -= n; in.bytesLeft < 0 {
		in.program.end(errInputLimit)
		return 0, io.EOF
	}
	if err != nil {
		in.program.end(nil)
		return 0, io.EOF
	}
	select {
	case in.pressed <- struct{}{}:
	default:
	}
	return n, nil
}

// newRenderer takes a guest's colours from their environment. Asking the
// terminal would stall on a silent client and swallow early keys.
func newRenderer(environment []string, light bool) *lipgloss.Renderer {
	variables := map[string]string{}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	profile := termenv.ANSI256
	switch term := variables["TERM"]; {
	case variables["NO_COLOR"] != "" || term == "" || term == "dumb" || strings.HasPrefix(term, "vt"):
		profile = termenv.Ascii
	case variables["COLORTERM"] == "" && slices.Contains([]string{"ansi", "linux", "screen", "xterm-color", "xterm-16color"}, term):
		profile = termenv.ANSI
	}
	background := variables["COLORFGBG"]
	light = light || strings.HasSuffix(background, ";7") || strings.HasSuffix(background, ";15")
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(!light)
	return renderer
}

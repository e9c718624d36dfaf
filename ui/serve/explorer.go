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

	"github.com/tfpeel/tfpeel/ui/internal/app"
)

// explore runs a guest's own explorer, on the picker if entry is nil. It does
// not use wish's Bubble Tea middleware, which asks the client for its colours
// and spins when a channel closes before its connection.
func (s *Server) explore(session ssh.Session, entry *app.Entry, light bool) int {
	v, screen := visitOf(session), stdoutOf(session)
	config := app.Config{
		Renderer: newRenderer(session.Environ(), light), Clipboard: screen,
		Entries: s.config.Entries, Layer: s.config.Layer, TimeLimit: s.config.Limits.Work,
		Room: s.room, Role: s.door.role(session),
	}
	if entry != nil {
		config.Start = entry.Name
	}
	explorer := app.New(v.ctx, config)
	defer explorer.Close()
	keys := &keyboard{from: session, visit: v, left: s.config.Limits.InputBytes, pressed: make(chan struct{}, 1)}
	program := tea.NewProgram(explorer,
		tea.WithContext(v.ctx), tea.WithInput(keys), tea.WithOutput(screen), tea.WithEnvironment(session.Environ()),
		tea.WithAltScreen(), tea.WithoutSignalHandler(), tea.WithFilter(withoutSuspend),
	)
	terminal, _, _ := session.Pty()
	go s.attend(v, program, windowSize(terminal.Window.Width, terminal.Window.Height), keys.pressed)
	_, err := program.Run()
	if errors.Is(err, tea.ErrProgramPanic) {
		return farewell(screen, errInternal)
	}
	return farewell(screen, context.Cause(v.ctx))
}

// withoutSuspend keeps a guest from stopping the server's process.
func withoutSuspend(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, suspends := msg.(tea.SuspendMsg); suspends {
		return nil
	}
	return msg
}

// attend passes on window sizes, and ends an idle visit. Idleness is about keys,
// since frames and keepalives are traffic too.
func (s *Server) attend(v *visit, program *tea.Program, size tea.WindowSizeMsg, pressed <-chan struct{}) {
	program.Send(size)
	idle := time.NewTimer(s.config.Limits.Idle)
	defer idle.Stop()
	for {
		select {
		case <-v.ctx.Done():
			return
		case size := <-v.sizes:
			program.Send(size)
		case <-pressed:
		case <-idle.C:
			// Watching a presenter takes no keys.
			if !s.room.State().Presenting {
				v.end(errIdle)
			}
		}
		idle.Reset(s.config.Limits.Idle)
	}
}

// A keyboard is a guest's input. It ends the visit when the input ends, which
// Bubble Tea ignores, or passes its limit: a paste that is never closed would
// grow for ever.
type keyboard struct {
	from    io.Reader
	visit   *visit
	left    int
	pressed chan struct{}
}

func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.from.Read(p)
	if k.left -= n; k.left < 0 {
		k.visit.end(errFlood)
		return 0, io.EOF
	}
	if err != nil {
		k.visit.end(nil)
		return 0, io.EOF
	}
	select {
	case k.pressed <- struct{}{}:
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

package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// explore runs a guest's own explorer. It does not use wish's Bubble Tea middleware, which
// stalls on a client that does not give its colours, and spins when a channel closes before its connection.
func (s *Server) explore(session ssh.Session, config app.Config, background string) int {
	p, terminal := programOf(session), stdoutOf(session)
	input := &guestInput{program: p, bytesLeft: s.config.Limits.InputBytes, pressed: make(chan struct{}, 1), answers: make(chan string, 1)}
	if p.role == room.Presenter {
		input.bytesLeft = math.MaxInt
	}
	keys, typed := io.Pipe()
	defer func() { _ = keys.Close() }() // Closing a pipe never fails.
	go input.copy(typed, session)
	config.Renderer = newRenderer(session.Environ(), background, terminal, input.answers)
	config.Clipboard, config.TimeLimit, config.Role = terminal, s.config.Limits.Work, p.role
	config.Visitor = visitorOf(p)
	config.OnBug = func(bug *engine.InternalError) { s.config.Log.Printf("%v\n%s", bug, bug.Stack()) }
	explorer := app.New(p.ctx, config)
	defer explorer.Close()
	screen := openScreen(explorer, terminal)
	ui := tea.NewProgram(screen,
		tea.WithContext(p.ctx), tea.WithInput(keys), tea.WithOutput(terminal), tea.WithEnvironment(session.Environ()),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithFilter(withoutSuspend),
	)
	pty, _, _ := session.Pty()
	go s.watchIdle(p, ui, windowSize(pty.Window.Width, pty.Window.Height), input.pressed)
	_, err := ui.Run()
	if screen.close(); errors.Is(err, tea.ErrProgramPanic) {
		s.config.Log.Print("an explorer panicked; its stack is on standard output")
		return sayGoodbye(terminal, errInternal)
	}
	return sayGoodbye(terminal, context.Cause(p.ctx))
}

// visitorOf knows a guest again by their name and key, or with no key by their name and address.
func visitorOf(p *program) room.Visitor {
	proof := p.conn.address.String()
	if key := provenKey(p); key != nil {
		proof = gossh.FingerprintSHA256(key)
	}
	return room.Visitor{Name: fmt.Sprintf("%.32s", p.User()), ID: fmt.Sprintf("%s %.64s", proof, p.User())}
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
			if p.role != room.Presenter && !s.room.State().Presenting {
				p.end(errIdle)
			}
		}
		idle.Reset(s.config.Limits.Idle)
	}
}

// A guestInput reads a guest's keys. It ends the program at the end of the input, which Bubble Tea ignores,
// and past Limits.InputBytes, since a paste that is never closed would grow for ever.
type guestInput struct {
	program   *program
	bytesLeft int
	pressed   chan struct{}
	// answers gets the terminal's background, which is taken out of the keys however late it comes.
	answers chan string
}

func (in *guestInput) copy(keys *io.PipeWriter, from io.Reader) {
	defer func() { _ = keys.Close() }()
	buffer, held := make([]byte, 4096), 0
	for {
		n, err := from.Read(buffer[held:])
		if in.bytesLeft -= n; in.bytesLeft < 0 {
			in.program.end(errInputLimit)
			return
		}
		if err != nil {
			in.program.end(nil)
			return
		}
		typed, unfinished := in.withoutAnswer(buffer[:held+n])
		if len(typed) > 0 {
			offerTo(in.pressed, struct{}{})
			if _, err := keys.Write(typed); err != nil {
				return
			}
		}
		held = copy(buffer, unfinished)
	}
}

func (in *guestInput) withoutAnswer(text []byte) (typed, unfinished []byte) {
	switch at := backgroundAnswer.FindSubmatchIndex(text); {
	case at == nil:
		return text, nil
	case at[4] < 0:
		return text[:at[0]], text[at[0]:]
	default:
		offerTo(in.answers, string(text[at[2]:at[3]]))
		return append(text[:at[0]], text[at[1]:]...), nil
	}
}

// offerTo sends a value unless the channel is full.
func offerTo[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}

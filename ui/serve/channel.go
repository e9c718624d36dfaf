package serve

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A visit is one program on a link. It stands in for the connection's context,
// which is how the library hands it on to the session.
type visit struct {
	ssh.Context
	link *link
	// ctx ends with the channel, whereas the library's ends with the connection.
	ctx context.Context
	end context.CancelCauseFunc
	// sizes holds the latest window size that has not been taken yet.
	sizes chan tea.WindowSizeMsg
	// started is set, and running counted, once the client asks for a program.
	started bool
	running sync.WaitGroup
}

func visitOf(session ssh.Session) *visit { return session.Context().(*visit) }

// openChannel runs a session within the limits on programs.
func (s *Server) openChannel(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	// A refusal that cannot be sent has nobody to go to.
	link := linkOf(ctx)
	if !link.startProgram() {
		_ = channel.Reject(gossh.ResourceShortage, "too many programs on one connection")
		return
	}
	defer link.endProgram()
	if !s.programs.take() {
		_ = channel.Reject(gossh.ResourceShortage, "the room is full")
		return
	}
	defer s.programs.free()
	v := &visit{Context: ctx, link: link, sizes: make(chan tea.WindowSizeMsg, 1)}
	v.ctx, v.end = context.WithCancelCause(link.ctx)
	ssh.DefaultSessionHandler(server, conn, screenedChannel{channel, v}, v)
	v.end(nil)
	// The seat stays taken until the program has really stopped.
	v.running.Wait()
}

// A screenedChannel shows the library only the requests that a guest may make.
type screenedChannel struct {
	gossh.NewChannel
	visit *visit
}

func (c screenedChannel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := c.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	allowed := make(chan *gossh.Request)
	go c.visit.screen(requests, allowed)
	return channel, allowed, nil
}

// terminalVariables are the only ones that a client may set.
var terminalVariables = []string{"NO_COLOR", "COLORTERM", "COLORFGBG"}

func (v *visit) screen(requests <-chan *gossh.Request, allowed chan<- *gossh.Request) {
	defer close(allowed)
	unused := time.AfterFunc(v.link.stall, v.link.drop)
	defer unused.Stop()
	unset := slices.Clone(terminalVariables)
	for request := range requests {
		pass, accept := false, false
		switch kind := request.Type; {
		case len(request.Payload) > requestBytes:
		case kind == "window-change":
			// The library would block on these until somebody took them.
			accept = v.resize(request.Payload)
		case v.started:
		case kind == "pty-req":
			pass = true
		case kind == "env":
			var variable struct{ Name, Value string }
			if gossh.Unmarshal(request.Payload, &variable) == nil && slices.Contains(unset, variable.Name) {
				unset = slices.DeleteFunc(unset, func(name string) bool { return name == variable.Name })
				pass = true
			}
		case kind == "shell" || kind == "exec":
			unused.Stop()
			v.started, pass = true, true
			v.running.Add(1)
		}
		if pass {
			allowed <- request
		} else {
			_ = request.Reply(accept, nil) // A failure ends the requests too.
		}
	}
}

func (v *visit) resize(payload []byte) bool {
	var window struct{ Columns, Rows, PixelsWide, PixelsHigh uint32 }
	if gossh.Unmarshal(payload, &window) != nil {
		return false
	}
	select {
	case <-v.sizes:
	default:
	}
	v.sizes <- windowSize(int(window.Columns), int(window.Rows))
	return true
}

// windowSize bounds the cost of a frame. A client that does not know its size
// sends zeros.
func windowSize(width, height int) tea.WindowSizeMsg {
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	return tea.WindowSizeMsg{Width: min(width, widestWindow), Height: min(height, tallestWindow)}
}

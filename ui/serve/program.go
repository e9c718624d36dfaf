package serve

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// A program is one explorer or command, on its own SSH channel. It is given to the SSH library
// in place of the connection's context, so that programOf can get it back from the session.
type program struct {
	ssh.Context
	conn *connection
	role room.Role
	// ctx ends with the channel, whereas the library's ends with the connection.
	ctx context.Context
	end context.CancelCauseFunc
	// sizes holds the latest window size that has not been taken yet.
	sizes chan tea.WindowSizeMsg
	// started is set, and running counted, once the client asks for a program.
	started bool
	running sync.WaitGroup
}

func programOf(session ssh.Session) *program { return session.Context().(*program) }

// openChannel runs a session within the limits on programs.
func (s *Server) openChannel(server *ssh.Server, sshConn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	// Reject fails only if the client has gone.
	conn := connectionOf(ctx)
	if !conn.startProgram() {
		_ = channel.Reject(gossh.ResourceShortage, "too many programs on one connection")
		return
	}
	defer conn.endProgram()
	p := &program{Context: ctx, conn: conn, role: s.auth.role(ctx), sizes: make(chan tea.WindowSizeMsg, 1)}
	if key := provenKey(ctx); key != nil && s.auth.nameOf(ctx.User(), key, 0) == "" {
		_ = channel.Reject(gossh.Prohibited, errKeyRemoved.Error())
		return
	}
	if p.role != room.Presenter {
		if !s.programs.TryAcquire(1) {
			_ = channel.Reject(gossh.ResourceShortage, errRoomFull.Error())
			return
		}
		defer s.programs.Release(1)
	}
	p.ctx, p.end = context.WithCancelCause(conn.ctx)
	ssh.DefaultSessionHandler(server, sshConn, filteredChannel{channel, p}, p)
	p.end(nil)
	// The program counts against the limit until it has really stopped.
	p.running.Wait()
}

// A filteredChannel shows the library only the requests that a guest may make.
type filteredChannel struct {
	gossh.NewChannel
	program *program
}

func (c filteredChannel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := c.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	allowed := make(chan *gossh.Request)
	go c.program.filterRequests(requests, allowed)
	return channel, allowed, nil
}

// filterRequests passes on a terminal, its variables and one shell or command. It handles resizes itself and refuses the rest.
func (p *program) filterRequests(requests <-chan *gossh.Request, allowed chan<- *gossh.Request) {
	defer close(allowed)
	unused := p.conn.closeIfStalled()
	defer unused.Stop()
	// These are the only variables that a client may set, once each.
	unset := map[string]bool{"NO_COLOR": true, "COLORTERM": true, "COLORFGBG": true}
	for request := range requests {
		pass, accept := false, false
		switch kind := request.Type; {
		case len(request.Payload) > requestBytes:
		case kind == "window-change":
			// The library would block on these until somebody took them.
			accept = p.resize(request.Payload)
		case p.started:
		case kind == "pty-req":
			pass = true
		case kind == "env":
			var variable struct{ Name, Value string }
			if gossh.Unmarshal(request.Payload, &variable) == nil {
				pass = unset[variable.Name]
				delete(unset, variable.Name)
			}
		case kind == "shell" || kind == "exec":
			unused.Stop()
			p.started, pass = true, true
			p.running.Add(1)
		}
		if pass {
			allowed <- request
		} else {
			_ = request.Reply(accept, nil) // A failure ends the requests too.
		}
	}
}

func (p *program) resize(payload []byte) bool {
	var window struct{ Columns, Rows, PixelsWide, PixelsHigh uint32 }
	if gossh.Unmarshal(payload, &window) != nil {
		return false
	}
	select {
	case <-p.sizes:
	default:
	}
	p.sizes <- windowSize(int(window.Columns), int(window.Rows))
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

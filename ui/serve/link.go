package serve

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
)

// The reasons for which the server ends a visit. The guest is told them.
var (
	errClosing  = errors.New("the server is shutting down")
	errOvertime = errors.New("the time for one visit is up")
	errIdle     = errors.New("no key was pressed for a long time")
	errFlood    = errors.New("too much input was sent")
)

// A link is one client's connection, which may carry several programs.
type link struct {
	conn  net.Conn
	stall time.Duration
	// ctx ends, with the reason, when the link's programs should.
	ctx context.Context
	// wrongPassphrases is used only during the login, by one goroutine.
	wrongPassphrases int

	mu       sync.Mutex
	programs int
	// vacancy drops the link, and runs while it has no program.
	vacancy *time.Timer
}

type linkKey struct{}

func linkOf(ctx ssh.Context) *link { return ctx.Value(linkKey{}).(*link) }

// admit counts a connection before its handshake, which is the costly part.
func (s *Server) admit(ctx ssh.Context, conn net.Conn) net.Conn {
	if !s.connections.take() {
		s.config.Log.Printf("turned away %s: the room is full", conn.RemoteAddr())
		return nil
	}
	l := &link{conn: conn, stall: s.config.Limits.Stall}
	l.vacancy = time.AfterFunc(l.stall, l.drop)
	var end context.CancelCauseFunc
	l.ctx, end = context.WithCancelCause(context.Background())
	ctx.SetValue(linkKey{}, l)
	go func() {
		defer s.connections.free()
		select {
		case <-ctx.Done():
			end(nil)
		case <-s.closing.Done():
			end(errClosing)
		case <-time.After(s.config.Limits.Visit):
			end(errOvertime)
		}
		// A client hangs up by itself once its last program has said goodbye.
		if l.busy() {
			select {
			case <-ctx.Done():
			case <-time.After(farewellTime):
			}
		}
		l.vacancy.Stop()
		l.drop()
	}()
	return conn
}

func (l *link) drop() {
	_ = l.conn.Close() // It fails only if it is closed already.
}

func (l *link) busy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.programs > 0
}

func (l *link) startProgram() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.programs == programsPerConnection {
		return false
	}
	l.programs++
	l.vacancy.Stop()
	return true
}

func (l *link) endProgram() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.programs--; l.programs > 0 {
		return
	}
	if l.ctx.Err() != nil {
		// Dropping at once would make OpenSSH report a broken connection.
		l.vacancy.Reset(hangUpTime)
	} else {
		l.vacancy.Reset(l.stall)
	}
}

// A watchedWriter drops the link if a write is left unread, which frees
// whatever was waiting on it. It also keeps writes from different goroutines
// apart.
type watchedWriter struct {
	mu   sync.Mutex
	to   io.Writer
	link *link
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer time.AfterFunc(w.link.stall, w.link.drop).Stop()
	return w.to.Write(p)
}

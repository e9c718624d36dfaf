package serve

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
)

// The reasons for which the server ends a program. The guest is told them.
var (
	errClosing    = errors.New("the server is shutting down")
	errVisitLimit = errors.New("the time for one visit is up")
	errIdle       = errors.New("no key was pressed for a long time")
	errInputLimit = errors.New("too much input was sent")
	errKeyRemoved = errors.New("your key is no longer authorized")
)

// The reasons for which a client gets no seat.
var (
	errRoomFull    = errors.New("the room is full")
	errAddressFull = errors.New("too many connections come from one address")
)

// A connection is one client's TCP connection, which may carry several programs.
type connection struct {
	socket  net.Conn
	address netip.Addr
	// unseated, if set, is why only a presenter may log in.
	unseated error
	stall    time.Duration
	// ctx ends, with the reason, when the connection's programs should.
	ctx context.Context
	// wrongPassphrases is used only during the login, by one goroutine.
	wrongPassphrases int

	mu       sync.Mutex
	programs int
	// idleTimer runs while there is no program, and closes the connection when it fires.
	idleTimer *time.Timer
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// acceptConnection counts a connection before its handshake, which is the costly part.
func (s *Server) acceptConnection(ctx ssh.Context, conn net.Conn) net.Conn {
	c := &connection{socket: conn, address: addressOf(conn.RemoteAddr()), stall: s.config.Limits.Stall}
	over, seats := s.auth.addresses.connect(c.address), s.connections
	switch {
	case over > 0 && s.auth.addresses.mostConnections(c.address) < s.config.Limits.Guests:
		c.unseated, seats = errAddressFull, s.spares
	case !seats.TryAcquire(1):
		c.unseated, seats = errRoomFull, s.spares
	}
	if c.unseated != nil && (over > spareSeats/2 || !seats.TryAcquire(1)) {
		s.auth.addresses.disconnect(c.address)
		s.config.Log.Printf("turned away %s: %s", conn.RemoteAddr(), c.unseated)
		return nil
	}
	c.idleTimer = c.closeIfStalled()
	if c.unseated != nil {
		c.idleTimer.Reset(min(c.stall, spareLoginTime))
	}
	var end context.CancelCauseFunc
	c.ctx, end = context.WithCancelCause(context.Background())
	ctx.SetValue(connectionKey{}, c)
	go func() {
		defer seats.Release(1)
		defer s.auth.addresses.disconnect(c.address)
		select {
		case <-ctx.Done():
			end(nil)
		case <-s.closing.Done():
			end(errClosing)
		case <-time.After(s.config.Limits.Visit):
			end(errVisitLimit)
		}
		// A client hangs up by itself once its last program has said goodbye.
		if c.busy() {
			select {
			case <-ctx.Done():
			case <-time.After(goodbyeTime):
			}
		}
		c.idleTimer.Stop()
		c.close()
	}()
	return conn
}

// close ignores the error, which only says that the socket is closed already.
func (c *connection) close() { _ = c.socket.Close() }

// closeIfStalled closes the connection after Limits.Stall, unless the timer is stopped first.
func (c *connection) closeIfStalled() *time.Timer { return time.AfterFunc(c.stall, c.close) }

func (c *connection) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.programs > 0
}

func (c *connection) startProgram() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.programs == programsPerConnection {
		return false
	}
	c.programs++
	c.idleTimer.Stop()
	return true
}

func (c *connection) endProgram() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.programs--; c.programs > 0 {
		return
	}
	if c.ctx.Err() != nil {
		// Closing at once would make OpenSSH report a broken connection.
		c.idleTimer.Reset(hangUpTime)
	} else {
		c.idleTimer.Reset(c.stall)
	}
}

// A timeoutWriter closes the connection if the client leaves a write unread, which unblocks the writer.
// It is safe for use by several goroutines.
type timeoutWriter struct {
	mu   sync.Mutex
	to   io.Writer
	conn *connection
}

func (w *timeoutWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.conn.closeIfStalled().Stop()
	return w.to.Write(p)
}

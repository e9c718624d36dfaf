package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

const defaultListen = "127.0.0.1:23234"

// A Server holds its port from Listen until Serve returns.
type Server struct {
	config   Config
	door     *door
	hostKey  gossh.Signer
	listener net.Listener
	room     *room.Room

	connections, programs seats
	// closing ends when the server starts to shut down.
	closing context.Context
}

// Listen loads the modules, reads the keys and takes the port, so that whatever
// is wrong shows before anyone is invited.
func Listen(ctx context.Context, config Config) (*Server, error) {
	if err := config.Limits.check(); err != nil {
		return nil, err
	}
	s := &Server{
		config: config, room: room.New(),
		connections: make(seats, config.Limits.Guests), programs: make(seats, config.Limits.Guests),
	}
	var err error
	if s.door, err = newDoor(config); err != nil {
		return nil, err
	}
	address, err := s.door.address(config)
	if err != nil {
		return nil, err
	}
	if s.config.Entries, err = share(ctx, config.Entries, config.Layer); err != nil {
		return nil, err
	}
	if s.hostKey, err = hostKey(config.HostKey); err != nil {
		return nil, fmt.Errorf("host key: %w", err)
	}
	if s.listener, err = net.ListenTCP("tcp", address); err != nil {
		return nil, err
	}
	return s, nil
}

// Invitation says how to connect, and how to know the server.
func (s *Server) Invitation() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Serving %s on %s, %s.\n\n", model.Printable(strings.Join(s.moduleNames(), ", ")), s.listener.Addr(), s.door.policy())
	fmt.Fprintf(&b, "  connect   %s\n", s.connectCommand(""))
	if len(s.door.presenters) > 0 {
		fmt.Fprintf(&b, "  present   %s\n", s.connectCommand(presenterUser+"@"))
	}
	fmt.Fprintf(&b, "  host key  %s\n\n", gossh.FingerprintSHA256(s.hostKey.PublicKey()))
	return b.String()
}

func (s *Server) connectCommand(user string) string {
	host, port, _ := net.SplitHostPort(s.listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return "ssh -p " + port + " " + user + host
}

// Presenter describes an explorer that leads the room from the server's own
// terminal, which is the caller's to fill in.
func (s *Server) Presenter() app.Config {
	return app.Config{
		Entries: s.config.Entries, Layer: s.config.Layer, Room: s.room, Role: room.Presenter,
		Title: "Guests join with: " + s.connectCommand(""),
	}
}

// Serve takes guests until ctx ends, and then says goodbye to them.
func (s *Server) Serve(ctx context.Context) error {
	var shutDown context.CancelFunc
	s.closing, shutDown = context.WithCancel(ctx)
	defer shutDown()
	server, err := wish.NewServer(
		// The last one listed runs first.
		wish.WithMiddleware(s.route, s.contain, s.record),
		wish.WithMaxTimeout(s.config.Limits.Visit+farewellTime),
		s.door.install,
		s.install,
	)
	if err != nil {
		return errors.Join(err, s.listener.Close())
	}
	// Closing fails only if the listener is closed already.
	context.AfterFunc(s.closing, func() { _ = s.listener.Close() })
	if err = server.Serve(s.listener); ctx.Err() != nil {
		err = nil
	}
	shutDown()
	s.config.Log.Print("shutting down")
	s.connections.drain(farewellTime + time.Second)
	return err
}

// install leaves sessions as the only thing that a client can ask for.
func (s *Server) install(server *ssh.Server) error {
	server.Version = "tfpeel"
	server.AddHostKey(s.hostKey)
	server.ConnCallback = s.admit
	server.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openChannel}
	server.RequestHandlers = map[string]ssh.RequestHandler{}
	server.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
	return nil
}

// seats is a counting semaphore that never waits.
type seats chan struct{}

func (s seats) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s seats) free() { <-s }

// drain takes every seat as it comes free, and gives up after a time.
func (s seats) drain(limit time.Duration) {
	timeout := time.After(limit)
	for range cap(s) {
		select {
		case s <- struct{}{}:
		case <-timeout:
			return
		}
	}
}

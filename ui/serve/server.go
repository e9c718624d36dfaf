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
	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

const defaultListen = "127.0.0.1:23234"

// A Server holds its port from Listen until Serve returns.
type Server struct {
	config   Config
	modules  *modules
	auth     *auth
	hostKey  gossh.Signer
	listener net.Listener
	room     *room.Room

	connections, spares, programs *semaphore.Weighted
	// closing ends when the server starts to shut down.
	closing context.Context
}

// Listen loads the modules, reads the keys and takes the port, so that whatever
// is wrong shows before anyone is invited.
func Listen(ctx context.Context, config Config) (*Server, error) {
	l := config.Limits
	if min(l.Guests, l.InputBytes) <= 0 || min(l.Idle, l.Visit, l.Work, l.Stall) <= 0 || min(l.PerAddress, l.MemoryMiB) < 0 {
		return nil, errors.New("every limit must be above zero")
	}
	budget := engine.NewBudget(int64(cmp.Or(l.MemoryMiB, DefaultLimits().MemoryMiB))<<20, l.Work)
	s := &Server{
		config: config, room: room.New(), modules: &modules{config: config, budget: budget}, spares: semaphore.NewWeighted(spareSeats),
		connections: semaphore.NewWeighted(int64(l.Guests)), programs: semaphore.NewWeighted(int64(l.Guests)),
	}
	var err error
	if s.auth, err = newAuth(config); err != nil {
		return nil, err
	}
	address, err := s.auth.address(config)
	if err != nil {
		return nil, err
	}
	if err := s.modules.load(ctx, config.Entries); err != nil {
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

// Invitation says how to connect, and gives the host key's fingerprint.
func (s *Server) Invitation() string {
	var b strings.Builder
	offer := s.modules.newest.Load()
	fmt.Fprintf(&b, "Serving %s on %s, %s.\n\n", model.Some(offer.names(), 12), s.listener.Addr(), s.auth.policy())
	fmt.Fprintf(&b, "  connect   %s\n", s.connectCommand(""))
	if s.auth.presenters != nil {
		fmt.Fprintf(&b, "  present   %s\n", s.connectCommand(presenterUser+"@"))
	}
	if len(s.config.Folders) > 0 {
		fmt.Fprintf(&b, "  files     %s\n", offer.loaded)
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
	config := s.explorerConfig(s.modules.newest.Load())
	config.Role, config.Title = room.Presenter, "Guests join with: "+s.connectCommand("")
	config.HostKey = gossh.FingerprintSHA256(s.hostKey.PublicKey())
	return config
}

// Serve takes guests until ctx ends, and then says goodbye to them.
func (s *Server) Serve(ctx context.Context) error {
	var shutDown context.CancelFunc
	s.closing, shutDown = context.WithCancel(ctx)
	defer shutDown()
	server, err := wish.NewServer(
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler { return s.handle }),
		wish.WithMaxTimeout(s.config.Limits.Visit+goodbyeTime),
		s.auth.install,
		s.install,
	)
	if err != nil {
		return errors.Join(err, s.listener.Close())
	}
	s.followDisk(s.closing)
	// Closing fails only if the listener is closed already.
	context.AfterFunc(s.closing, func() { _ = s.listener.Close() })
	if err = server.Serve(s.listener); ctx.Err() != nil {
		err = nil
	}
	shutDown()
	s.config.Log.Print("shutting down")
	grace, cancel := context.WithTimeout(context.Background(), goodbyeTime+time.Second)
	defer cancel()
	// Wait for every connection to close, but not for ever.
	_ = errors.Join(s.connections.Acquire(grace, int64(s.config.Limits.Guests)), s.spares.Acquire(grace, spareSeats))
	return err
}

// install leaves sessions as the only thing that a client can ask for.
func (s *Server) install(server *ssh.Server) error {
	server.Version = "tfpeel"
	server.AddHostKey(s.hostKey)
	server.ConnCallback = s.acceptConnection
	server.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openChannel}
	server.RequestHandlers = map[string]ssh.RequestHandler{}
	server.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
	return nil
}

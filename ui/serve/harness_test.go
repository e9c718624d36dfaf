package serve_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/cli"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/serve"
)

// patience only turns a hang into a failure.
const patience = time.Minute

// A transcript is all that was written to it, and can be waited on.
type transcript struct {
	mu      sync.Mutex
	text    bytes.Buffer
	written chan struct{}
}

func newTranscript() *transcript { return &transcript{written: make(chan struct{}, 1)} }

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	select {
	case tr.written <- struct{}{}:
	default:
	}
	return tr.text.Write(p)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.String()
}

func (tr *transcript) forget() {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.text = bytes.Buffer{}
}

// shows waits for any one of some texts after the first bytes, in any colours.
func (tr *transcript) shows(skip int, texts ...string) bool {
	timeout := time.After(patience)
	drawn := func(text string) bool { return strings.Contains(ansi.Strip(tr.String()[skip:]), text) }
	for !slices.ContainsFunc(texts, drawn) {
		select {
		case <-tr.written:
		case <-timeout:
			return false
		}
	}
	return true
}

func (tr *transcript) await(t testing.TB, skip int, texts ...string) {
	t.Helper()
	if !tr.shows(skip, texts...) {
		t.Fatalf("never saw %q in:\n%s", texts, ansi.Strip(tr.String()[skip:]))
	}
}

// A server is a real one on loopback.
type server struct {
	t                    testing.TB
	address, fingerprint string
	log                  *transcript
	// stop shuts it down and waits. It may be called twice.
	stop func()
}

func launch(t testing.TB, run func(ctx context.Context, output io.Writer) bool) *server {
	t.Helper()
	s := &server{t: t, log: newTranscript()}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan bool, 1)
	go func() { done <- run(ctx, s.log) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		if !<-done {
			t.Errorf("the server failed:\n%s", s.log)
		}
	})
	t.Cleanup(s.stop)
	s.log.await(t, 0, "host key")
	found := regexp.MustCompile(`(?s)ssh -p (\d+) 127\.0\.0\.1.*(SHA256:\S+)`).FindStringSubmatch(s.log.String())
	if found == nil {
		t.Fatalf("the invitation is:\n%s", s.log)
	}
	s.address, s.fingerprint = "127.0.0.1:"+found[1], found[2]
	return s
}

// start runs tfpeel serve.
func start(t testing.TB, args ...string) *server {
	t.Helper()
	args = append([]string{"serve", "--listen", "127.0.0.1:0", "--host-key", filepath.Join(t.TempDir(), "key")}, args...)
	return launch(t, func(ctx context.Context, output io.Writer) bool { return cli.Run(ctx, args, output, output) == 0 })
}

// startWith serves the samples, with what no flag can set.
func startWith(t testing.TB, adjust func(*serve.Config)) *server {
	t.Helper()
	samples, err := catalog.Samples(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	config := serve.Config{
		Listen: "127.0.0.1:0", HostKey: filepath.Join(t.TempDir(), "key"), Limits: serve.DefaultLimits(), Entries: samples,
	}
	adjust(&config)
	return launch(t, func(ctx context.Context, output io.Writer) bool {
		config.Log = log.New(output, "", 0)
		listening, err := serve.Listen(ctx, config)
		if err == nil {
			config.Log.Print(listening.Invitation())
			err = listening.Serve(ctx)
		}
		if err != nil {
			config.Log.Print(err)
		}
		return err == nil
	})
}

func (s *server) dial(user string, auth ...ssh.AuthMethod) (*ssh.Client, error) {
	client, err := ssh.Dial("tcp", s.address, &ssh.ClientConfig{User: user, Auth: auth, HostKeyCallback: s.checkHostKey})
	if err == nil {
		s.t.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func (s *server) checkHostKey(_ string, _ net.Addr, key ssh.PublicKey) error {
	if ssh.FingerprintSHA256(key) != s.fingerprint {
		return errors.New("the host key is not the one that was printed")
	}
	return nil
}

func (s *server) connect(user string, auth ...ssh.AuthMethod) *ssh.Client {
	s.t.Helper()
	client, err := s.dial(user, auth...)
	if err != nil {
		s.t.Fatal(err)
	}
	return client
}

// ask runs a command with no terminal, and gives both outputs and the status.
func (s *server) ask(command string) (string, int) {
	s.t.Helper()
	client := s.connect("guest")
	defer func() { _ = client.Close() }()
	output, err := newSession(s.t, client).CombinedOutput(command)
	return string(output), exitStatus(s.t, err)
}

func exitStatus(t testing.TB, err error) int {
	t.Helper()
	if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
		return exit.ExitStatus()
	}
	if err != nil {
		t.Fatal(err)
	}
	return 0
}

func newSession(t testing.TB, client *ssh.Client) *ssh.Session {
	t.Helper()
	session, err := client.NewSession()
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// A guest is at a terminal.
type guest struct {
	t       testing.TB
	client  *ssh.Client
	session *ssh.Session
	keys    io.WriteCloser
	screen  *transcript
	// seen is how much of the screen came before the last key.
	seen int
}

func (s *server) join(command string, environment ...string) *guest {
	s.t.Helper()
	return openTerminal(s.t, s.connect("guest"), command, environment...)
}

func openTerminal(t testing.TB, client *ssh.Client, command string, environment ...string) *guest {
	t.Helper()
	g := &guest{t: t, client: client, session: newSession(t, client), screen: newTranscript()}
	g.session.Stdout, g.session.Stderr = g.screen, g.screen
	if environment == nil {
		environment = []string{"COLORFGBG=15;0"} // Else the server would wait for this terminal to give its background.
	}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		must(t, g.session.Setenv(name, value))
	}
	var err error
	g.keys, err = g.session.StdinPipe()
	must(t, errors.Join(err, g.session.RequestPty("xterm-256color", 40, 140, nil), g.session.Start(command)))
	return g
}

func (g *guest) press(keys string) *guest {
	g.t.Helper()
	g.seen = len(g.screen.String())
	_, err := io.WriteString(g.keys, keys)
	must(g.t, err)
	return g
}

func (g *guest) paste(text string) *guest {
	g.t.Helper()
	return g.press("\x1b[200~" + text + "\x1b[201~")
}

// sees waits for texts to be drawn after the last key.
func (g *guest) sees(texts ...string) *guest {
	g.t.Helper()
	for _, text := range texts {
		g.screen.await(g.t, g.seen, text)
	}
	return g
}

// answers waits for any one of some texts to be drawn after the last key.
func (g *guest) answers(texts ...string) *guest {
	g.t.Helper()
	g.screen.await(g.t, g.seen, texts...)
	return g
}

func (g *guest) neverSaw(texts ...string) {
	g.t.Helper()
	all := g.screen.String()
	for _, text := range texts {
		if strings.Contains(all, text) || strings.Contains(ansi.Strip(all), text) {
			g.t.Errorf("the guest saw %q", text)
		}
	}
}

func (g *guest) exits(want int) {
	g.t.Helper()
	defer time.AfterFunc(patience, func() { _ = g.client.Close() }).Stop()
	if status := exitStatus(g.t, g.session.Wait()); status != want {
		g.t.Errorf("exit %d, want %d", status, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	file := filepath.Join(dir, filepath.FromSlash(name))
	must(t, errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o600)))
	return file
}

// newKey gives a key, and its line for a file of authorized keys.
func newKey(t testing.TB) (ssh.Signer, string) {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	must(t, err)
	return signer, string(ssh.MarshalAuthorizedKey(signer.PublicKey()))
}

// eventually polls for what happens a little after its cause.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

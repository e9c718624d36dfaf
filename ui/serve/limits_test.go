package serve_test

import (
	"context"
	"errors"
	"io"
	"net"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/serve"
)

// serverGoroutines counts those that work for guests.
func serverGoroutines() int {
	stacks := make([]byte, 16<<20)
	count := 0
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "bubbletea") || strings.Contains(stack, "HandleConn") || strings.Contains(stack, "tfpeel/ui/internal") ||
			strings.Contains(stack, "ui/serve.") && !strings.Contains(stack, "ui/serve.(*Server).Serve") {
			count++
		}
	}
	return count
}

func TestConnectionsAndProgramsAreCappedApart(t *testing.T) {
	s := start(t, "--max-guests", "5")
	first := s.connect("guest")
	for range 4 {
		newSession(t, first)
	}
	if _, err := first.NewSession(); err == nil || !strings.Contains(err.Error(), "one connection") {
		t.Errorf("a fifth program on one connection gave %v", err)
	}
	second := s.connect("guest")
	newSession(t, second)
	if _, err := second.NewSession(); err == nil || !strings.Contains(err.Error(), "the room is full") {
		t.Errorf("a sixth program gave %v", err)
	}
	for range 3 {
		s.connect("guest")
	}
	if _, err := s.dial("guest"); err == nil {
		t.Error("a sixth connection got in")
	}
	must(t, first.Close())
	eventually(t, "the seats came free", func() bool {
		client, err := s.dial("guest")
		if err != nil {
			return false
		}
		defer func() { _ = client.Close() }()
		_, err = client.NewSession()
		return err == nil
	})
}

func TestIdleGuestsLeaveDespiteKeepalives(t *testing.T) {
	g := start(t, "--idle-timeout", "200ms").join("")
	go func() {
		for err := error(nil); err == nil; time.Sleep(10 * time.Millisecond) {
			_, _, err = g.client.SendRequest("keepalive@openssh.com", true, nil)
		}
	}()
	g.sees("no key was pressed").exits(1)
}

func TestVisitsEnd(t *testing.T) {
	start(t, "--max-time", "3s").join("").sees("the time for one visit is up").exits(1)
}

func TestEndlessPasteEndsTheVisit(t *testing.T) {
	g := startWith(t, func(c *serve.Config) { c.Limits.InputBytes = 10_000 }).join("").sees("inventory")
	g.press("\x1b[200~" + strings.Repeat("x", 20_000)).sees("too much input").exits(1)
}

func TestLongCommandIsRefused(t *testing.T) {
	if err := newSession(t, start(t).connect("guest")).Start("disks eval " + strings.Repeat("1", 10_000)); err == nil {
		t.Error("a command of 10 kB was started")
	}
}

func TestConnectionsThatDoNothingAreDropped(t *testing.T) {
	s := startWith(t, func(c *serve.Config) { c.Limits.Stall = 2 * time.Second })
	silent, err := net.Dial("tcp", s.address)
	must(t, err)
	defer func() { _ = silent.Close() }()
	vacant, unstarted := s.connect("guest"), s.connect("guest")
	newSession(t, unstarted)
	must(t, silent.SetDeadline(time.Now().Add(patience)))
	if _, err := io.ReadAll(silent); err != nil {
		t.Errorf("the silent connection was not closed: %v", err)
	}
	for _, client := range []*ssh.Client{vacant, unstarted} {
		eventually(t, "the connection was closed", func() bool {
			_, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
			return err != nil
		})
	}
}

func TestStalledGuestHarmsNobody(t *testing.T) {
	stopped := make(chan struct{})
	s := startWith(t, func(c *serve.Config) {
		c.Limits.Stall = 2 * time.Second
		c.Answer = func(_ context.Context, _ host.Entry, _ []string, stdout, _ io.Writer) int {
			defer close(stopped)
			for chunk := make([]byte, 64<<10); ; {
				if _, err := stdout.Write(chunk); err != nil {
					return 1
				}
			}
		}
	})
	stalled := newSession(t, s.connect("guest"))
	_, err := stalled.StdoutPipe() // Nothing reads it.
	must(t, errors.Join(err, stalled.Start("disks show")))
	other := s.join("").sees("inventory")
	select {
	case <-stopped:
	case <-time.After(patience):
		t.Fatal("the stalled write was never given up")
	}
	other.press("\x03").exits(0)
}

func TestRunawayExpressionIsStopped(t *testing.T) {
	s := start(t, "--work-timeout", "300ms")
	const runaway = "length([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]])"
	if output, status := s.ask("disks eval " + runaway); status == 0 {
		t.Errorf("a billion steps gave %q", output)
	}
	if output, status := s.ask("disks eval " + strings.Repeat("[", 4000) + strings.Repeat("]", 4000)); status == 0 {
		t.Errorf("4000 brackets gave %.100q", output)
	}
	s.join("disks").sees("Instances")
}

func TestPanicsHarmNobodyAndLeakNothing(t *testing.T) {
	s := startWith(t, func(c *serve.Config) {
		c.Answer = func(context.Context, host.Entry, []string, io.Writer, io.Writer) int { panic("private detail") }
	})
	other := s.join("").sees("inventory")
	output, status := s.ask("disks show")
	if status != 1 || !strings.Contains(output, "something went wrong") || strings.Contains(output, "private") {
		t.Errorf("exit %d, and %q", status, output)
	}
	s.log.await(t, 0, "panic: private detail")
	other.press("\x03").exits(0)
}

func TestPanicInAnExplorerEndsOnlyThatOne(t *testing.T) {
	// No parsed tour lacks a solution, so the explorer does not expect it.
	s := startWith(t, func(c *serve.Config) {
		for _, step := range c.Entries[0].Tour.Steps {
			if step.Exercise != nil {
				step.Exercise.Solution = nil
			}
		}
	})
	other, g := s.join("").sees("inventory"), s.join("basics").sees("1/")
	g.press("E").sees("something went wrong").exits(1)
	g.neverSaw("goroutine", "index out of range")
	other.press("\x03").exits(0)
}

func TestEveryWayOfLeavingEndsTheProgram(t *testing.T) {
	s := start(t)
	for name, leave := range map[string]func(*guest) error{
		"dropping the connection":  func(g *guest) error { return g.client.Close() },
		"closing only the channel": func(g *guest) error { return g.session.Close() },
		"ending the input":         func(g *guest) error { return g.keys.Close() },
	} {
		before := len(s.log.String())
		g := s.join("disks").sees("Instances")
		must(t, leave(g))
		s.log.await(t, before, " left after ")
		_ = g.client.Close() // One of the ways has closed it already.
		eventually(t, "no goroutine was left after "+name, func() bool { return serverGoroutines() == 0 })
	}
}

func TestClosingTheChannelCancelsACommand(t *testing.T) {
	var cancelled atomic.Bool
	s := startWith(t, func(c *serve.Config) {
		c.Limits.Work = time.Hour
		c.Answer = func(ctx context.Context, _ host.Entry, _ []string, _, _ io.Writer) int {
			<-ctx.Done()
			cancelled.Store(true)
			return 1
		}
	})
	session := newSession(t, s.connect("guest"))
	must(t, errors.Join(session.Start("disks show"), session.Close()))
	eventually(t, "the command was cancelled", cancelled.Load)
}

func TestShutdownSaysGoodbye(t *testing.T) {
	s := start(t)
	guests := []*guest{s.join("").sees("inventory"), s.join("disks").sees("Instances")}
	s.connect("guest") // One with no program does not hold the server up.
	s.stop()
	for _, g := range guests {
		g.sees("the server is shutting down. Goodbye.").exits(0)
		if _, after, _ := strings.Cut(g.screen.String(), "\x1b[?1049l"); !strings.Contains(after, "Goodbye") {
			t.Error("the goodbye was not written after the terminal was restored")
		}
	}
	if _, err := s.dial("guest"); err == nil {
		t.Error("the port is still open")
	}
	eventually(t, "no goroutine was left", func() bool { return serverGoroutines() == 0 })
}

func TestAPresenterHasASeatInAFullRoom(t *testing.T) {
	key, line := newKey(t)
	for flag, reason := range map[string]string{"--max-guests": "the room is full", "--max-per-address": "too many connections"} {
		s := start(t, flag, "2", "--presenter-key", writeFile(t, t.TempDir(), "presenter", line))
		s.join("").sees("inventory")
		s.join("").sees("inventory")
		told := ""
		_, err := ssh.Dial("tcp", s.address, &ssh.ClientConfig{
			User: "guest", HostKeyCallback: s.checkHostKey, BannerCallback: func(text string) error { told = text; return nil },
		})
		if err == nil || !strings.Contains(told, reason) {
			t.Errorf("%s: a third guest got %v, and was told %q", flag, err, told)
		}
		if _, err := s.dial("presenter"); err == nil {
			t.Errorf("%s: the presenter's name was enough", flag)
		}
		openTerminal(t, s.connect("presenter", ssh.PublicKeys(key)), "secrets").sees("Instances")
	}
}

func TestHeavyGuestsAreRefusedAndOthersAnswered(t *testing.T) {
	s := start(t, "--work-timeout", "1m")
	for _, heavy := range []string{
		"setproduct(range(500), range(500))", "length(setproduct(range(500), range(500)))",
		"[for row in [range(1000)] : [for n in row : row]]", `[for n in range(10) : indent(20000000 + n, "a\nb")]`,
	} {
		if output, status := s.ask("disks eval (" + heavy + ")"); status == 0 || !strings.Contains(output, "too large for a shared server") {
			t.Errorf("%s: exit %d: %.200s", heavy, status, output)
		}
	}
	g := s.join("disks").sees("Instances").press(":").sees("Console").paste("setproduct(range(500), range(500))").press("\r")
	g.sees("too large for a shared server")
	if output, _ := s.ask("disks eval length(setproduct(range(100), range(100)))"); !strings.Contains(output, "10000") {
		t.Errorf("a smaller product gave %q", output)
	}
}

func TestAServerOutOfMemoryStillShowsItsModules(t *testing.T) {
	s := start(t, "--max-memory", "1")
	runtime.GC()
	if output, _ := s.ask("disks eval upper(\"a\")"); !strings.Contains(output, "short of memory") {
		t.Errorf("got %q", output)
	}
	s.join("disks").sees("google_compute_disk")
}

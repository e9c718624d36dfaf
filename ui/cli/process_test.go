//go:build unix

package cli_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

type process struct {
	t        *testing.T
	command  *exec.Cmd
	terminal *os.File
	output   bytes.Buffer
}

func onTerminal(t *testing.T, line string, environment ...string) *process {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// The deadline only turns a hang into a failure.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	p := &process{t: t, command: exec.CommandContext(ctx, program, strings.Fields(line)...)}
	// Under this TERM, nothing asks the terminal about its colours.
	p.command.Env = append([]string{"TFPEEL_TEST_PROGRAM=1", "TERM=screen-256color", "HOME=" + t.TempDir()}, environment...)
	if p.terminal, err = pty.StartWithSize(p.command, &pty.Winsize{Cols: 120, Rows: 36}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = p.terminal.Close()
	})
	return p
}

func (p *process) shows(texts ...string) *process {
	p.t.Helper()
	buffer := make([]byte, 4096)
	for _, text := range texts {
		for !strings.Contains(ansi.Strip(p.output.String()), text) {
			n, err := p.terminal.Read(buffer)
			if err != nil {
				p.t.Fatalf("the terminal never showed %q:\n%s", text, ansi.Strip(p.output.String()))
			}
			p.output.Write(buffer[:n])
		}
	}
	return p
}

func (p *process) press(keys string) *process {
	p.t.Helper()
	if _, err := p.terminal.WriteString(keys); err != nil {
		p.t.Fatal(err)
	}
	return p
}

// succeeds waits for the end, and gives all that was written.
func (p *process) succeeds() string {
	p.t.Helper()
	_, _ = p.output.ReadFrom(p.terminal) // A terminal's end is an error on Linux.
	if err := p.command.Wait(); err != nil {
		p.t.Errorf("%v:\n%s", err, &p.output)
	}
	return p.output.String()
}

func TestCommandsColourATerminalWithoutAskingIt(t *testing.T) {
	inFolder(t, fleet)
	output := onTerminal(t, "show", "TERM=xterm-256color").succeeds()
	if !strings.Contains(output, "\x1b[1m") || strings.Contains(output, "\x1b]11;?") || strings.Contains(output, "\x1b[6n") {
		t.Errorf("want colour and no query, got %q", output)
	}
	if output := onTerminal(t, "show", "TERM=xterm-256color", "NO_COLOR=1").succeeds(); strings.Contains(output, "\x1b") {
		t.Errorf("NO_COLOR gave %q", output)
	}
}

func TestExplorerOpens(t *testing.T) {
	inFolder(t, fleet)
	onTerminal(t, "-var-file=big.tfvars").shows("big.tfvars", "google_compute_disk.data").press("q").succeeds()
	onTerminal(t, "demo").shows("guided tour", "secrets", "inventory").press("\x03").succeeds()
}

func TestPickerOffersRootModules(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	inFolder(t, map[string]string{
		"envs/prod/main.tf":    `module "m" { source = "../../called" }`,
		"envs/test/main.tf":    `module "m" { source = "../../called" }`,
		"called/main.tf":       `resource "terraform_data" "inner" {}`,
		"modules/idle/main.tf": "",
		".terraform/x/main.tf": "",
	})
	p := onTerminal(t, "").shows("envs/prod", "envs/test")
	for _, hidden := range []string{"called", "modules/idle", ".terraform", "sample"} {
		if strings.Contains(p.output.String(), hidden) {
			t.Errorf("the picker offers %s", hidden)
		}
	}
	p.press("\r").shows("module.m").press("\x03").succeeds()
}

func TestLibraryOffersItsExamples(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf":                "variable \"name\" {}\nresource \"terraform_data\" \"named\" { input = var.name }\n",
		"examples/basic/main.tf": "module \"m\" {\n  source = \"../..\"\n  name   = \"x\"\n}\n",
	})
	onTerminal(t, "").shows("needs inputs", "examples/basic").press("\x03").succeeds()
	onTerminal(t, "-var name=x").shows("terraform_data.named").press("\x03").succeeds()
}

func TestServerStopsOnSIGTERM(t *testing.T) {
	inFolder(t, nil)
	p := onTerminal(t, "serve --listen 127.0.0.1:0").shows("ssh -p", "SHA256:")
	if err := p.command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.shows("shutting down").succeeds()
}

func TestPresentingFromTheServingTerminal(t *testing.T) {
	inFolder(t, nil)
	onTerminal(t, "serve --listen 127.0.0.1:0 --present").shows("Guests join with: ssh -p").press("\x03").succeeds()
	tfpeel(t, "serve --listen 127.0.0.1:0 --present").exits(2).says("--present needs a terminal")
}

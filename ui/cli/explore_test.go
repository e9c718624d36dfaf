//go:build unix

package cli_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestSignalsRestoreTheTerminal(t *testing.T) {
	inFolder(t, fleet)
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGQUIT} {
		p := onTerminal(t, "-var-file=big.tfvars").shows("google_compute_disk")
		if err := p.command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if output := p.succeeds(); !strings.Contains(output, leaveScreen) {
			t.Errorf("%v left the explorer's screen up: %q", signal, output)
		}
	}
}

const leaveScreen = "\x1b[?1049l"

func TestBaseMarksTheExplorer(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `resource "terraform_data" "a" { input = 1 }`})
	onTerminal(t, "--base HEAD", "PATH="+os.Getenv("PATH")).shows("not in a git repository")
	for _, line := range []string{"init", "add .", "commit -m first"} {
		runGit(t, line)
	}
	if err := os.WriteFile("more.tf", []byte(`resource "terraform_data" "b" {}`), 0o600); err != nil {
		t.Fatal(err)
	}
	onTerminal(t, "--base HEAD", "PATH="+os.Getenv("PATH")).shows("against HEAD: +1 ~0 -0").press("b").shows("more.tf:1").press("q").succeeds()
	tfpeel(t, "--base HEAD").exits(2).says("tfpeel review --base")
}

package serve_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/serve"
)

func TestGuestsFollowTheDiskAndKeepTheirWhatIfs(t *testing.T) {
	top := team(t)
	s := start(t, top)
	plain, trying := s.join("roots/app --env dev").sees("111", "loaded "), s.join("roots/plain --env dev").sees("111")
	trying.press("=").sees(" set").press("\x15").paste("var.size = 222").press("\r").sees("what if")
	writeFile(t, top, "environments/dev.tfvars", "size = 333\ndb = { pw = \""+secret+"\" }")
	writeFile(t, top, "environments/qa.tfvars", "size = 555")
	plain.sees("333").neverSaw(secret)
	trying.sees("333  overridden").press("z").sees("333 was 222")
	eventually(t, "the new environment was served", func() bool {
		output, _ := s.ask("roots/app eval var.size --env qa")
		return strings.Contains(output, "555")
	})
}

func TestAFailedReloadChangesNothing(t *testing.T) {
	dir := t.TempDir()
	file := writeFile(t, dir, "main.tf", "locals { n = 123 }")
	s := start(t, dir)
	s.ask("show") // By now it is watching.
	must(t, os.Remove(file))
	s.log.await(t, 0, "not reloaded")
	if output, _ := s.ask("eval local.n"); !strings.Contains(output, "123") {
		t.Errorf("got %q", output)
	}
}

func TestOneBrokenRootSpoilsOnlyItself(t *testing.T) {
	s := startWith(t, func(c *serve.Config) {
		c.Entries[0].Name, c.Entries[0].Tour = "broken", nil
		c.Entries[0].Open = func() (*engine.Project, error) { return nil, errors.New(private) }
	})
	s.log.await(t, 0, "cannot load broken: "+private)
	s.join("broken").sees("could not load it").neverSaw(private)
	s.join("egress").sees("Instances")
}

func TestTheCommitIsShown(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "main.tf", "locals { n = 1 }")
	git := func(args ...string) string {
		settings := []string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}
		output, err := exec.Command("git", append(settings, args...)...).Output()
		if err != nil {
			t.Skip("git does not work here:", err)
		}
		return string(output)
	}
	git("init")
	git("commit", "--allow-empty", "-m", "first")
	start(t, dir).join("").sees(git("rev-parse", "HEAD")[:7] + ", loaded ")
}

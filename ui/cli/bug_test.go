package cli

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
)

// panickingFS stands in for a bug: it panics when the engine reads a certain file.
type panickingFS struct{ files fs.FS }

func (p panickingFS) Open(name string) (fs.File, error) {
	if name == "boom.tfvars" {
		panic("a private detail")
	}
	return p.files.Open(name)
}

// meetBug runs a query in which the engine panics, and gives the exit status.
func meetBug(t *testing.T, c *call, asGuest bool) int {
	t.Helper()
	// The configuration has an error too, whose exit status must not hide the bug's.
	files := fstest.MapFS{"main.tf": {Data: []byte(`locals { a = local.absent }`)}}
	project, err := engine.Open(panickingFS{files}, engine.Options{Dir: "."}).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	if asGuest {
		c.guestProject = project
	}
	row := command{answer: func(_ context.Context, q *query) error {
		q.errorsShown = true
		_, err := q.project.WithInputs(engine.Input{VarFile: "boom.tfvars"})
		return fmt.Errorf("wrapped: %w", err)
	}}
	return c.exitStatus((&query{call: c, project: project}).print(t.Context(), row))
}

func TestBugFailsACommandWithItsStack(t *testing.T) {
	var stdout, stderr bytes.Buffer
	status := meetBug(t, &call{stdout: &stdout, stderr: &stderr}, false)
	if status != statusBug || stdout.Len() > 0 || !strings.Contains(stderr.String(), "panickingFS") {
		t.Errorf("exit %d, with %q and %q", status, &stdout, &stderr)
	}
}

func TestBugIsLoggedAndKeptFromAGuest(t *testing.T) {
	var seen, logged bytes.Buffer
	status := meetBug(t, &call{stdout: &seen, stderr: &seen, serverLog: log.New(&logged, "", 0)}, true)
	if status != statusBug || seen.String() != "tfpeel: something went wrong in the server\n" {
		t.Errorf("exit %d, and the guest saw %q", status, &seen)
	}
	if !strings.Contains(logged.String(), "panickingFS") {
		t.Errorf("the log has no stack: %q", &logged)
	}
}

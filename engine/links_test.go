package engine_test

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func linkedRoots(reads string) fstest.MapFS {
	return fstest.MapFS{
		".git/HEAD": {},
		"network/main.tf": {Data: []byte(`
resource "terraform_data" "vpc" {}
output "cidr" { value = trimspace(file("cidr.txt")) }
output "phrase" {
  value     = "HUSH"
  sensitive = true
}`)},
		"network/cidr.txt": {Data: []byte("10.1.0.0/16\n")},
		"app/main.tf": {Data: []byte(`
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}
` + reads)},
	}
}

const readsNetwork = `locals { network = data.terraform_remote_state.network.outputs }`

func loadRoot(t *testing.T, fsys fstest.MapFS, options engine.Options) *engine.Project {
	t.Helper()
	project, err := engine.Open(fsys, options).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func evalIn(t *testing.T, project *engine.Project, expression string) string {
	t.Helper()
	snapshot, err := project.At(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	result, err := snapshot.Eval(t.Context(), expression, engine.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Value.String()
}

func TestAnotherRootIsEvaluatedOnlyForItsOutputs(t *testing.T) {
	for reads, isWanted := range map[string]bool{"": false, readsNetwork: true} {
		project := loadRoot(t, linkedRoots(reads), engine.Options{Dir: "app"})
		if got := evalIn(t, project, "data.terraform_remote_state.network.outputs.cidr"); got != `"10.1.0.0/16"` {
			t.Errorf("the console gives %s", got)
		}
		if isRead := slices.Contains(project.Files(), "network/cidr.txt"); isRead != isWanted {
			t.Errorf("with %q, the other root's file is among the project's: %t", reads, isRead)
		}
	}
}

// endingFS ends a context when a file is opened.
type endingFS struct {
	fs.FS
	name string
	end  context.CancelFunc
}

func (e endingFS) Open(name string) (fs.File, error) {
	if name == e.name {
		e.end()
	}
	return e.FS.Open(name)
}

func TestAnotherRootEndsWithItsReader(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	project, err := engine.Open(endingFS{linkedRoots(readsNetwork), "network/cidr.txt", cancel}, engine.Options{Dir: "app"}).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := project.At(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("the reader went on, with %v", err)
	}
	if got := evalIn(t, project, "local.network.cidr"); got != `"10.1.0.0/16"` {
		t.Errorf("the next request gives %s", got)
	}
}

func TestAGuestGetsOnlyTheRootsThatAreServed(t *testing.T) {
	fsys, network := linkedRoots(readsNetwork), model.OtherRoot{Root: "network", Environment: model.DefaultEnvironment}
	alone := loadRoot(t, fsys, engine.Options{Dir: "app", Served: &engine.ServedRoots{}}).Guarded()
	if got := evalIn(t, alone, "local.network.cidr"); strings.Contains(got, "10.1") {
		t.Errorf("a root that is not served gives %s", got)
	}
	if _, err := alone.Open(t.Context(), network); err == nil {
		t.Error("a root that is not served opens")
	}
	if whole, err := alone.WholeEnvironment(t.Context(), model.DefaultEnvironment); err != nil || len(whole) != 1 {
		t.Errorf("the whole environment has %d roots, and %v", len(whole), err)
	}

	served := &engine.ServedRoots{}
	loadRoot(t, fsys, engine.Options{Dir: "network", Served: served})
	guest := loadRoot(t, fsys, engine.Options{Dir: "app", Served: served}).Guarded()
	if got := evalIn(t, guest, `[local.network.cidr, nonsensitive(local.network.phrase)]`); !strings.Contains(got, "10.1") || strings.Contains(got, "HUSH") {
		t.Errorf("a served root gives %s", got)
	}
	other, err := guest.Open(t.Context(), network)
	if err != nil {
		t.Fatal(err)
	}
	if got := evalIn(t, other, "nonsensitive(output.phrase)"); strings.Contains(got, "HUSH") {
		t.Errorf("the guest is no guest in the other root: %s", got)
	}
}

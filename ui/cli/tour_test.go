package cli_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/cli"
)

func runOnTour(t *testing.T, args ...string) (output string, status int) {
	t.Helper()
	var out bytes.Buffer
	status = cli.Run(t.Context(), args, &out, &out)
	return out.String(), status
}

func copySamples(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", sample.FS()); err != nil {
		t.Fatal(err)
	}
}

func TestSampleAndReleasedToursHaveNoMistakes(t *testing.T) {
	released, err := filepath.Abs("../internal/workshop/tour/testdata/released")
	if err != nil {
		t.Fatal(err)
	}
	copySamples(t)
	var calls [][]string
	for _, name := range sample.Names() {
		calls = append(calls, []string{"check", "--tour", name + "/tour.hcl"})
	}
	for _, name := range []string{"disks", "egress", "inventory", "secrets"} {
		calls = append(calls, []string{"check", name, "--tour", filepath.Join(released, name+".hcl")})
	}
	for _, args := range calls {
		if output, status := runOnTour(t, args...); status != 0 || !strings.Contains(output, " 0 mistakes") {
			t.Errorf("%q: exit %d:\n%s", args, status, output)
		}
	}
}

const soundTour = `format = 2
title = "T"
summary = "S"
var_files = ["common.tfvars", "prod.tfvars"]
step "One" {
  text = "x"
  layer = 1
  address = "google_storage_bucket.team[\"data\"].name"
}
exercise {
  text = "x"
  hint = "x"
  file = "main.tf"
  without_findings = ["index-shift"]
  check {
    condition = contains(keys(google_service_account.team), "mobile")
    message = "No mobile."
  }
  solution {
    replace = "toset([\"data\", \"web\"])"
    with = "var.teams"
  }
}
`

func saveTour(t *testing.T, replacements ...string) {
	t.Helper()
	if err := os.WriteFile("basics/tour.hcl", []byte(strings.NewReplacer(replacements...).Replace(soundTour)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEachMistakeInATourGetsItsLine(t *testing.T) {
	copySamples(t)
	for _, test := range []struct{ replace, with, line, says string }{
		{"prod.tfvars", "live.tfvars", "4", "live.tfvars"},
		{"layer = 1", `var_files = ["live.tfvars"]`, "7", "live.tfvars"},
		{"layer = 1", `dir = "lost"`, "7", "lost"},
		{"layer = 1", `state = "lost.json"`, "7", "lost.json"},
		{"layer = 1", `environment = "moon"`, "7", `no environment called "moon"`},
		{"layer = 1", "layer = 2", "8", "at layer 2"},
		{"layer = 1\n  address", "layer = 3\n#", "7", "no layer 3"},
		{"bucket.team", "bucket.teams", "8", "google_storage_bucket.team"},
		{".name", ".lost", "8", "lost"},
		{"main.tf", "lost.tf", "13", "lost.tf"},
		{"index-shift", "index-shfit", "14", `no finding has the code "index-shfit"`},
		{`"mobile")`, `"web")`, "10", "solved before any edit"},
		{`"mobile")`, `"moon")`, "16", "does not pass this check: No mobile."},
		{"keys(google_service_account.team)", "keys(var.lost)", "16", "lost"},
		{"check {", "check {\nscope = \"module.lost\"", "17", "module.lost"},
		{"toset(", "tolist(", "20", "0 times"},
		{"var.teams", "var.lost", "20", "does not pass: main.tf:9"},
	} {
		saveTour(t, test.replace, test.with)
		output, status := runOnTour(t, "check", "--tour", "basics/tour.hcl")
		if status != 1 || !strings.HasPrefix(output, "basics/tour.hcl:"+test.line+": ") ||
			!strings.Contains(output, test.says) || !strings.Contains(output, " 1 mistake.") {
			t.Errorf("%s: exit %d, want line %s and %q:\n%s", test.with, status, test.line, test.says, output)
		}
	}
	for _, format := range []string{"json", "sarif"} {
		if output, status := runOnTour(t, "check", "--tour", "basics/tour.hcl", "--format", format); status != 1 || !strings.Contains(output, ": 20") {
			t.Errorf("%s: exit %d:\n%s", format, status, output)
		}
	}
}

func TestLoadingVerifiesATour(t *testing.T) {
	copySamples(t)
	saveTour(t, "layer = 1", "layer = 9", "index-shift", "lost")
	for _, args := range [][]string{
		{"--tour", "basics/tour.hcl"},
		{"serve", ".", "--listen", "127.0.0.1:0", "--host-key", filepath.Join(t.TempDir(), "key")},
	} {
		output, status := runOnTour(t, args...)
		if status != 2 || !strings.Contains(output, "basics/tour.hcl:7: ") || !strings.Contains(output, "basics/tour.hcl:14: ") {
			t.Fatalf("%q: exit %d:\n%s", args, status, output)
		}
	}
	saveTour(t, "format = 2", "format = 1", "index-shift", "lost")
	if output, status := runOnTour(t, "--tour", "basics/tour.hcl"); status != 0 || !strings.Contains(output, "basics/tour.hcl:14: ") {
		t.Errorf("format 1: exit %d:\n%s", status, output)
	}
}

// invitation ends a server once it has said what it serves.
type invitation struct {
	bytes.Buffer
	stop func()
}

func (i *invitation) Write(p []byte) (int, error) {
	defer i.stop()
	return i.Buffer.Write(p)
}

func TestServingACourse(t *testing.T) {
	copySamples(t)
	locals := fstest.MapFS{
		"main.tf":  {Data: []byte("locals { n = 1 }")},
		"tour.hcl": {Data: []byte("format = 2\ntitle = \"T\"\nsummary = \"S\"\nstep \"One\" { text = \"x\" }\n")},
	}
	if err := os.CopyFS("a-locals", locals); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{".": "a-locals, basics, disks, egress, environments, inventory, secrets", "disks": "disks"} {
		ctx, stop := context.WithCancel(t.Context())
		out, log := &invitation{stop: stop}, &bytes.Buffer{}
		cli.Run(ctx, []string{"serve", dir, "--listen", "127.0.0.1:0", "--host-key", filepath.Join(t.TempDir(), "key")}, out, log)
		if !strings.Contains(out.String(), "Serving "+want+" on") {
			t.Errorf("%s gave:\n%s%s", dir, out, log)
		}
	}
}

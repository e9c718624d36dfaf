package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/cli"
)

const secret = "hunter2-s3cret"

// fleet is the module that most tests ask about.
var fleet = map[string]string{
	"main.tf": `variable "zone" { default = "a" }
variable "sizes" { default = { logs = 10 } }
variable "bastion" { default = false }
variable "token" {
  sensitive = true
  default   = "` + secret + `"
}
data "google_client_config" "me" {}
resource "google_compute_disk" "data" {
  for_each = var.sizes
  name     = each.key
  size     = each.value
  zone     = var.zone
}
resource "google_compute_instance" "vm" {
  name         = "vm-${terraform.workspace}"
  machine_type = "e2-small"
  zone         = var.zone
  project      = data.google_client_config.me.project
  metadata     = { token = var.token }
  boot_disk {}
  network_interface {}
  dynamic "attached_disk" {
    for_each = google_compute_disk.data
    content { source = attached_disk.value.id }
  }
}
resource "terraform_data" "bastion" {
  count = var.bastion ? 1 : 0
}
output "zone" { value = var.zone }
`,
	"b.tfvars":     "zone = \"b\"\n",
	"big.tfvars":   "zone  = \"c\"\nsizes = { logs = 20, index = 200 }\n",
	"typo.tfvars":  "zoen = \"d\"\n",
	"token.tfvars": "token = \"" + secret + "-2\"\n",
}

// inFolder writes files into a new folder and makes it the working one.
func inFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_") {
			t.Setenv(name, "") // This puts the value back afterwards.
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

type outcome struct {
	t              *testing.T
	line           string
	status         int
	stdout, stderr string
}

// tfpeel runs a command line, which is split at spaces, and then more arguments.
func tfpeel(t *testing.T, line string, more ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := cli.Run(t.Context(), append(strings.Fields(line), more...), &stdout, &stderr)
	return outcome{t, line, status, stdout.String(), stderr.String()}
}

func (o outcome) exits(status int) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Errorf("tfpeel %s: exit %d, want %d\n%s%s", o.line, o.status, status, o.stdout, o.stderr)
	}
	return o
}

// says looks for texts in both outputs. Any run of spaces matches any other.
func (o outcome) says(texts ...string) outcome {
	o.t.Helper()
	all := strings.Join(strings.Fields(o.stdout+" "+o.stderr), " ")
	for _, text := range texts {
		if !strings.Contains(all, text) {
			o.t.Errorf("tfpeel %s does not say %q:\n%s%s", o.line, text, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) lacks(texts ...string) outcome {
	o.t.Helper()
	for _, text := range texts {
		if strings.Contains(o.stdout+o.stderr, text) {
			o.t.Errorf("tfpeel %s says %q:\n%s%s", o.line, text, o.stdout, o.stderr)
		}
	}
	return o
}

// holds checks parts of a JSON answer. A path has a slash before each key or
// index, and what it should hold is compact JSON with sorted keys.
func (o outcome) holds(pathsAndValues ...string) outcome {
	o.t.Helper()
	var document any
	if err := json.Unmarshal([]byte(o.stdout), &document); err != nil {
		o.t.Fatalf("tfpeel %s: %v\n%s%s", o.line, err, o.stdout, o.stderr)
	}
	for i := 0; i < len(pathsAndValues); i += 2 {
		path, want := pathsAndValues[i], pathsAndValues[i+1]
		if got := compact(partOf(document, path)); got != want {
			o.t.Errorf("tfpeel %s: %s is %s, want %s", o.line, path, got, want)
		}
	}
	return o
}

func compact(value any) string {
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

// partOf follows a path, as testdata/script/README.md describes it.
func partOf(document any, path string) any {
	if path == "" || path == "/" {
		return document
	}
	step, rest, _ := strings.Cut(path[1:], "/")
	step, rest = strings.ReplaceAll(step, "~1", "/"), "/"+rest
	if object, ok := document.(map[string]any); ok {
		return partOf(object[step], rest)
	}
	list, isList := document.([]any)
	if isList && step == "*" {
		parts := []any{}
		for _, element := range list {
			parts = append(parts, partOf(element, rest))
		}
		return parts
	}
	index, err := strconv.Atoi(step)
	if key, text, isSearch := strings.Cut(step, "="); isSearch {
		index, err = slices.IndexFunc(list, func(element any) bool { return fmt.Sprint(partOf(element, "/"+key)) == text }), nil
	}
	if err != nil || index < 0 || index >= len(list) {
		return nil
	}
	return partOf(list[index], rest)
}

package app_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// fleet is a small module whose two layers add, change and remove servers.
func fleet() map[string]string {
	return map[string]string{
		"main.tf": `variable "sizes" { default = { old = 1 } }
variable "zone" { default = "a" }
variable "backup" { default = false }

locals {
  servers = { for name, size in var.sizes : name => { size = size, zone = var.zone } }
}

resource "acme_server" "web" {
  for_each = local.servers
  size     = each.value.size
  zone     = each.value.zone
}

resource "acme_backup" "nightly" {
  count = var.backup ? 1 : 0
}

output "count" { value = length(acme_server.web) }
`,
		"base.tfvars":       "sizes = {\n  api = 2\n  db  = 8\n}\nzone = \"b\"\n",
		"prod.tfvars":       "zone = \"c\"\n",
		"env/extra.tfvars":  "backup = true\n",
		"env/second.tfvars": "zone = \"z\"\n",
	}
}

// startFleet steps to the last layer, so that its changes are marked.
func startFleet(t *testing.T) *drive.Driver {
	t.Helper()
	return drive.Files(t, fleet(), "base.tfvars", "prod.tfvars").Press("}")
}

// onDisk writes the fleet to a folder, and offers it as a local user has it.
func onDisk(t *testing.T) (dir string, entry host.Entry) {
	t.Helper()
	dir = t.TempDir()
	if err := os.CopyFS(dir, drive.FS(fleet())); err != nil {
		t.Fatal(err)
	}
	entry = drive.Entry(os.DirFS(dir), ".", "base.tfvars", "prod.tfvars")
	entry.Host.OSPath = func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	return dir, entry
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// set answers the = prompt, in place of whatever it offers.
func set(d *drive.Driver, assignment string) *drive.Driver {
	return d.Press("=", "ctrl+u").Type(assignment).Press("enter")
}

// find selects a row by filtering for it, and then clears the filter.
func find(d *drive.Driver, text string) *drive.Driver {
	return d.Press("/").Type(text).Press("enter", "esc")
}

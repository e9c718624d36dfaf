package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// saveByRename saves as most editors do.
func saveByRename(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file+"~", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(file+"~", file); err != nil {
		t.Fatal(err)
	}
}

func TestASaveReachesTheScreen(t *testing.T) {
	dir, entry := onDisk(t)
	file := filepath.Join(dir, "prod.tfvars")
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("j")

	saveByRename(t, file, `zone = "d"`)
	d.Await(`"d" was "c"`).On("~", `["db"]`)

	saveByRename(t, file, `zone = "`)
	d.Await("showing the last good view").Row("✘ prod.tfvars:1").Row("zone", `"d"`)

	if err := os.WriteFile(file, []byte(`zone = "e"`), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Await(`"e" was "c"`).See("edits so far").Lack("last good view").On(`["db"]`)

	saveByRename(t, filepath.Join(dir, "new.tf"), `resource "acme_new" "one" {}`)
	d.Await("acme_new.one")
}

func TestUndoAfterASaveKeepsTheSave(t *testing.T) {
	dir, entry := onDisk(t)
	d := set(drive.Start(t, app.Config{Entries: []host.Entry{entry}}), "var.backup = true")
	saveByRename(t, filepath.Join(dir, "prod.tfvars"), `zone = "d"`)
	d.Await(`"d" was "c"`).See("nightly[0]").Press("z").Row("zone", `"d"`)
}

func TestEditSaysWhatItLacks(t *testing.T) {
	startFleet(t).Press("e").See("cannot be edited from here")
	_, entry := onDisk(t)
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("e").See("set $VISUAL or $EDITOR")
}

func TestReloadFollowsWhatWasReadOrLookedFor(t *testing.T) {
	dir, entry := onDisk(t)
	write := func(name, text string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		saveByRename(t, filepath.Join(dir, name), text)
	}
	write("main.tf", `variable "sizes" {}
variable "zone" {}
resource "acme_file" "f" { for_each = fileset(path.module, "pages/**") }
resource "acme_flag" "on" { count = fileexists("flags/deep/on") ? 1 : 0 }
module "near" { source = "./modules/near" }
module "far" { source = "acme/far/aws" }`)
	write("pages/a.txt", "")
	write("modules/near/main.tf", `resource "acme_near" "one" {}`)
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).See("2 resources")

	write("pages/b.txt", "")
	d.Await("3 resources")
	write("pages/new/deeper/c.md", "")
	d.Await("4 resources")
	write("pages/new/deeper/d", "")
	d.Await("5 resources")
	write("flags/deep/on", "")
	d.Await("6 resources")

	if err := os.RemoveAll(filepath.Join(dir, "modules")); err != nil {
		t.Fatal(err)
	}
	d.Await("5 resources")
	write("modules/near/main.tf", `resource "acme_near" "one" { count = 2 }`)
	d.Await("7 resources")
	write("modules/near/main.tf", `resource "acme_near" "one" { count = 3 }`)
	d.Await("8 resources")

	write(".terraform/modules/far/main.tf", `resource "acme_far" "one" {}`)
	write(".terraform/modules/modules.json",
		`{"Modules": [{"Key": "far", "Source": "registry.terraform.io/acme/far/aws", "Version": "1.0.0", "Dir": ".terraform/modules/far"}]}`)
	d.Await("9 resources").Lack("not loaded")
}

func TestTheEnvironmentsFollowTheirDeclarations(t *testing.T) {
	dir, start := estateOnDisk(t, estate())
	d := set(start().Type("prod").Press("enter"), "var.size = 64").Press("ctrl+s").Type("-big").Press("enter")
	d.Await(" prod-big ").Press("z", ")").See("[prod-big]").Row("size", "64")
	saveByRename(t, filepath.Join(dir, "tfpeel.hcl"), `format = 1
environment "prod-big" {
  roots     = ["shop"]
  var_files = ["shop/env/nonprod.tfvars"]
}
environment "extra" { roots = ["shop"] }
`)
	d.Await("L1 env/nonprod.tfvars").See(" extra ")
}

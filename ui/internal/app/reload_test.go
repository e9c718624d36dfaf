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
	d.Await(`"e" was "d"`).Lack("last good view").On(`["db"]`)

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

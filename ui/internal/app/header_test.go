package app_test

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
)

func TestTheHeaderCountsWhatThereIs(t *testing.T) {
	files := fleet()
	files["more.tf"] = `data "acme_zones" "all" {}
resource "acme_net" "n" { for_each = toset(data.acme_zones.all.names) }
module "far" { source = "acme/far/aws" }`
	d := drive.Files(t, files, "base.tfvars").Row("2 resources", "1 module not loaded", "1 block waiting").Lack("+2")
	d.Press("[", "]").See("compared with L0: +2 ~0 -1")

	files = map[string]string{"main.tf": "variable \"n\" { default = 1 }\nlocals {\n a = var.n\n b = 2\n}", "x.tfvars": "n = 2"}
	drive.Files(t, files, "x.tfvars").Press("}").See("2 locals", "+0 ~1 -0").Press("2").Row("~", "local.a", "1 → 2")
}

func TestNeighbouringVarsAreDrawnAsOne(t *testing.T) {
	inputs := []engine.Input{{VarFile: "prod.tfvars"}, {Var: "zone=x"}, {Var: "backup=true"}, {Var: "zone=y"}}
	entry := catalog.Entry("m", drive.FS(fleet()), engine.Options{Dir: ".", Inputs: inputs}, nil)
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Resize(80, 24).Row("L1 prod.tfvars", "[L2-4 -var ×3]")
	d.Type("【").See("[L3 -var backup, 2 of 3]")
}

func TestAnEmptyTabIsDimmed(t *testing.T) {
	config := app.Config{Entries: []host.Entry{drive.Entry(drive.FS(fleet()), ".")}, Renderer: drive.Renderer(termenv.ANSI256)}
	screen := drive.Start(t, config).Model.View()
	if !strings.Contains(screen, "240m 4 Disks") || strings.Contains(screen, "240m 2 Layers") {
		t.Errorf("only the empty tabs should have the borders' grey:\n%q", screen)
	}
}

func TestZoomLastsUntilTheViewChanges(t *testing.T) {
	startFleet(t).Press("2").See("Variables").Press("Z").Lack("Variables").Press("1", "2").See("Variables")
}

func TestHelpOpensOnTheSignsAndEachKeyOnce(t *testing.T) {
	d := startFleet(t).Resize(80, 24).Type("？").See("added, changed, removed", "Keys that matter here", "peel off a layer").Resize(120, 100)
	if n := strings.Count(d.Screen(), " enter "); n != 1 {
		t.Errorf("enter is listed %d times:\n%s", n, d.Screen())
	}
}

func TestOnlyALocalUserCanSuspend(t *testing.T) {
	for _, local := range []bool{true, false} {
		d := drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(drive.FS(fleet()), ".")}, Suspend: local}).Press("ctrl+z", "q")
		d.Until("it to quit", func() bool { return d.Quit && (d.Suspended || !local) })
		if d.Suspended != local {
			t.Error("a guest suspended the process")
		}
	}
}

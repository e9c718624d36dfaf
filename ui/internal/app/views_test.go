package app_test

import (
	"fmt"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
)

func TestLayersViewShowsWhoSetsWhat(t *testing.T) {
	d := startFleet(t).Press("2").On("L2", "prod.tfvars").Row("zone", "○", "○", "●", `"c"`)
	d.Row("~", `acme_server.web["db"]`, `"b" → "c"`).Row("1 ┃", `zone = "c"`)
	d.Press("k").See("[L1 base.tfvars]").Row("zone", "○", "●", "◌", `"b"`).Row("-", `acme_server.web["old"]`)
	d.Press("tab", "tab", "j", "enter").On(`["db"]`).See("[1 Instances]").Press("esc").On(`acme_server.web["db"]`)
}

func TestLayersViewNamesIgnoredSettings(t *testing.T) {
	files := fleet()
	files["typo.tfvars"] = "zoen = 1"
	drive.Files(t, files, "typo.tfvars").Press("2").Row("zoen", "!", "no such variable")
}

func TestLayerStripScrolls(t *testing.T) {
	files := fleet()
	var names []string
	for n := range 13 {
		names = append(names, fmt.Sprintf("scenario/part%d.tfvars", n+1))
		files[names[n]] = fmt.Sprintf("zone = \"%d\"", n)
	}
	d := drive.Files(t, files, names...).Resize(80, 24).Row("‹", "[L13 part13]")
	d.Press("{").Row("[L0 defaults]", "L1 part1", "›")
}

func TestDisksView(t *testing.T) {
	d := drive.Sample(t, "disks").Press("4").See("2 machines").Row("search-index", "■", "500 GB", "by name ▲")
	find(d, "search-index").See("only hold the same string").Press("[").On("search-index", "200 GB")
	d.Press("a").See("Why attached_disk[1].source").Press("esc", "enter").On(`["search-1"]`)
	startFleet(t).Press("4").See("There are no machines or disks")
}

func TestFindingsViewLeadsToTheCause(t *testing.T) {
	d := drive.Sample(t, "secrets").Press("6").See("warning null-overwrites", "fix    Drop", "merge(base")
	d.Press("enter").On("see", "eu-live.tfvars:6").Press("g", "j", "j", "enter").See("[1 Instances]", "▲").Press("esc").See("[6 Findings]")
	startFleet(t).Press("6").See("No errors and no findings")
}

func TestErrorShowsItsSourceAndItsCure(t *testing.T) {
	files := fleet()
	files["more.tf"] = `output "db" { value = var.sizes["db"] }`
	d := drive.Files(t, files, "base.tfvars").Press("6", "[").See("1 error", "fixed  by layer 1")
	d.On("Invalid index", "more.tf:1").Row("1 ┃", `var.sizes["db"]`).Press("]").Lack("Invalid index")
}

func TestConsole(t *testing.T) {
	d := startFleet(t).Press("j").Type(":each.key").See(`Console in acme_server.web["db"]`).Press("enter").Row("value", `"db"`)
	d.Type("local.ser").Press("tab").See("> local.servers").Press("enter").Row("size", "8", "L1 base.tfvars:3")
	d.Press("tab", "G", "enter").On("✔", `"c"`).Press("[").See(`Why db.zone = "b"`).Press("esc", "esc")
	d.Paste("[\r  1 + 1,\r]").Press("enter").Row("[0]", "2")
	d.Type("nope(").Press("enter").See("✘").Press("up", "up", "up").See("> local.servers")
	d.Press("esc").On(`["db"]`)
}

func TestHelpComesFromTheBindings(t *testing.T) {
	d := startFleet(t).Press("2", "?").Row("space", "turn the layer off or on").Press("?").Lack("Keys")
	d.Type("1jq").On(`["db"]`).Until("the q among quickly typed keys to quit", func() bool { return d.Quit })
}

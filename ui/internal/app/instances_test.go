package app_test

import (
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
)

func TestFirstScreenSaysWhereAValueCameFrom(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {140, 40}} {
		d := startFleet(t).Resize(size[0], size[1])
		d.See("[L2 prod.tfvars]", "2 resources", "+0 ~2 -0").On("~", `["api"]`)
		d.Row("size", "2", "L1 base.tfvars:2").Row("~ zone", `"c" was "b"`, "L2 prod.tfvars:1")
		d.See(`Why zone = "c"`).Row("✔", `"c"`, "L2 prod.tfvars:1")
	}
}

func TestSteppingLayersMarksChangesAndKeepsThePlace(t *testing.T) {
	d := startFleet(t).Press("j", "[")
	d.See("[L1 base.tfvars]", "+2 ~0 -1").On("+", `["db"]`).Row("-", `["old"]`)
	d.Press("[").See("[L0 defaults]").Lack(`["db"]`)
	d.Press("[").See("This is the first layer")
	d.Press("}").On(`["db"]`)
}

func TestRemovedInstanceShowsItsLastValues(t *testing.T) {
	find(startFleet(t).Press("["), "old").See("Removed.").Row("zone", `"a"`)
}

func TestFollowingAChainAndComingBack(t *testing.T) {
	d := startFleet(t).Press("enter").On("zone").Press("enter").On("✔", `"c"`).Row("1 ┃", `zone = "c"`)
	d.Press("enter").On("1 │", `zone = "c"`).Lack("Why")
	d.Press("esc").On("✔", `"c"`).Press("k").On("var.zone")
	d.Press("enter").On("zone").See("─ var.zone ")
	d.Press("esc").On("var.zone").See(`acme_server.web["api"]`)
	d.Press("esc", "esc").On(`["api"]`)
}

func TestFoldingAndFiltering(t *testing.T) {
	d := startFleet(t).Press("h").On("▾ acme_server.web 2").Press("h").On("▸ acme_server.web").Lack(`    ["db"]`)
	d.Press("l", "l").On(`["api"]`).Press("-").On("▸ acme_server.web").Press("+").See(`["db"]`)
	d.Press("/").Type("q zone").Lack("acme_server").See("Nothing matches")
	d.Press("ctrl+u").Type("ZONE").Press("enter").On("zone").Lack("acme_backup")
	if d.Press("esc").On("zone").See("acme_backup"); d.Quit {
		t.Error("a q in the filter quit")
	}
}

func TestEmptyBlockSaysWhyNot(t *testing.T) {
	find(startFleet(t), "nightly").See("Why no acme_backup.nightly").Row("var.backup", "false", "main.tf:3")
}

func TestSwitchedOffBlocksAndDefaultsFoldAway(t *testing.T) {
	d := drive.Files(t, map[string]string{"main.tf": `
variable "untouched" { default = 0 }
resource "acme_a" "off" { count = var.untouched }
resource "acme_b" "off" { count = 0 }
resource "acme_c" "off" { count = 0 }
resource "acme_d" "on" { name = "x" }`})
	d.See("▸ empty blocks 3", "▸ defaults 1").On("acme_d.on").Press("j", "enter").See("acme_b.off 0")
}

func TestModulesNestOrSayThatTheyAreNotLoaded(t *testing.T) {
	d := drive.Files(t, map[string]string{
		"main.tf": "module \"near\" {\n source = \"./near\"\n name = \"n\"\n}\n" +
			"module \"far\" {\n source = \"acme/far/aws\"\n size = 3\n}",
		"near/inner.tf": "variable \"name\" {}\nresource \"acme_thing\" \"it\" { name = var.name }",
	})
	d.See("▾ module.near", "module.near.acme_thing.it").Row("name", `"n"`, "main.tf:3")
	find(d, "far").On("module.far not loaded").See("acme/far/aws is not loaded").Row("size", "3", "main.tf:7")
}

func TestMissingVariableCanBeTypedIn(t *testing.T) {
	d := drive.Files(t, map[string]string{"main.tf": "variable \"name\" {}\nresource \"acme_thing\" \"it\" { name = var.name }"})
	d.On("var.name not set").Press("enter").See("set › var.name = ").Type(`"typed"`).Press("enter")
	find(d, "acme_thing").Row("name", `"typed"`).Lack("not set")
}

func TestLargeValueIsListedInFull(t *testing.T) {
	d := drive.Files(t, map[string]string{"main.tf": `resource "acme_thing" "it" { items = range(1000) }`})
	d.Press("enter", "G").On("[999]", "999").Press("/").Type("[77]").Press("enter").On("items[77]")
}

func TestFullValueAndUses(t *testing.T) {
	d := find(startFleet(t), "var.sizes").Press("v").See("api = 2", "db = 8").Press("esc")
	find(d, "var.zone").Press("u").See("Uses of var.zone").On(`acme_server.web["api"].zone`, `"c"`)
	d.Press("j", "enter").On("zone").See(`─ acme_server.web["db"] `).Press("esc").On(`["db"].zone`)
	d.Press("esc", "o").On(`zone = "c"`).Press("u").See("Uses of prod.tfvars:1", `["db"].zone`)
}

func TestValuesThatShiftToANewIndexCountAsAnAddition(t *testing.T) {
	// The two files are replaced: their unknown text gains a line for the new server.
	d := drive.Sample(t, "inventory").See("+1 ~1 -0, 2 replaced").Row("±", "local_file.hosts").Row("±", "local_file.ssh")
	d.Press("n", "n", "n", "n").On("+", "[2]").See("Terraform creates it.")
	d.Press("k").On("~", "[1]").See("Terraform updates it in place.")
}

package expand_test

import (
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
)

// open picks a loop from the list by some of its text.
func open(d *drive.Driver, text string) *drive.Driver {
	return d.Press("3", "/").Type(text).Press("enter", "enter")
}

func TestDiskKeysAreMadeAndAttached(t *testing.T) {
	for _, width := range []int{80, 140} {
		d := drive.Sample(t, "disks").Resize(width, 24).Press("3").On("local.volumes", "merge(").Press("enter")
		d.On(`host = "queue"`).Press("n", "enter").See("for host, vm › for n", "Step 1 of 3").Lack(`"search-1"`)
		d.Press("n").On("n = 1", `"search-1"`).See("2 keys so far").Press("p").See("1 key so far")
		d.Press("esc").On(`host = "search"`).Press("esc").On("local.volumes")
		d.Press("/").Type("instance.vm").Press("enter", "enter", "n", "enter", "n").On("value = 1", `source = "search-`)
	}
}

func TestXGoesToTheStepAndBack(t *testing.T) {
	d := drive.Sample(t, "disks").Press("1", "/").Type("search-1").Press("enter", "x").On(`each.key = "search-1"`)
	d.Press("enter").See("local.volumes: merge").On(`"search-1"`).Press("esc", "esc").See("[1 Instances]").On(`["search-1"]`)
	d.Press("x", "n", "x").See("[1 Instances]").On(`["search-2"]`).Press("esc").On(`each.key = "search-2"`)
}

func TestZipmapDropsTheSecondPort53(t *testing.T) {
	d := open(drive.Sample(t, "egress").Resize(80, 24), "by_zipmap").Press("enter", "n").On(`"53"`)
	d.See(`zipmap meets the key "53" twice`, "into zipmap").Press("enter").On("▲", `"53" = "TCP"`)
	d.Row("✘", `"53" = "UDP"`, "dropped").Press("p").See("dropped: step 4 takes its key")
}

var loops = map[string]string{
	"main.tf": `variable "sizes" { default = { m = 2, z = 0 } }
locals {
  big    = { for name, size in var.sizes : name => size * 10 if size > 0 }
  broken = [for i in [0, 1, 2] : ["a", "b"][i]]
  pair   = [for n in [1, 2] : n]
  many   = { for n in flatten([for a in range(20) : range(a * 1000, a * 1000 + 1000)]) : "k${n}" => n }
}
resource "acme_fw" "two" {
  dynamic "in" {
    for_each = [1]
    content {}
  }
  dynamic "also" {
    for_each = [1, 2]
    content {}
  }
  dynamic "out" {
    for_each = length(var.sizes) > 5 ? [1] : []
    content {}
  }
}
`,
	"more.tfvars": "sizes = { a = 1, m = 3, z = 0 }\n",
}

func TestFiltersAndFailuresAreExplained(t *testing.T) {
	open(drive.Files(t, loops), "local.big").Press("n").See("filtered out: size > 0 is false (size = 0)")
	d := open(drive.Files(t, loops), "local.broken").On("✘", "i = 2", "Invalid index").Row("✔", "i = 1", `"b"`)
	d.Press("tab", "G", "enter").See("[6 Findings]")
}

func TestSeveralNestedLoopsAreOffered(t *testing.T) {
	d := open(drive.Files(t, loops), "acme_fw").See("choose a loop").Press("enter").On(`dynamic "in"`)
	d.Press("j", "enter").See("Step 1 of 2").Press("esc", "tab", "G", "enter").
		See("No steps", "The collection is empty because length(var.sizes)")
}

func TestSteppingLayersKeepsThePlace(t *testing.T) {
	d := open(drive.Files(t, loops, "more.tfvars"), "local.big").Press("n").On(`"m" = 30`)
	d.Press("[").On(`"m" = 20`).See("Step 1 of 2").Press("]").See("Step 2 of 3")
	d.Press("p", "[").On(`"m" = 20`).Press("]").On(`"a" = 10`)
	d.Type(":size + 1").Press("enter").Row("value", "2")
}

func TestJumpAndPlay(t *testing.T) {
	d := open(drive.Files(t, loops), "local.many").See("Step 1 of 20,000")
	d.Press("/").Type("k12345").Press("enter").On(`"k12345" = 12345`).Press("G").See("20,000 keys so far")
	d.Press("/").Type("nope").Press("enter").See("No step has nope")
	open(drive.Files(t, loops), "local.pair").Press("space").Await("Step 2 of 2").See("space play")
}

func TestATemplatesForShowsItsTextAroundTheHoles(t *testing.T) {
	d := drive.Sample(t, "inventory").Press("5", "enter", "j", "j", "j", "x", "n")
	d.On(`name = "cache"`, `[1] "cache ansible_host=‹`)
}

func TestWhatNoLoopMakesOffersTheList(t *testing.T) {
	files := map[string]string{"main.tf": "resource \"acme_a\" \"b\" { c = 1 }\nlocals { l = [for n in [1] : n] }"}
	drive.Files(t, files).Press("x").See("No loop makes acme_a.b").On("local.l")
}

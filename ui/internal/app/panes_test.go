package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

func module(t *testing.T, text string) *drive.Driver {
	t.Helper()
	return drive.Files(t, map[string]string{"main.tf": text})
}

func TestLongListsStartFoldedAndOpenInParts(t *testing.T) {
	d := module(t, `resource "acme_thing" "it" {
  name  = "x"
  items = flatten([for a in range(30) : [for b in range(100) : { name = "n${a}-${b}", ports = range(20) }]])
}`)
	d.Row("▸ items", "3000 items").Press("enter", "enter").Row("▸ [0]", `"n0-0"`, "2 keys")
	d.Press("G", "k").On("2000 more").Press("enter").Lack("2000 more").Press("G", "k").On("[2999]")
	d.Press("l", "j").On("name", `"n29-99"`).Press("h").On("▾ [2999]").Press("h", "h", "h").On("▸ items")
	d.Press("/").Type("n25-7 name").Press("enter").On("items[2507].name").Press("esc").On("name", `"n25-7"`).See("▾ [2507]")
}

func TestOverviewCountsByType(t *testing.T) {
	text := `module "far" { source = "acme/far/aws" }` + "\n"
	for n := range 5 {
		text += fmt.Sprintf("resource \"acme_disk\" \"d%d\" { count = 2 }\nresource \"acme_vm\" \"v%d\" {}\ndata \"acme_image\" \"i%d\" {}\n", n, n, n)
	}
	d := module(t, text).On("overview").See("Creates 15 resources, and more", "▸ data sources 5")
	d.Row("10", "acme_disk").Row("?", "module.far not loaded").Row("5", "data sources, which")
	d.Press("enter", "j", "enter").On("acme_vm.v0").Lack("acme_disk.d0").Press("esc").See("acme_disk.d0")
}

func TestModuleOfLocalsOpensOnTheLast(t *testing.T) {
	module(t, "locals {\n base = { a = 1 }\n env = { b = 2 }\n all = merge(local.base, local.env)\n}").
		On("all").Row("b", "2", "main.tf:3")
}

func TestSearchFindsValuesButNoSecret(t *testing.T) {
	d := module(t, `resource "acme_vm" "a" { size = "small" }
resource "acme_vm" "b" {
  admin = sensitive("hunter2")
  size  = "Standard_D16"
}`)
	d.Press("/").Type("standard_d1").On("acme_vm.b", `"Standard_D16"`).See(`Why size = "Standard_D16"`).Lack("acme_vm.a")
	d.Press("ctrl+u").Type("hunter").See("Nothing matches")
	d.Press("ctrl+u").Type("sensitive").See("Nothing matches")
}

func TestTreeTakesTheWidthOfItsNames(t *testing.T) {
	const name = "google_compute_disk_resource_policy_attachment.nightly_snapshots"
	module(t, `resource "google_compute_disk_resource_policy_attachment" "nightly_snapshots" { count = 1 }`).Resize(140, 40).On(name + "[0]")
}

func TestUnknownsShowWhatTheyReferTo(t *testing.T) {
	d := module(t, `resource "acme_vm" "a" {
  net   = aws_vpc.main.id
  url   = "https://${aws_vpc.main.id}/x"
  image = data.acme_image.i.id
}
resource "aws_vpc" "main" {}
data "acme_image" "i" {}`)
	d.Row("net", "→ aws_vpc.main.id", "after apply").Row("url", `"https://‹aws_vpc.main.id›/x"`)
	d.Row("image", "→ data.acme_image.i.id", "needs a value")
	d.Press("U").On("data.acme_image.i.id", "needs a value").Row("aws_vpc.main.id", "after apply")
}

func TestConditionIsGivenOnceAsWritten(t *testing.T) {
	d := drive.Files(t, map[string]string{"a.tfvars": `env = "dev"`, "main.tf": `variable "env" {}
locals { size = var.env == "prod" ? 8 : 2 }
resource "acme_vm" "a" { size = var.env == "prod" ? 9 : local.size }`}, "a.tfvars")
	if d.Row(`chosen by var.env == "prod" is false`, "L1 a.tfvars:1"); strings.Count(d.Screen(), "chosen by") != 1 {
		t.Error(d.Screen())
	}
}

func TestLoopOfADuplicateKeyOpensOnTheFailingStep(t *testing.T) {
	d := module(t, `locals { byName = { for n, name in ["a", "b", "a"] : name => n } }
resource "acme_vm" "a" { for_each = local.byName }`)
	find(d, "acme_vm").Press("x").See("Step 3 of 3", "Step 1 (", "n = 0", "n = 2")
}

func TestDisksKeepTheirNamesOnASmallScreen(t *testing.T) {
	d := module(t, `module "a" { source = "acme/a/aws" }
module "b" { source = "acme/b/aws" }
resource "azurerm_linux_virtual_machine" "vm" {
  name = "payments-production-database-01"
  size = "Standard_D16s_v5"
}
resource "azurerm_managed_disk" "d" {
  name                 = "payments-production-database-01-logs"
  disk_size_gb         = 512
  storage_account_type = "Premium_LRS"
}
resource "azurerm_virtual_machine_data_disk_attachment" "d" {
  managed_disk_id    = azurerm_managed_disk.d.id
  virtual_machine_id = azurerm_linux_virtual_machine.vm.id
  lun                = 7
}`).Resize(80, 24).Press("4")
	d.Row("payments-production-database-01-logs", "512 GB", "LUN 7").See("2 blocks may hold more").Press("G").See("module.a,", "module.b")
}

func TestFilterOfALoopIsGivenAsWritten(t *testing.T) {
	module(t, `resource "acme_vm" "a" { ports = [for p in [22, 443] : p if p > 100] }`).Row("chosen by p > 100 is true").Lack("chosen by 100")
}

func TestZoomedTraceFollowsTheLayer(t *testing.T) {
	startFleet(t).Press("enter", "enter", "Z").Lack("Instances ─", "base.tfvars:2").Press("[").See(`Why zone = "b"`).Press("Z").Row("size", "base.tfvars:2")
}

func TestTraceIsCopiedWithItsPlaces(t *testing.T) {
	clipboard := &strings.Builder{}
	d := drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(drive.FS(fleet()), ".", "base.tfvars")}, Clipboard: clipboard})
	d.Press("enter", "enter", "y")
	for _, want := range []string{`acme_server.web["api"].size = 2`, "✔ 2", "base.tfvars:2", `tfpeel why 'acme_server.web["api"].size'`} {
		if text := copied(t, clipboard); !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

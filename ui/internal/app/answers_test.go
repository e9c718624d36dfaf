package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

func TestABrokenModuleOpensOnItsError(t *testing.T) {
	module(t, "resource \"acme_vm\" \"a\" {\n  { for p in [1] : p }\n}").Resize(80, 24).
		See("Argument or block definition required", "main.tf:2", "dynamic")
	d := drive.Files(t, map[string]string{"terraform.tfvars": `hosts = { a = { disks = ["index", "logs"] } }`, "main.tf": `
variable "hosts" {}
resource "google_compute_disk" "data" {
  for_each = var.hosts
  name     = each.value.disks
}`}).Resize(80, 24)
	d.See("Incorrect attribute value type", "for_each.").Row(`["index", "logs"]`, "terraform.tfvars:1")
	d.Press("1").Row("name", "an error").Lack("needs a value")
}

func TestWhatAFragmentDoesNotDeclareCanBeAssumed(t *testing.T) {
	d := module(t, `resource "acme_vm" "a" { gate = "at ${aws_eip.gate.public_ip}" }`).See("Reference to undeclared resource", "--assume")
	d.Press("=").See("aws_eip.gate.public_ip = ").Type(`"192.0.2.1"`).Press("enter").See("Assumed but not declared").Lack("not used", "1 error")
	d.Press("1").Row("gate", `"at 192.0.2.1"`, "assumed")
}

func TestAnAssumptionAboutOneInstanceDoesNotCountThem(t *testing.T) {
	d := module(t, `output "n" { value = length(acme_vm.web[*].id) }`)
	set(d, `acme_vm.web[0].id = "a"`).See("Reference to undeclared resource")
	set(d.Press("z"), `acme_vm.web = [{ id = "a" }, { id = "b" }]`).Press("1").On("n", "2")
}

func TestMatrixGivesTheRoomToTheValues(t *testing.T) {
	files := estate()
	files["shop/env/prod.tfvars"] = `size = "a-rather-long-machine-type-0123"`
	startEstate(t, files, "shop").Press("enter", "7").Row("size", "1", "4", `"a-rather-long-machine-type-0123"`)
}

func TestAnAddressTakesTheRoomThatItsRowLeaves(t *testing.T) {
	const name = "a_bucket_for_the_logs_of_every_team_in_the_company"
	d := module(t, `variable "v" {}
resource "acme_bucket" "`+name+`" { count = var.v }`).Resize(80, 24)
	d.On("var.v").Row("│   acme_bucket." + name)
	rows := [][]draw.Line{{draw.Text(draw.Plain, name), draw.Text(draw.Plain, "1")}, {draw.Text(draw.Plain, "a"), draw.Text(draw.Plain, name)}}
	if row := draw.Table(rows, 60, draw.Path, draw.Prose)[0].String(); !strings.Contains(row, name+"  1") {
		t.Errorf("the address is cut in %q", row)
	}
}

func TestTheSourcePaneKeepsTheArgumentsName(t *testing.T) {
	module(t, `resource "acme_vm" "a" {
  startup = lookup({ b = "`+strings.Repeat("x", 90)+`", c = "far right" }, "c")
}`).Resize(80, 24).Press("enter").Row("2 ┃", "startup = …", `"far right"`)
}

func TestATraceHasNoRowThatSaysNothing(t *testing.T) {
	d := drive.Files(t, map[string]string{"a.tpl": "hello ${who}", "main.tf": `locals {
  first = 0
  names = ["a", "b"]
}
resource "acme_vm" "a" {
  a = local.names[local.first]
  b = templatefile("${path.module}/a.tpl", { who = "you" })
  c = local.names[7]
}`}).Press("1", "enter").See(`Why a = "a"`).Lack("chosen by")
	if strings.Count(d.Screen(), "Invalid index") != 1 {
		t.Errorf("another attribute's error belongs above the attributes, and not in this trace:\n%s", d.Screen())
	}
	d.Press("j").See(`Why b = "hello you"`).Lack("chosen by").Press("j", "enter", "g").On("Invalid index")
}

func TestTheCursorStaysWhenBackgroundWorkEnds(t *testing.T) {
	d := drive.Files(t, fleet(), "base.tfvars", "prod.tfvars")
	d.Send(drive.Key("}"))
	d.Until("the scene, without its marks", func() bool { return strings.Contains(d.Screen(), "compared with") })
	d.Press("enter").On("size").See(`"c" was "b"`)

	d = startFleet(t).Press("enter", "enter", "k").On("var.zone")
	d.Press("[").See(`Why zone = "b"`).On("var.zone") // The scene comes three times: bare, with marks, and with findings.
}

func TestActionsAreListedSearchedAndRun(t *testing.T) {
	d := startFleet(t).Resize(80, 24).See("; actions").Press("enter", ";").See(`Actions on acme_server.web["api"].zone`)
	d.Lack("move down", "fetch the modules").Type("source file").On("show the source file", "o").Press("enter").On(`zone = "c"`)
	d.Press(";").Type("why exists").See("Nothing matches")
}

func TestAnInstanceHasAPage(t *testing.T) {
	files := estate()
	files["shop/main.tf"] = `provider "google" {}
variable "size" { default = 1 }
variable "names" { default = ["a"] }
resource "google_compute_instance" "web" {
  for_each = { for name in var.names : name => name if name != "c" }
  attached_disk { source = google_compute_disk.logs.id }
}
resource "google_compute_disk" "logs" {
  name = "logs"
  size = var.size
}
output "ids" { value = [for web in google_compute_instance.web : web.id] }`
	d := startEstate(t, files, "shop").Type("prod").Press("enter", "1")
	find(d, `web["b"]`).Press("I").See("Why it exists", "What it reads", "var.names", "What reads it", "output.ids", "Its disks")
	d.Row("✔", `"b"`, "prod.tfvars:1").Row(`chosen by name != "c" is true`).Row("google_compute_disk.logs").Row("logs", "8 GB")
	d.Row("dev", "no such instance").Row("prod", "exists").Press("G", "enter").On(`["b"]`)
}

func TestAJSONStringOpensAsATree(t *testing.T) {
	d := drive.Files(t, map[string]string{"a.tfvars": `action = "s3:GetObject"`, "main.tf": `variable "action" {}
module "m" {
  source = "./m"
  action = var.action
}`, "m/main.tf": `variable "action" {}
resource "acme_policy" "p" { policy = jsonencode({ Version = "2012", Statement = [{ Effect = "Allow", Action = var.action }] }) }`}, "a.tfvars")
	d.Press("enter", "v").See("JSON in module.m.acme_policy.p.policy").Row("Action", `"s3:GetObject"`, "a.tfvars:1").Row("Effect", `"Allow"`, "m/main.tf:2")
	d.Press("enter").On("✔", "s3:GetObject").Press("esc", "v").See(`{"Statement":[`)
}

func TestSearchFindsAttributeNames(t *testing.T) {
	d := module(t, "resource \"acme_vm\" \"a\" { size = 1 }\nresource \"acme_vm\" \"b\" {\n a = 1\n backup_window = 3\n}")
	d.Press("/").Type("window").On("acme_vm.b", "3").See("Why backup_window = 3").Lack("acme_vm.a")
}

// startAhead opens a root of some instances in dev, and waits until its neighbours are evaluated.
func startAhead(t testing.TB, instances int) *drive.Driver {
	files := estate()
	files["shop/main.tf"] += fmt.Sprintf("\nresource \"acme_disk\" \"d\" {\n count = %d\n size = var.size\n name = \"d${count.index}\"\n}", instances)
	config := offer(drive.FS(files), "shop", host.Access{})
	config.Ahead, config.Environment = true, "dev"
	d := drive.Start(t, config)
	return d.Until("the neighbours", d.Model.IsAhead)
}

func TestNeighboursAreEvaluatedAhead(t *testing.T) {
	d := startAhead(t, 3).Press(")").See("[nonprod]")
	d.Until("the neighbours", d.Model.IsAhead).Press("[").See("[L0 defaults]")
	if startEstate(t, estate(), "shop").Press("enter").Model.IsAhead() {
		t.Error("an explorer that was not asked to, as a guest's is not, evaluated ahead")
	}
}

// BenchmarkStep times a key until the screen shows where it leads, the first time that it goes there. The marks follow later.
func BenchmarkStep(b *testing.B) {
	for _, step := range []struct{ name, before, key, shown string }{
		{"environment", "j", ")", "[nonprod]"}, {"layer down", "j", "[", "[L0 "}, {"layer up", "[", "]", "[L1 "},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				d := startAhead(b, 5000).Press(step.before)
				d.Until("the neighbours", func() bool { return d.Model.IsAhead() && !d.Model.Busy() })
				b.StartTimer()
				d.Send(drive.Key(step.key))
				d.Until(step.shown, func() bool { return strings.Contains(d.Screen(), step.shown) })
				d.Model.Close()
			}
		})
	}
}

package app_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// shopWithoutEnv leaves var.env to its pipeline, but for stg, whose file sets another name.
func shopWithoutEnv() map[string]string {
	return map[string]string{
		".git/HEAD": "",
		"shop/main.tf": `variable "about" {}
variable "env" {}
variable "size" {}
resource "acme_server" "web" {
  env   = var.env
  about = var.about
}
resource "acme_backup" "nightly" { count = var.env == "prod" ? 1 : 0 }`,
		"shop/dev.tfvars": "size = 1", "shop/prod.tfvars": "size = 8", "shop/stg.tfvars": "size = 2\nenv = \"aat\"",
	}
}

func TestOneKeyAssumesTheInputThatMostWaitsFor(t *testing.T) {
	d := startEstate(t, shopWithoutEnv(), "shop").Type("prod").Press("enter")
	d.On("var.env", "not set", "1 block", `"prod"?`).See("1 block waiting", "may be wrong")
	d.Press("enter").See("2 resources", "var.env assumed").Lack("waiting", "+1").On("var.about not set")
	find(d, "web").Row("env", `"prod"`, "assumed")
	d.Press("(").See("[dev]", "1 block waiting").Press(")", "z").See("1 block waiting")
}

func TestAnAssumptionGoesToEveryEnvironmentAndIsSaved(t *testing.T) {
	dir, start := estateOnDisk(t, shopWithoutEnv())
	d := start().Type("prod").Press("enter", "A").On("var.about").Press("A").Type("shop").Press("enter", "ctrl+s", "enter")
	d.See("2 other environments")
	if saved := contents(t, dir)["tfpeel.hcl"]; strings.Count(saved, "assume_files") != 3 {
		t.Errorf("saved:\n%s", saved)
	}
	d = find(start().Type("dev").Press("enter"), "web").Row("env", `"dev"`, "assumed").Row("about", `"shop"`, "assumed")
	d.Press(")").See("[stg]").Row("env", `"aat"`, "stg.tfvars:2")
}

func TestTheFirstScreenSaysHowToGetMissingModules(t *testing.T) {
	asked := false
	access := host.Access{FetchAll: func(context.Context, *engine.Project) error { asked = true; return nil }}
	files := drive.FS(map[string]string{
		".git/HEAD": "", ".gitmodules": "[submodule \"kit\"]\r\n\tpath = kit\r\n",
		"shop/dev.tfvars": "", "shop/main.tf": `terraform {
  backend "local" {}
}
module "a" { source = "../kit/a" }
module "b" { source = "../kit/b" }
module "c" { source = "acme/c/aws" }`,
	})
	d := drive.Start(t, offer(files, "shop", access)).On("kit is not checked out").See("git submodule update", "1 error")
	if d.See("D downloads the remote modules").Press("D"); !asked {
		t.Error("D fetched nothing")
	}
}

func TestAFileThatMayBeALayerIsNamedButNotShown(t *testing.T) {
	d := startEstate(t, map[string]string{
		"main.tf":     "variable \"days\" { default = 1 }\nvariable \"pin\" { sensitive = true }\nvariable \"zone\" {}\nresource \"acme_backup\" \"b\" { count = var.days }",
		"prod.tfvars": "days = 2\npin = \"hunter22\"\nzone = 1", "prod-dr.tfvars": "pin = \"other\"\nzone = 2",
	}, ".")
	d.Type("prod-dr").Press("enter").On("var.days", "unknown", "1 block").See("[L2 uncertain]", "prod.tfvars may set it too").Lack("hunter22")
}

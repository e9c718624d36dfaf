package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// useStandIn makes the working folder's bin/terraform the one that get runs, with an empty module cache.
func useStandIn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this needs sh, and a cache folder that XDG_CACHE_HOME moves")
	}
	bin, err := filepath.Abs("bin")
	must(t, err)
	must(t, os.Chmod("bin/terraform", 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

const sizedModule = "variable \"size\" {}\nresource \"terraform_data\" \"vm\" { input = var.size }\n"

func TestReviewOfAVersionBump(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/golden/get.txtar")
	must(t, err)
	call := func(ref string) string {
		return "module \"net\" {\n  source = \"git::https://example.invalid/net.git?ref=" + ref + "\"\n}\n"
	}
	committed(t, map[string]string{"main.tf": call("v1.0.0"), archive.Files[1].Name: string(archive.Files[1].Data)})
	useStandIn(t)
	tfpeel(t, "get").exits(0)
	writeFiles(t, map[string]string{"main.tf": call("v2.0.0")})
	tfpeel(t, "review").exits(0).says("module.net the module is not loaded main.tf:2", "No change could be predicted")
	tfpeel(t, "get").exits(0)
	tfpeel(t, "review").exits(0).says(`main.tf:2 source = "git::https://example.invalid/net.git?ref=v2.0.0" ~ update module.net.terraform_data.a`,
		`"v1.0.0" → "v2.0.0"`).lacks("Not compared")
}

func TestReviewOfTerragruntUnits(t *testing.T) {
	unit := "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\nterraform { source = \"../../modules//vm\" }\n"
	committed(t, map[string]string{
		"modules/vm/main.tf": sizedModule, "root.hcl": "inputs = {\n  size = 1\n}\n",
		"live/dev/terragrunt.hcl": unit, "live/prod/terragrunt.hcl": unit + "inputs = {\n  size = 8\n}\n",
	})
	tfpeel(t, "review").exits(0).says("No changes in 2 environments.")
	writeFiles(t, map[string]string{"root.hcl": "inputs = {\n  size = 2\n}\n"})
	tfpeel(t, "review").exits(0).says("root.hcl:2 size = 2 in live/dev ~ update terraform_data.vm input", "1 to update in 1 of 2")
	runGit(t, "checkout .")
	writeFiles(t, map[string]string{"live/prod/terragrunt.hcl": unit})
	tfpeel(t, "review").exits(0).says("live/prod/terragrunt.hcl:4 (deleted) size = 8 in live/prod")
	runGit(t, "checkout .")
	writeFiles(t, map[string]string{"modules/vm/main.tf": strings.Replace(sizedModule, "input", "triggers_replace", 1)})
	tfpeel(t, "review").exits(0).says("modules/vm/main.tf:2 resource", "2 to replace in 2 of 2")
	runGit(t, "checkout .")
	runGit(t, "mv live/dev live/test") // a unit's state goes by its folder
	tfpeel(t, "review").exits(0).says("new, with 1 instance to create in live/test", "gone; nothing manages its 1 instance")
}

func TestReviewOfAnImport(t *testing.T) {
	const kept = "resource \"terraform_data\" \"kept\" {}\n"
	committed(t, map[string]string{"main.tf": kept})
	writeFiles(t, map[string]string{"main.tf": kept + `resource "aws_s3_bucket" "b" {
  for_each = toset(["old", "new"])
  bucket   = each.key
}
import {
  for_each = toset(["old"])
  to       = aws_s3_bucket.b[each.key]
  id       = each.key
}
`})
	tfpeel(t, "review").exits(0).says(`+ create aws_s3_bucket.b["new"]`, `aws_s3_bucket.b["old"] it is imported`, "1 to create;")
}

func TestReviewOfAMovedRoot(t *testing.T) {
	root := func(key, up string) string {
		return "terraform {\n  backend \"s3\" {\n    key = \"" + key + "\"\n  }\n}\nvariable \"size\" {}\n" +
			"module \"m\" {\n  source = \"" + up + "modules/vm\"\n  size   = var.size\n}\n"
	}
	committed(t, map[string]string{"app/main.tf": root("app", "../"), "app/prod.tfvars": "size = 1\n", "modules/vm/main.tf": sizedModule})
	must(t, os.RemoveAll("app"))
	writeFiles(t, map[string]string{"live/shop/main.tf": root("app", "../../"), "live/shop/prod.tfvars": "size = 2\n"})
	tfpeel(t, "review").exits(0).says("live/shop/prod.tfvars:1 size = 2 ~ update module.m.terraform_data.vm input 1 → 2",
		"the state it is taken to move with the folder, from ../../app").lacks("gone")
	writeFiles(t, map[string]string{"live/shop/main.tf": root("shop", "../../")})
	tfpeel(t, "review").exits(0).says("new, with 1 instance to create", "gone; nothing manages its 1 instance")
}

func TestReviewWithASubmodule(t *testing.T) {
	committed(t, map[string]string{"main.tf": sizedModule})
	library, err := os.Getwd()
	must(t, err)
	call := func(size string) string { return "module \"m\" {\n  source = \"./lib\"\n  size   = " + size + "\n}\n" }
	committed(t, map[string]string{"main.tf": call("1")})
	runGit(t, "-c protocol.file.allow=always submodule add "+library+" lib")
	runGit(t, "commit -m add")
	tfpeel(t, "review").exits(0).says("No changes.")
	writeFiles(t, map[string]string{"main.tf": call("2")})
	tfpeel(t, "review").exits(0).says("input 1 → 2")
	runGit(t, "checkout main.tf")
	writeFiles(t, map[string]string{"lib/main.tf": strings.Replace(sizedModule, "var.size", "var.size + 5", 1)})
	runGit(t, "-C lib commit -am more")
	tfpeel(t, "review").exits(0).says("lib/main.tf:2", "input 1 → 6")
}

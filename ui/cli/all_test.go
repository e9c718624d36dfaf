package cli_test

import "testing"

func TestACountOnAnIDWaitsInAnEnvironment(t *testing.T) {
	inFolder(t, map[string]string{"prod.tfvars": "n = 1\n", "main.tf": `variable "n" {}
resource "terraform_data" "a" {}
resource "terraform_data" "b" { count = terraform_data.a.id == "" ? 0 : var.n }
`})
	tfpeel(t, "check -var-file=prod.tfvars").exits(1).says("Invalid count argument")
	for _, line := range []string{"check --env prod --strict", "check --all --strict"} {
		tfpeel(t, line).exits(0).says("note: count waits for what exists", "main.tf:3", "A first apply would fail")
	}
}

func TestANameThatAnotherRootDeclaresIsNoFinding(t *testing.T) {
	inFolder(t, estateWith(map[string]string{"env/dev.tfvars": estate["env/dev.tfvars"] + "stray = 1\n"}))
	tfpeel(t, "check roots/db --env dev").says("No variable is named stray").lacks("named n")
	tfpeel(t, "check --all").says("No variable is named stray").lacks("named n", "named password")
}

func TestNoFindingIsFromInsideADownloadedModule(t *testing.T) {
	const module = `variable "ports" { default = [53, 53] }
resource "terraform_data" "a" { input = [zipmap(var.ports, ["udp", "tcp"]), { k = 1, k = 2 }] }
`
	call := func(source, more string) string {
		return "module \"m\" {\n  source = \"" + source + "\"\n" + more + "}\n"
	}
	const remote = "git::https://example.invalid/m.git"
	inFolder(t, map[string]string{
		"main.tf": call("./own", ""), "own/main.tf": module, ".terraform/modules/m/main.tf": module,
		".terraform/modules/modules.json": `{"Modules":[{"Key":"m","Source":"` + remote + `","Dir":".terraform/modules/m"}]}`,
	})
	tfpeel(t, "check --strict").exits(1).says("key-collision", "written twice")
	writeFiles(t, map[string]string{"main.tf": call(remote, "")})
	tfpeel(t, "show").says("module.m.terraform_data.a")
	tfpeel(t, "check --strict").exits(0)
	writeFiles(t, map[string]string{"main.tf": call(remote, "  ports = [80, 80]\n")})
	tfpeel(t, "check --strict").exits(1).says("key-collision", "main.tf:3").lacks("written twice")
}

func TestMatrixTellsUnknownsApart(t *testing.T) {
	inFolder(t, map[string]string{"dev.tfvars": `net = "a"`, "stg.tfvars": `net = "a"`, "prod.tfvars": `net = "b"`, "main.tf": `variable "net" {}
resource "terraform_data" "net" { for_each = toset(["a", "b"]) }
resource "terraform_data" "vm" {
  input = { net = terraform_data.net[var.net].id, name = "${terraform_data.net["a"].id}-${var.net}", same = terraform_data.net["a"].id }
}
`})
	tfpeel(t, "matrix terraform_data.vm").exits(0).lacks("input.same").
		says(`input.net ‹terraform_data.net["a"].id› dev, stg`, `‹terraform_data.net["b"].id› prod`, `-b" prod`)
	tfpeel(t, "matrix terraform_data.vm.input.net --json").holds("/rows/0/values/1/environments", `["prod"]`)
}

func TestSARIFPutsEachResultInAFile(t *testing.T) {
	const uri = "/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri"
	inFolder(t, map[string]string{
		"app/main.tf": "provider \"aws\" {}\nvariable \"n\" { default = 1 }\n",
		"tfpeel.hcl":  "format = 1\nenvironment \"x\" {\n  roots = [\"app\"]\n  var_files = [\"gone.tfvars\"]\n}\n",
	})
	tfpeel(t, "check --all --format sarif").exits(1).holds(uri, `"tfpeel.hcl"`)
	tfpeel(t, "check app -var stray=1 --format sarif").exits(1).holds(uri, `"app/main.tf"`)
}

package cli_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestShow(t *testing.T) {
	inFolder(t, fleet)
	text := tfpeel(t, "show -var-file=big.tfvars").exits(0).says(
		"0 defaults › 1 big.tfvars", `google_compute_disk.data["index"] main.tf:9`, "size 200 big.tfvars:2",
		"output.zone", "4 instances, 1 output, 1 block switched off",
	).lacks("\x1b")
	if bare := tfpeel(t, "-var-file=big.tfvars"); bare.stdout != text.stdout {
		t.Errorf("with no terminal, tfpeel differs from tfpeel show:\n%s", bare.stdout)
	}
	tfpeel(t, "show --json -var-file=b.tfvars").exits(0).holds(
		"/format_version", `"1.0"`, "/diagnostics", "[]", "/modules", "[]",
		"/layers/1", `{"index":1,"kind":"file","name":"b.tfvars"}`,
		"/instances/1/address", `"google_compute_disk.data[\"logs\"]"`,
		"/instances/1/values", `{"name":"logs","size":10,"zone":"b"}`,
		"/instances/2/unknown/project", "true", "/instances/2/sensitive/metadata/token", "true",
		"/outputs/zone", `{"sensitive":false,"unknown":false,"value":"b"}`,
	)
}

func TestShowKeepsManyInstancesInOrder(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": "resource \"terraform_data\" \"d\" {\n  count = 2500\n  input = count.index\n}\n"})
	shown := tfpeel(t, "show --json").exits(0).holds("/instances/2500", "null")
	for _, index := range []string{"0", "511", "512", "1024", "2499"} {
		shown.holds("/instances/"+index+"/values/input", index)
	}
}

func TestShowModules(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf":      "module \"m\" {\n  source = \"git::https://example.com/m?ref=v1\"\n  size   = 3\n}\n",
		"copy/main.tf": "variable \"size\" {}\nresource \"terraform_data\" \"d\" { input = var.size }\n",
	})
	tfpeel(t, "show").exits(0).says("not loaded: git::https://example.com/m?ref=v1", "size 3 main.tf:3")
	tfpeel(t, "show --json").holds("/modules/0/loaded", "false", "/modules/0/inputs", `{"size":3}`, "/instances", "[]")
	tfpeel(t, "show --json --module git::https://example.com/m?ref=v1=copy").holds(
		"/modules/0/loaded", "true", "/instances/0/address", `"module.m.terraform_data.d"`)
}

func TestWhy(t *testing.T) {
	inFolder(t, fleet)
	const ask = `why google_compute_disk.data["logs"].zone -var-file=b.tfvars -var-file=big.tfvars`
	tfpeel(t, ask).exits(0).says(`zone = "c"`, `from big.tfvars:1 "c" layer 2`, "overrides", `b.tfvars:1 "b" layer 1`)
	tfpeel(t, ask+" --json").holds(
		"/leaves/0/value", `"c"`, "/leaves/0/origins/0/file", `"big.tfvars"`, "/leaves/0/origins/0/line", "1",
		"/leaves/0/origins/0/layer", "2", "/leaves/1", "null",
	)
	tfpeel(t, "why terraform_data.bastion").exits(0).says("has no instance", "var.bastion")
	tfpeel(t, "why terraform_data.bastion --json").holds("/leaves", "[]", "/absent/address", `"terraform_data.bastion"`)
	tfpeel(t, "why var.zoen").exits(2).says("nothing is at var.zoen", "var.zone")
	tfpeel(t, "why").exits(2).says("why needs ADDRESS")
}

func TestUses(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "uses var.zone").exits(0).says(`google_compute_instance.vm.zone "a"`)
	tfpeel(t, "uses big.tfvars:2 -var-file=big.tfvars").exits(0).says(`google_compute_disk.data["index"].size 200`)
	tfpeel(t, "uses var.token --json").holds("/uses/0/role", `"value"`, "/uses/0/sensitive", "true")
}

func TestLayers(t *testing.T) {
	inFolder(t, fleet)
	const ask = "layers -var-file=typo.tfvars -var-file=big.tfvars"
	tfpeel(t, ask).exits(0).says(
		"0 defaults 3 instances", "no such variable", "2 big.tfvars 4 instances, 1 added",
		`+ google_compute_disk.data["index"]`, "size 10 → 20",
	)
	tfpeel(t, ask+" --json").holds("/layers/1/changes", "[]", "/layers/2/instances", "4", "/layers/2/settings/0/variable", `"zone"`)
	tfpeel(t, ask+" --layer 1").lacks("big.tfvars")
}

func TestDisks(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "disks").exits(0).says("google_compute_instance.vm", "logs 10 GB", "by reference")
	tfpeel(t, "disks --json").holds("/machines/0/disks/1/size_gb", "10", "/machines/0/disks/1/link", `"reference"`, "/unattached", "[]")
}

func TestUnknownsAndAssumptions(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "unknowns").exits(0).says("--assume 'data.google_client_config.me.project=")
	tfpeel(t, "unknowns --json").holds("/format_version", `"1.0"`).says("data.google_client_config.me")
	tfpeel(t, `eval google_compute_instance.vm.project --assume data.google_client_config.me.project="p"`).exits(0).says(`"p"`)
}

func TestEval(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "eval", "[for name, size in var.sizes : size * 2]").exits(0).says("[ 20, ]")
	tfpeel(t, `eval each.value --in google_compute_disk.data["logs"] --json`).exits(0).holds("/value", "10", "/type", `"number"`)
	tfpeel(t, "eval", "-1 + 3").exits(0).says("2")
	tfpeel(t, "eval var.nothing").exits(1).says("error:", "nothing")
	tfpeel(t, "eval 1 --in terraform_data.nothing").exits(2)
	tfpeel(t, "eval 1 + 2").exits(2).says(`unexpected argument "+"`)
}

func TestDiff(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "diff --left b.tfvars --right b.tfvars --right big.tfvars").exits(0).says(
		"+ right b.tfvars, big.tfvars", `+ google_compute_disk.data["index"]`, `zone - "b" b.tfvars:1 + "c" big.tfvars:1`)
	tfpeel(t, "diff --left-workspace dev --right-workspace prod --json").exits(0).holds(
		"/changes/0/leaves/0/address", `"google_compute_instance.vm.name"`,
		"/changes/0/leaves/0/before/value", `"vm-dev"`, "/changes/0/leaves/0/after/value", `"vm-prod"`)
	tfpeel(t, "diff --left b.tfvars --right b.tfvars").exits(0).says("No instance and no output differs")
	tfpeel(t, "diff").exits(2).says("diff needs --left")
	tfpeel(t, "diff --left absent.tfvars").exits(2).says("absent.tfvars")
}

func TestCheck(t *testing.T) {
	dir := inFolder(t, fleet)
	tfpeel(t, "check --strict").exits(0).says("No errors and no findings")
	const typo = "check -var-file=typo.tfvars"
	tfpeel(t, typo).exits(0).says("warning:", "[undeclared-variable]", `1 │ zoen = "d"`, "^^^^", "1 warning")
	tfpeel(t, typo+" --strict").exits(1)
	tfpeel(t, typo+" --strict --ignore undeclared-variable").exits(0).lacks("zoen")
	tfpeel(t, typo+" --format json").holds(
		"/diagnostics/0/code", `"undeclared-variable"`, "/diagnostics/0/range/start", `{"column":1,"line":1}`)
	tfpeel(t, typo+" --format xml").exits(2).says("expected text, json or sarif")

	t.Chdir(filepath.Dir(dir))
	tfpeel(t, typo+" --format sarif", filepath.Base(dir)).exits(0).holds(
		"/version", `"2.1.0"`, "/runs/0/tool/driver/rules/0/id", `"undeclared-variable"`, "/runs/0/results/0/level", `"warning"`,
		"/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri", `"`+filepath.Base(dir)+`/typo.tfvars"`)
}

func TestErrorsLeaveTheOutputComplete(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `locals { sizes = { a = 1 } }
resource "terraform_data" "d" {
  for_each = toset(["a", "b"])
  input    = local.sizes[each.key]
}
`})
	tfpeel(t, "show").exits(1).says(
		`terraform_data.d["a"]`, "input 1", "error: Invalid index", "4 │ input = local.sizes[each.key]", `in terraform_data.d["b"]`)
	tfpeel(t, "show --json").exits(1).holds("/diagnostics/0/severity", `"error"`, "/instances/0/values/input", "1")
	tfpeel(t, "why local.sizes").exits(1).says("local.sizes.a = 1", "The configuration has 1 error")
	tfpeel(t, "check").exits(1).says("Invalid index")
}

func TestDemo(t *testing.T) {
	inFolder(t, nil)
	tfpeel(t, "demo").exits(0).says("disks", "secrets", "egress", "inventory")
	tfpeel(t, "demo --json").holds("/samples/0/name", `"basics"`)
	embedded := tfpeel(t, "demo secrets").exits(0).says("kubernetes_secret_v1.cluster").lacks("example-token")
	tfpeel(t, "demo nothing").exits(2).says("the samples are basics")
	tfpeel(t, "demo --export out").exits(2).says("needs a sample's name")

	const layers = "-var-file=shared.tfvars -var-file=eu.tfvars -var-file=eu-live.tfvars"
	tfpeel(t, "demo secrets --export out").exits(0).says("tfpeel out " + layers)
	for _, line := range []string{"out " + layers, "--tour out/tour.hcl", "out --tour out/tour.hcl"} {
		if exported := tfpeel(t, line).exits(0); exported.stdout != embedded.stdout {
			t.Errorf("tfpeel %s differs from the embedded sample:\n%s", line, exported.stdout)
		}
	}
}

func TestExportNeverOverwrites(t *testing.T) {
	inFolder(t, map[string]string{"out/versions.tf": "mine"})
	tfpeel(t, "demo disks --export out").exits(2).says("versions.tf exists already")
	entries, _ := os.ReadDir("out")
	if text, _ := os.ReadFile("out/versions.tf"); string(text) != "mine" || len(entries) != 1 {
		t.Errorf("the folder has %d files, and versions.tf holds %q", len(entries), text)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	inFolder(t, nil)
	tfpeel(t, "--help").exits(0).says("Examples: tfpeel demo", "serve", "--var-file").lacks("lock-timeout")
	tfpeel(t, "why --help").exits(0).says("tfpeel why ADDRESS", "Examples:", "--layer")
	tfpeel(t, "check --help").exits(0).says("Codes for --ignore:", "disk-conflict: ")
	tfpeel(t, "--version").exits(0).says("tfpeel version")
	tfpeel(t, "completion bash").exits(0).says("complete ", "tfpeel")
	tfpeel(t, "--generate-shell-completion").exits(0).says("unknowns")
}

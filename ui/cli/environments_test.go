package cli_test

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"
)

// estate has two roots that share a module and the files of two environments.
var estate = map[string]string{
	".git/HEAD": "",
	"modules/m/main.tf": `variable "n" {}
resource "terraform_data" "part" { count = var.n }
`,
	"roots/app/main.tf": `provider "aws" {}
variable "size" { default = "none" }
variable "n" { default = 0 }
variable "zone" {}
variable "from_ci" {}
module "m" {
  source = "../../modules/m"
  n      = var.n
}
resource "terraform_data" "web" { input = { size = var.size, zone = var.zone, ci = var.from_ci } }
`,
	"roots/db/main.tf": `provider "aws" {}
variable "size" {}
variable "password" { sensitive = true }
resource "terraform_data" "db" { input = [var.size, var.password] }
`,
	"env/dev.tfvars":  "size = \"small\"\nn = 1\npassword = \"" + secret + "\"\n",
	"env/prod.tfvars": "size = \"large\"\nn = 2\npassword = \"" + secret + "\"\nzone = \"a\"\n",
}

func estateWith(more map[string]string) map[string]string {
	files := maps.Clone(estate)
	maps.Copy(files, more)
	return files
}

func TestEnvGivesItsInputsUnderThoseTyped(t *testing.T) {
	inFolder(t, estate)
	tfpeel(t, "eval var.size -chdir=roots/app --env prod").exits(0).says(`"large"`)
	tfpeel(t, "eval var.size -chdir=roots/app --env prod -var size=typed").exits(0).says(`"typed"`)
	tfpeel(t, "show roots/app --env prod").exits(0).lacks("dev.tfvars", secret)
	tfpeel(t, "show roots/app --env prd").exits(2).says(`no environment "prd" here, only dev, prod`)
	tfpeel(t, "serve roots/app --env prd").exits(2).says(`no environment "prd"`)
	tfpeel(t, "show --env prod").exits(2).says("2 roots", "roots/app, roots/db", "-chdir")
}

func TestWithNoEnvTheInputsAreTerraforms(t *testing.T) {
	inFolder(t, estateWith(map[string]string{"roots/app/only.tfvars": "size = \"x\"\n"}))
	tfpeel(t, "show roots/app --json").exits(1).holds("/layers/1", "null", "/diagnostics/0/summary", `"No value for required variable"`)
	tfpeel(t, "eval var.size -chdir=roots/app").says(`"none"`)
}

func TestDiffNeverStacksEnvironments(t *testing.T) {
	inFolder(t, estate)
	tfpeel(t, "diff roots/app --left-env prod --right-env dev").exits(0).
		says(`- "large"`, `+ "small"`, `input.zone - "a"`, "module.m.terraform_data.part[1]")
}

func TestAFolderForEachEnvironment(t *testing.T) {
	root := "provider \"aws\" {}\nresource \"terraform_data\" \"x\" { input = %q }\n"
	inFolder(t, map[string]string{".git/HEAD": "", "envs/a/main.tf": fmt.Sprintf(root, "one"), "envs/b/main.tf": fmt.Sprintf(root, "two")})
	tfpeel(t, "matrix").exits(0).says(`input "one" a envs/a/main.tf:2 "two" b envs/b/main.tf:2`)
	tfpeel(t, "diff --left-env a --right-env b").exits(0).says(`- "one"`, `+ "two"`)
	tfpeel(t, "show envs/a --env b").exits(0).says(`"two"`)
}

func TestMatrixOfThirtyEnvironmentsStaysShort(t *testing.T) {
	files := map[string]string{"main.tf": "variable \"name\" {}\nvariable \"size\" { default = 1 }\n"}
	for i := range 30 {
		files[fmt.Sprintf("env/e%02d.tfvars", i)] = fmt.Sprintf("name = \"n%d\"\n", i)
	}
	files["env/e07.tfvars"] += "size = 2\n"
	inFolder(t, files)
	result := tfpeel(t, "matrix").exits(0).says("1 the other 29 main.tf:2 (default) 2 e07 env/e07.tfvars:2", "25 more values")
	if lines := strings.Count(result.stdout, "\n"); lines > 20 {
		t.Errorf("%d lines:\n%s", lines, result.stdout)
	}
	tfpeel(t, "matrix var.name").exits(0).says(`"n29" e29`).lacks("var.size")
	tfpeel(t, "matrix var.nmae").exits(2).says("var.name")
	tfpeel(t, "matrix --env e01,e02 --json").holds("/environments", `["e01","e02"]`, "/rows/1", "null")
}

func TestMatrixDoesNotCallAnUnexpandedInstanceAbsent(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf":  "variable \"n\" {}\nvariable \"x\" {}\nresource \"terraform_data\" \"a\" { count = var.n }\n",
		"a.tfvars": "n = 1", "b.tfvars": "n = 0", "c.tfvars": "x = 1",
	})
	tfpeel(t, "matrix terraform_data.a").says("terraform_data.a[0] exists a may exist c absent b")
}

func TestCheckAll(t *testing.T) {
	inFolder(t, estate)
	result := tfpeel(t, "check --all").exits(0).lacks("undeclared-variable", secret).
		says("warning: Required variable is set only in other environments roots/app/main.tf:4", "envs roots/app: dev, prod", "4 environments")
	if got := strings.Count(result.stdout, "var.from_ci, so"); got != 1 {
		t.Errorf("one cause is reported %d times:\n%s", got, result.stdout)
	}
	tfpeel(t, "check --all --strict").exits(1)
	tfpeel(t, "check --all --env prod --strict").exits(0).says("2 environments")
	tfpeel(t, "check roots/app --env dev --strict").exits(1).says("it is set in prod")
	tfpeel(t, "check --all --format sarif").exits(0).holds("/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri", `"roots/app/main.tf"`)
}

func TestOneBrokenRootSpoilsOnlyItself(t *testing.T) {
	inFolder(t, estateWith(map[string]string{
		"roots/bad/main.tf": "provider \"aws\" {}\nlocals {\n  a = \n}\n",
		"tfpeel.hcl":        "format = 1\nenvironment \"x\" {\n  roots = [\"roots/db\"]\n  var_files = [\"gone.tfvars\"]\n}\n",
	}))
	tfpeel(t, "check --all").exits(1).says("roots/bad/main.tf:3", `tfpeel.hcl:2: environment "x": cannot read the var-file`, "roots/app: dev")
	tfpeel(t, "find large --all").exits(1).says("terraform_data.web.input.size", "env/prod.tfvars:1", "2 errors")
}

func TestFindNeverMatchesASecret(t *testing.T) {
	inFolder(t, estate)
	tfpeel(t, "find hunter2 --all").exits(0).says("0 values found")
	tfpeel(t, "find hunter2 -chdir=roots/db --env dev --show-sensitive").exits(0).says("terraform_data.db.input[1]")
	tfpeel(t, "layers roots/app --env dev").says("var.password").lacks(secret)
}

func TestEnvsWriteNeverOverwrites(t *testing.T) {
	inFolder(t, estate)
	tfpeel(t, "envs --write").exits(0).says("Wrote 4 environments")
	tfpeel(t, "envs --json").exits(0).holds("/environments/3/declared", "true", "/environments/3/var_files", `["env/prod.tfvars"]`)
	const mine = "format = 1 # mine\n"
	if err := os.WriteFile("tfpeel.hcl", []byte(mine), 0o644); err != nil {
		t.Fatal(err)
	}
	tfpeel(t, "envs --write").exits(2).says("exists already")
	if text, _ := os.ReadFile("tfpeel.hcl"); string(text) != mine {
		t.Errorf("the file is now %q", text)
	}
}

func TestTheRestOfAPlansCommandLine(t *testing.T) {
	inFolder(t, fleet)
	tfpeel(t, "show -state-out=x -backup - -consolidate-warnings=false -consolidate-errors -deprecation=module:local").exits(0)
	tfpeel(t, "check --ignore lexical").exits(2).says("no finding has that code", "lexical-order")
}

func TestUnderChdirCwdIsTheShellsFolder(t *testing.T) {
	inFolder(t, map[string]string{"a/main.tf": "", "here.txt": "shell"})
	tfpeel(t, `eval file("${path.cwd}/here.txt") -chdir=a`).exits(0).says(`"shell"`)
}

func TestALinkedFolderResolvesParentsFromItsTarget(t *testing.T) {
	inFolder(t, map[string]string{
		"real/root/main.tf": `module "m" { source = "./m" }`, "real/name.txt": "root's",
		"lib/m/main.tf": `module "n" { source = "../n" }`, "lib/n/main.tf": `output "o" { value = file("${path.module}/../name.txt") }`, "lib/name.txt": "lib's",
	})
	for link, target := range map[string]string{"link": "real/root", "real/root/m": "../../lib/m"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	tfpeel(t, `eval file("../name.txt") -chdir=link`).says(`"root's"`)
	tfpeel(t, `why module.m.module.n.output.o -chdir=link`).exits(0).says(`"lib's"`)
}

func TestANamedFileMayBeAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no /dev/fd")
	}
	inFolder(t, estate)
	pipe := func(text string) string {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = reader.Close() })
		fmt.Fprint(writer, text)
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("/dev/fd/%d", reader.Fd())
	}
	const piped, state = `size = "piped"`, `{"version": 4, "resources": []}`
	tfpeel(t, "eval var.size -chdir=roots/app --env prod", "-var-file="+pipe(piped), "--state="+pipe(state)).exits(0).says(`"piped"`)
	tfpeel(t, "find piped --all", "-var-file="+pipe(piped)).exits(0).says("in 4 of 4 environments")
	tfpeel(t, "diff roots/app --left-env dev --right-env prod", "-var-file="+pipe(piped)).exits(0).lacks("input.size")
}

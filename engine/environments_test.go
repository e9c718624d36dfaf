package engine_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// repository makes a checkout from names and texts.
func repository(namesAndTexts ...string) fstest.MapFS {
	fsys := fstest.MapFS{".git/HEAD": {}}
	for i := 0; i < len(namesAndTexts); i += 2 {
		fsys[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return fsys
}

// rootWith is a root module that declares variables.
func rootWith(variables ...string) string {
	text := "terraform {\n  backend \"local\" {}\n}\nresource \"terraform_data\" \"x\" {}\n"
	for _, name := range variables {
		text += "variable \"" + name + "\" {}\n"
	}
	return text
}

func describeEnvironments(all []model.Environment) (lines []string) {
	for _, e := range all {
		words := append([]string{e.Root, e.Name}, e.VarFiles...)
		if e.Label != e.Name {
			words = append(words, "label="+e.Label)
		}
		if e.Workspace != "" {
			words = append(words, "workspace="+e.Workspace)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestDiscoveryFindsEachLayout(t *testing.T) {
	const a, b = "a = 1\n", "b = 1\n"
	for name, test := range map[string]struct {
		fsys fstest.MapFS
		dir  string
		want []string
	}{
		"files in and below the root": {repository(
			"main.tf", rootWith("a"), "terraform.tfvars", a, "x.auto.tfvars", a, "dev.tfvars", a, "environments/prod.tfvars", a,
			"config/stg.tfvars.json", `{"a": 1}`, "terraform.example.tfvars", a, "tests/basic.tfvars", a,
		), ".", []string{". dev dev.tfvars", ". prod environments/prod.tfvars", ". stg config/stg.tfvars.json"}},
		"projects": {
			repository("aws/main.tf", rootWith("a"), "aws/projects/acme.tfvars", a, "aws/projects/zeta.tfvars", "\ufeffa = 2\r\n"),
			".", []string{"aws acme aws/projects/acme.tfvars", "aws zeta aws/projects/zeta.tfvars"},
		},
		"a folder of files, with the backend's": {repository(
			"r/main.tf", rootWith("a", "key"), "r/env/weu-prod/terraform.tfvars", a, "r/env/weu-dev/terraform.tfvars", a,
			"r/env/weu-prod/backend.tfvars", "key = 1\nbucket = 2\nregion = 3\n",
		), "r", []string{"r weu-dev r/env/weu-dev/terraform.tfvars", "r weu-prod r/env/weu-prod/terraform.tfvars"}},
		"one file for the roots that declare half of it": {repository(
			"components/x/main.tf", rootWith("a"), "components/y/main.tf", rootWith("b"), "components/z/main.tf", rootWith("c"),
			"environments/variables.tf", `variable "a" {}`, "environments/prod/prod.tfvars", a+b,
		), ".", []string{
			"components/x prod environments/prod/prod.tfvars", "components/y prod environments/prod/prod.tfvars", "components/z default",
		}},
		"a shared file with a few names for one more root": {repository(
			"x/main.tf", rootWith("a", "b"), "y/main.tf", rootWith("a", "b"), "z/main.tf", rootWith("c"), "env/prod.tfvars", a+b+"c = 1",
		), "z", []string{"z prod env/prod.tfvars"}},
		"a folder named after the root, seen from the root": {repository(
			"components/x/main.tf", rootWith("a"), "components/y/main.tf", rootWith("a"),
			"environments/x/prod.tfvars", a, "environments/x/dev.tfvars", a, "environments/y/prod.tfvars", a,
		), "components/x", []string{"components/x dev environments/x/dev.tfvars", "components/x prod environments/x/prod.tfvars"}},
		"a common file and one named after the root": {repository(
			"deployments/x/main.tf", rootWith("a", "b"), "deployments/y/main.tf", rootWith("b"),
			"variables/prod/common.tfvars", a, "variables/prod/x.tfvars", b, "variables/prod/y.tfvars", b, "variables/test/common.tfvars", a,
		), ".", []string{
			"deployments/x prod variables/prod/common.tfvars variables/prod/x.tfvars", "deployments/y prod variables/prod/y.tfvars",
		}},
		"the parts of one environment, but never alternatives": {repository(
			"main.tf", rootWith("a", "b"), "env/dev/net.tfvars", a, "env/dev/vms.tfvars", b, "env/prod/eu.tfvars", a, "env/prod/us.tfvars", a,
		), ".", []string{". dev env/dev/net.tfvars env/dev/vms.tfvars", ". prod-eu env/prod/eu.tfvars", ". prod-us env/prod/us.tfvars"}},
		"names that extend each other": {repository(
			"main.tf", rootWith("a", "b", "c"), "common.tfvars", "c = 1", "eu.tfvars", a+b, "eu-prod.tfvars", b, "eu-dev.tfvars", b,
			"vars/us.tfvars", a, "vars/us/prod.tfvars", b,
		), ".", []string{
			". eu-dev common.tfvars eu.tfvars eu-dev.tfvars", ". eu-prod common.tfvars eu.tfvars eu-prod.tfvars",
			". us-prod common.tfvars vars/us.tfvars vars/us/prod.tfvars",
		}},
		"a copy with a longer name is no layer": {
			repository("main.tf", rootWith("a", "b"), "prod.tfvars", a+b, "prod-dr.tfvars", a+b, "pre-prod.tfvars", b),
			".", []string{". pre-prod pre-prod.tfvars", ". prod prod.tfvars", ". prod-dr prod-dr.tfvars"},
		},
		"a file that alone sets its variables": {
			repository("main.tf", rootWith("a", "b"), "tags.tfvars", a, "dev.tfvars", b, "prod.tfvars", b),
			".", []string{". dev tags.tfvars dev.tfvars", ". prod tags.tfvars prod.tfvars"},
		},
		"files that all set different variables": {
			repository("main.tf", rootWith("a", "b"), "db.tfvars", a, "net.tfvars", b), ".", []string{". net db.tfvars net.tfvars"},
		},
		"one file of which no root declares half": {repository(
			"c/x/main.tf", rootWith("s", "a"), "c/y/main.tf", rootWith("s", "b"), "c/z/main.tf", rootWith("s"),
			"other/main.tf", rootWith()+`variable "s" { default = 1 }`, "env/prod.tfvars", a+b+"s = 1\nc = 1\nd = 1",
		), ".", []string{"c/x prod env/prod.tfvars", "c/y prod env/prod.tfvars", "c/z prod env/prod.tfvars", "other default"}},
		"a folder for each environment": {repository(
			"live/dev/app/main.tf", rootWith()+`module "m" { source = "../../../m" }`, "live/prod/app/main.tf", rootWith(),
			"live/prod/app/terraform.tfvars", a, "live/prod/dns/main.tf", rootWith(), "m/main.tf", `provider "aws" {}`+"\nlocals {}\n",
		), ".", []string{"live/dev/app default label=dev", "live/prod/app default label=prod", "live/prod/dns default"}},
		"folders with more in their names": {
			repository("dns-prod/main.tf", rootWith(), "dns-staging/main.tf", rootWith(), "vpn-prod/main.tf", rootWith()),
			".", []string{"dns-prod default label=prod", "dns-staging default label=staging", "vpn-prod default"},
		},
		"workspaces": {repository(
			"a/main.tf", rootWith()+`locals { size = { dev = 1, prod = 2 }[terraform.workspace] }`,
			"b/main.tf", rootWith("a")+`locals { big = terraform.workspace == "prod" }`, "b/prod.tfvars", a, "b/qa.tfvars", a,
		), ".", []string{"a dev workspace=dev", "a prod workspace=prod", "b prod b/prod.tfvars workspace=prod", "b qa b/qa.tfvars"}},
		"workspaces of roots that lie in a folder named environments": {repository(
			"environments/a/main.tf", rootWith()+`locals { size = { a-dev = 1, a-prod = 2 }[terraform.workspace] }`,
			"environments/b/main.tf", rootWith("a")+`locals { big = terraform.workspace == "b-prod" }`, "environments/b/dns.tfvars", a,
			"environments/c/main.tf", rootWith("a")+`locals { big = terraform.workspace == "c-prod" }`, "environments/c/prod.tfvars", a,
		), ".", []string{
			"environments/a a-dev workspace=a-dev", "environments/a a-prod workspace=a-prod",
			"environments/b b-prod environments/b/dns.tfvars workspace=b-prod",
			"environments/c prod environments/c/prod.tfvars label=c workspace=c-prod",
		}},
		"Terragrunt units": {repository(
			"root.hcl", "", "m/main.tf", rootWith(), "live/eu/db/terragrunt.hcl", `terraform { source = "../../../m" }`,
			"live/us/db/terragrunt.hcl", `terraform { source = "../../../m" }`, "live/us/db/.terragrunt-cache/x/terragrunt.hcl", "",
		), ".", []string{"live/eu/db default label=eu", "live/us/db default label=us"}},
		"no backend and no provider": {
			repository("app/main.tf", `module "m" { source = "../m" }`, "m/main.tf", "locals {}", "versions.tf", "terraform {}"),
			".", []string{"app default"},
		},
		"JSON and comments": {repository(
			"j/main.tf.json", `{"provider": {"aws": {}}, "variable": {"a": {}}}`, "j/dev.tfvars", a,
			"k/main.tf", rootWith()+"# source = \"../j\"\n",
		), ".", []string{"j dev j/dev.tfvars", "k default"}},
		"hidden folders and caches": {repository(
			"main.tf", rootWith("a"), ".terraform/modules/m/main.tf", rootWith(), "node_modules/x/main.tf", rootWith(), ".old/dev.tfvars", a,
		), ".", []string{". default"}},
	} {
		t.Run(name, func(t *testing.T) {
			all := must(engine.Open(test.fsys, engine.Options{Dir: test.dir}).Environments(t.Context(), ""))(t)
			if diff := cmp.Diff(test.want, describeEnvironments(all)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnAmbiguousStackLeavesInDoubtWhatAnotherFileWouldSet(t *testing.T) {
	const a, b, c = "a = 1\n", "b = 1\n", "c = 1\n"
	for name, test := range map[string]struct {
		files []string
		want  string
	}{
		"a copy that leaves one out": {[]string{"prod.tfvars", a + b + c, "prod-dr.tfvars", a + b}, "prod: prod-dr:c"},
		"a second dimension":         {[]string{"prod.tfvars", a, "eu.tfvars", b, "us.tfvars", b}, "eu:a prod:b us:a"},
		"a layer that may be on top": {[]string{"prod.tfvars", a + b, "prod-eu.tfvars", c}, "prod:c prod-eu:"},
		"two bases in either order":  {[]string{"prod.tfvars", a + b, "eu.tfvars", a, "eu-prod.tfvars", c}, "eu-prod:a prod:c"},
		"tenants with few settings":  {[]string{"acme.tfvars", a + b, "zeta.tfvars", a + c}, "acme: zeta:"},
		"stages with few settings":   {[]string{"dev.tfvars", a, "prod.tfvars", b, "ptl.tfvars", a + b}, "dev: prod: ptl:"},
		"a root's own and a shared":  {[]string{"prod.tfvars", a, "../env/prod.tfvars", a + b}, "prod:b"},
	} {
		fsys := repository("r/main.tf", rootWith("a", "b", "c"))
		for file := range slices.Chunk(test.files, 2) {
			fsys[path.Join("r", file[0])] = &fstest.MapFile{Data: []byte(file[1])}
		}
		var got []string
		for _, e := range must(engine.Open(fsys, engine.Options{Dir: "r"}).Environments(t.Context(), ""))(t) {
			got = append(got, e.Name+":")
			for _, variable := range e.Uncertain {
				got[len(got)-1] += variable.Name
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// A link to a folder is not followed. One that should lead to a var-file is an environment, which fails when it is opened.
func TestDiscoverySurvivesLinksThatLoop(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, repository("r/main.tf", rootWith())); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"r/up": "..", "r/self.tfvars": "self.tfvars"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	all, err := engine.Open(os.DirFS(dir), engine.Options{}).Environments(t.Context(), "")
	if got := describeEnvironments(all); err != nil || !slices.Equal(got, []string{"r self r/self.tfvars"}) {
		t.Fatalf("got %q, %v", got, err)
	}
	if _, err := engine.Open(os.DirFS(dir), engine.Options{}).Load(all[0]); err == nil {
		t.Error("the environment loads without its file")
	}
}

// The fixture is frozen: a file that a team has committed must keep its meaning.
func TestFormat1KeepsOpening(t *testing.T) {
	frozen, err := os.ReadFile("testdata/environments/format1.hcl")
	if err != nil {
		t.Fatal(err)
	}
	text := string(frozen)
	for name, variant := range map[string]string{
		"clean": text, "CRLF and BOM": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "no last newline": strings.TrimSpace(text),
	} {
		t.Run(name, func(t *testing.T) {
			r := engine.Open(repository(
				"tfpeel.hcl", variant, "components/app/main.tf", rootWith("a", "env", "part")+`module "n" { source = "git::https://example.com/network.git" }`,
				"components/app/found.tfvars", "a = 0", "other/main.tf", rootWith(), "network/main.tf", `output "id" { value = "n1" }`,
				"environments/prod/common.tfvars", "a = 1\nenv = \"x\"", "environments/prod/app.tfvars", "a = 2", "environments/prod/assumed.hcl", "",
			), engine.Options{Inputs: []engine.Input{{Var: "a=3"}}})
			all, err := r.Environments(t.Context(), "")
			if err != nil {
				t.Fatal(err)
			}
			want := []string{
				"components/app prod environments/prod/common.tfvars environments/prod/app.tfvars workspace=prod", "components/app 東京", "other default",
			}
			if diff := cmp.Diff(want, describeEnvironments(all)); diff != "" {
				t.Fatal(diff)
			}
			project := must(r.Load(all[0]))(t)
			if !slices.Equal(project.Ignored(), []string{"lexical-order"}) {
				t.Errorf("ignores %q", project.Ignored())
			}
			s := last(t, project)
			for address, want := range map[string]string{
				"var.env": `"prod" ../../tfpeel.hcl:8`, "var.part": `"app" ../../tfpeel.hcl:9`, "var.a": `"3" `, "module.n.output.id": `"n1" ../../network/main.tf:1`,
			} {
				leaves, err := s.Why(t.Context(), address)
				if err != nil {
					t.Fatal(err)
				}
				if got := fmt.Sprint(leaves[0].Value, " ", leaves[0].Origins[0].Place); got != want {
					t.Errorf("%s is %s, want %s", address, got, want)
				}
			}
		})
	}
}

func TestAMistakeInTheFileGetsItsLineAndCause(t *testing.T) {
	block := func(line string) string { return "format = 1\nenvironment \"a\" {\n" + line + "\n}\n" }
	for text, want := range map[string]string{
		"":                              "1: Missing format",
		"\nformat = 2\nnew = 1":         "2: Unsupported format",
		"\xff\xfef\x00o\x00":            "saved as UTF-16",
		"format = 1\rignore = []\r":     "carriage return",
		"# ours\rformat = 1\r":          "carriage return",
		"format = 1\nenvironments {}":   `2: Unsupported block type. Blocks of type "environments" are not expected here. Did you mean "environment"?`,
		"format = 1\nenvironment {}":    "2: Missing name for environment",
		"format = 1\nmodule \"x\" {}":   "2: Missing required argument",
		"format = 1\nignore = [\"no\"]": "2: Unknown code",
		block(`var_file = []`):          `3: Unsupported argument. An argument named "var_file" is not expected here. Did you mean "var_files"?`,
		block(`var_files = "x"`):        "3: List required",
		block(`var_files = [null]`):     "3: Text required",
		block(`var_files = [root.x]`):   "3: Unsupported attribute",
		block(`var_files = ["a" "b"]`):  "3: Missing item separator",
		block(`vars = []`):              "3: Map required",
		block(`vars = { a = f() }`):     "3: Function calls not allowed",
		block(`vars = { a=1, a=2 }`):    "3: Duplicate variable",
		block(`roots = ["nope/*"]`):     "3: No such root",
		block(`roots = ["../x"]`):       "3: Root outside the folder",
		block("}\nenvironment \"a\" {"): "4: Duplicate environment",
	} {
		all, err := engine.Open(repository("main.tf", rootWith(), "tfpeel.hcl", text), engine.Options{}).Environments(t.Context(), "")
		if err == nil || !strings.HasPrefix(err.Error(), "tfpeel.hcl:") || !strings.Contains(err.Error(), want) || len(all) != 1 {
			t.Errorf("%q gives %d environments and %v, want %s", text, len(all), err, want)
		}
	}
}

func TestWrittenEnvironmentsReadBackTheSame(t *testing.T) {
	fsys := repository("env/common.tfvars", "a = 1")
	for _, root := range []string{"x", "y", `we"ird ${a} [1] 東`} {
		maps.Copy(fsys, repository(
			"roots/"+root+"/main.tf", rootWith("a"), "roots/"+root+"/%{if}.tfvars", "a = 1", "env/prod/"+root+".tfvars", "a = 1",
		))
	}
	found, err := engine.Open(fsys, engine.Options{}).Environments(t.Context(), "")
	if err != nil || len(found) != 6 {
		t.Fatal(found, err)
	}
	text := engine.Open(fsys, engine.Options{}).Format(found)
	fsys["tfpeel.hcl"] = &fstest.MapFile{Data: text}
	declared, err := engine.Open(fsys, engine.Options{}).Environments(t.Context(), "")
	if diff := cmp.Diff(describeEnvironments(found), describeEnvironments(declared)); err != nil || diff != "" || declared[0].File == "" {
		t.Errorf("%v\n%s\n%s", err, diff, text)
	}
	if blocks := strings.Count(string(text), "environment \""); blocks != 2 {
		t.Errorf("%d blocks:\n%s", blocks, text)
	}
}

func TestDeclareSavesWhatWasTyped(t *testing.T) {
	const commented = `# ours
format = 1

environment "prod" {
  roots     = ["r"]
  var_files = ["r/prod.tfvars"] # the base
  vars = {
    # why
    a = 1 # one
  }
}
`
	for name, before := range map[string]string{
		"no file": "", "comments": commented, "CRLF": "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n"),
		"a block for many roots": "format = 1\nenvironment \"prod\" {\nroots = [\"*\"]\nvar_files = [\"r/prod.tfvars\"]\n}",
	} {
		t.Run(name, func(t *testing.T) {
			fsys := repository(
				"r/main.tf", rootWith("a", "b", "c")+`data "x_y" "z" {}`+"\n"+`output "o" { value = [var.a, var.b, var.c, data.x_y.z.id, terraform.workspace] }`,
				"r/prod.tfvars", "c = 1", "r/more.tfvars", "c = 2", "s/main.tf", rootWith("c"),
			)
			if before != "" {
				fsys["tfpeel.hcl"] = &fstest.MapFile{Data: []byte(before)}
			}
			prod := func(typed engine.Options) *engine.Project {
				r := engine.Open(fsys, typed)
				return must(r.Load(must(r.Choose(t.Context(), "prod"))(t)))(t)
			}
			project := prod(engine.Options{
				Dir: "r", Workspace: "w", Assume: []string{"data.x_y.z.id=7"}, Inputs: []engine.Input{{VarFile: "more.tfvars"}, {Var: "a=5"}, {Var: "b=${x}"}},
			})
			patch := must(project.Declare("prod"))(t)
			for _, file := range patch.Files {
				fsys[file.Path] = &fstest.MapFile{Data: file.After}
			}
			saved := fsys["tfpeel.hcl"].Data
			result, err := last(t, prod(engine.Options{Dir: "r"})).Eval(t.Context(), "[var.a, var.b, var.c, data.x_y.z.id, terraform.workspace]", engine.Scope{})
			if want := `["5", "$${x}", 2, 7, "w"]`; err != nil || result.Value.String() != want {
				t.Errorf("got %v, %v, want %s from\n%s", result.Value, err, want, saved)
			}
			for _, kept := range []string{"# ours", "# the base", "# why", "# one", "\r\n", "\ufeff", `["*"]`} {
				if strings.Contains(before, kept) && !strings.Contains(string(saved), kept) {
					t.Errorf("%q is lost:\n%s", kept, saved)
				}
			}
			if before == "" && !strings.Contains(string(saved), `environment "more"`) {
				t.Errorf("the root's other environment is lost:\n%s", saved)
			}
		})
	}
}

func TestDeclareRefusesASecret(t *testing.T) {
	fsys := repository("main.tf", `variable "key" { sensitive = true }`)
	project, err := engine.Open(fsys, engine.Options{Inputs: []engine.Input{{Var: "key=s3cret"}}}).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	if patch, err := project.Declare("prod"); err == nil || !strings.Contains(err.Error(), "var.key is sensitive") {
		t.Errorf("got %v, %v", patch.Files, err)
	}
}

package engine_test

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

const unitModule = `
-- vpc/terragrunt.hcl --
-- m/main.tf --
variable "a" {
  type    = any
  default = null
}
variable "s" {
  type    = string
  default = "default"
}
output "a" { value = var.a }
output "s" { value = var.s }
`

const unitSource = "terraform {\n  source = \"../m\"\n}\n"

// loadUnit opens the folder u of an archive, whose first file is its terragrunt.hcl.
func loadUnit(archive string, options engine.Options) (*engine.Project, error) {
	fsys := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte("-- u/terragrunt.hcl --\n" + archive + unitModule)).Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	options.Dir = "u"
	return engine.Open(fsys, options).Load(engine.AsTyped)
}

func mustProject(t *testing.T) func(*engine.Project, error) *engine.Project {
	return func(p *engine.Project, err error) *engine.Project {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
}

// explained gives a leaf's value and the kind and name of its first origin.
func explained(t *testing.T, p *engine.Project, address string) string {
	t.Helper()
	leaf := why(t, last(t, p), address)
	value := leaf.Value.String()
	if leaf.Value.Kind() == model.KindUnknown {
		value = "?"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", value, leaf.Origins[0].Kind, leaf.Origins[0].Name))
}

func TestUnitUnknownsSpoilOnlyTheirReadersAndCanBeAssumed(t *testing.T) {
	const dependency = "dependency \"vpc\" {\n  config_path = \"../vpc\"\n%s}\n"
	for _, c := range []struct{ blocks, value, address string }{
		{"", `run_cmd("--terragrunt-quiet", "${get_terragrunt_dir()}/a.sh", "b")`, `run_cmd["a.sh b"]`},
		{"", `get_env("STAGE")`, "get_env.STAGE"},
		{"", `get_aws_account_id()`, "get_aws.account_id"},
		{"", `timestamp()`, "terragrunt.timestamp"},
		{fmt.Sprintf(dependency, ""), "dependency.vpc.outputs.id", "dependency.vpc.outputs.id"},
		{fmt.Sprintf(dependency, "mock_outputs = { other = 1 }\n"), "dependency.vpc.outputs.id", "dependency.vpc.outputs.id"},
		{fmt.Sprintf(dependency, "mock_outputs = { id = 1 }\nmock_outputs_allowed_terraform_commands = [\"init\"]\n"),
			"dependency.vpc.outputs.id", "dependency.vpc.outputs.id"},
	} {
		p := mustProject(t)(loadUnit(unitSource+c.blocks+"inputs = { a = { x = "+c.value+", y = 1 } }", engine.Options{}))
		assumed := mustProject(t)(p.WithAssumption(c.address + `="given"`))
		got := []string{explained(t, p, "output.a.x"), explained(t, p, "output.a.y"), explained(t, assumed, "output.a.x")}
		if want := []string{"? unknown " + c.address, "1 file", `"given" assumed ` + c.address}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.value, got, want)
		}
		for _, d := range slices.Concat(errorsOf(last(t, p)), last(t, assumed).Diagnostics) {
			if !strings.HasPrefix(d.Summary, "Mocks") {
				t.Errorf("%s: %v", c.value, d)
			}
		}
	}
}

func TestUnitValues(t *testing.T) {
	generate := func(path, contents string) string {
		return fmt.Sprintf("generate \"g\" {\n  path = %q\n  if_exists = \"overwrite\"\n  contents = %s\n}\n", path, contents)
	}
	for _, c := range []struct{ unit, a, s string }{
		{`inputs = merge(jsondecode(run_cmd("x")), { a = 1 })`, "1 file", `? unknown run_cmd.x`},
		{"dependency \"d\" {\n  config_path = \"../vpc\"\n  mock_outputs = { id = 1 }\n}\ninputs = { a = dependency.d.outputs.id }",
			"1 mock dependency.d", `"default" default`},
		{"include {\n  path = get_env(\"ROOT\")\n}\ninputs = { a = 1 }", "1 file", "? unknown get_env.ROOT"},
		{generate("g.auto.tfvars", `"a = 1\ns = \"x-${run_cmd("x")}\""`), "1 file", "? unknown run_cmd.x"},
		{generate("g.auto.tfvars", `run_cmd("x")`), "? unknown run_cmd.x", "? unknown run_cmd.x"},
		{generate("override.tf", `"output \"a\" {\n  value = ${run_cmd("x")}\n}\n"`), "? unknown run_cmd.x", `"default" default`},
		{generate("g.tf", `run_cmd("x")`) + "-- u/own.tf --\nlocals { b = local.generated }", "null default", `"default" default`},
		{`inputs = deep_merge({ a = 1, s = "x" }, { a = 2 })`, "2 file", `"x" file`},
		{"feature \"f\" {\n  default = 1\n}\ninputs = { a = feature.f.value }", "7 flag --feature f", `"default" default`},
		{"\ufeffinputs = {\r\n  a = 1\r\n  s = \"名\"\r\n}", "1 file", `"名" file`},
	} {
		archive := unitSource + c.unit
		if rest, marked := strings.CutPrefix(c.unit, "\ufeff"); marked {
			archive = "\ufeff" + unitSource + rest
		}
		p := mustProject(t)(loadUnit(archive, engine.Options{Features: []string{"f=7"}}))
		if a, s := explained(t, p, "output.a"), explained(t, p, "output.s"); a != c.a || s != c.s || len(errorsOf(last(t, p))) > 0 {
			t.Errorf("%s:\ngot %q and %q, want %q and %q; errors: %v", c.unit, a, s, c.a, c.s, errorsOf(last(t, p)))
		}
	}
}

func TestUnitErrors(t *testing.T) {
	const include = "include {\n  path = \"../root.hcl\"\n  merge_strategy = %q\n}\n"
	const generate = "generate \"g\" {\n  path = %q\n  if_exists = \"overwrite_terragrunt\"\n  contents = \"\"\n}\n"
	for unit, want := range map[string]string{
		"include {\n  path = \"terragrunt.hcl\"\n}":                                                "terragrunt.hcl:4 Cycle of includes",
		fmt.Sprintf(include, "deep") + "-- root.hcl --\ninclude {\n  path = \"terragrunt.hcl\"\n}": "../root.hcl, which includes terragrunt.hcl",
		fmt.Sprintf(include, "deep") + "-- root.hcl --\ninclude {\n  path = \"../b.hcl\"\n}":       "../root.hcl:1 Nested include",
		"locals {\n  a = read_terragrunt_config(\"a.hcl\")\n}\n-- u/a.hcl --\nlocals {\n  b = read_terragrunt_config(\"b.hcl\")\n}\n" +
			"-- u/b.hcl --\ninputs = read_terragrunt_config(\"a.hcl\")": "local.b in a.hcl, inputs in b.hcl, local.b in a.hcl",
		fmt.Sprintf(include, "deep") + "inputs = { a = [1] }\n-- root.hcl --\ninputs = { a = {} }":                           "terragrunt.hcl:8 Cannot merge a list",
		fmt.Sprintf(include, "wide") + "-- root.hcl --":                                                                      "terragrunt.hcl:6 Invalid merge_strategy",
		fmt.Sprintf(include, "deep"):                                                                                         "terragrunt.hcl:5 Included file not found",
		fmt.Sprintf(include, "shallow") + fmt.Sprintf(generate, "g.tf") + "-- root.hcl --\n" + fmt.Sprintf(generate, "g.tf"): "Duplicate generate block",
		fmt.Sprintf(generate, "main.tf"):                                                                                     "terragrunt.hcl:4 Cannot generate a file",
		"dependency \"d\" {\n  config_path = \"../vcp\"\n  mock_outputs = {}\n}":                                             "terragrunt.hcl:5 Dependency not found There is no unit at ../vcp.",
		"dependencies {\n  paths = [\"../vpc\", \"../vcp\"]\n}":                                                              "There is no unit at ../vcp.",
		"skip = true":                "has the exclude block in its place",
		"locals {}\nlocals {}":       "terragrunt.hcl:5 Duplicate locals block",
		"inputs = [1]":               "terragrunt.hcl:4 Invalid inputs",
		"inputs = { a = = 1 }":       "terragrunt.hcl:4 Invalid expression",
		"inputs = { a = get_env() }": "it does not take 0 argument(s)",
	} {
		errors := errorsOf(last(t, mustProject(t)(loadUnit(unitSource+unit, engine.Options{}))))
		if len(errors) != 1 || !strings.Contains(fmt.Sprint(errors[0].Place, " ", errors[0].Summary, " ", errors[0].Detail), want) {
			t.Errorf("%s:\nwant one error with %q, got %v", unit, want, errors)
		}
	}
}

func TestUnitTakesItsSourceAndProgramFromTheEnvironment(t *testing.T) {
	const unit = "terraform {\n  source = \"git::https://git.example/all.git//app?ref=v1\"\n}\n"
	const draft = "-- draft/app/main.tf --\noutput \"a\" { value = 1 }\n-- draft/app/main.tofu --\noutput \"a\" { value = 2 }"
	const mapped = "TG_SOURCE_MAP=other=x,git::https://git.example/all.git=../draft"
	for _, c := range []struct{ setting, env, want string }{
		{"", mapped, "1 file"},
		{"", "TERRAGRUNT_SOURCE=../draft//app TG_TF_PATH=/bin/tofu", "2 file"},
		{"terraform_binary = \"tofu\"\n", mapped, "2 file"},
		{"terraform_binary = \"tofu\"\n", mapped + " TG_TF_PATH=terraform", "1 file"},
	} {
		p := mustProject(t)(loadUnit(unit+c.setting+draft, engine.Options{Env: strings.Fields(c.env)}))
		if got := explained(t, p, "output.a"); got != c.want {
			t.Errorf("%s%s: got %q, want %q", c.setting, c.env, got, c.want)
		}
	}
}

func TestErrorThatAMockCausesIsANote(t *testing.T) {
	const mocked = unitSource + "dependency \"d\" {\n  config_path = \"../vpc\"\n  mock_outputs = { ids = [null] }\n%s}\n%s"
	const rendered = "inputs = { a = dependency.d.outputs.ids[0] }\n-- u/t.tpl --\n${a}-${b}\n-- u/t.tf --\n" +
		`locals { t = templatefile("t.tpl", { a = var.a, b = sensitive("x") }) }`
	for _, c := range []struct {
		setting, rest string
		errors        int
	}{
		{"", "inputs = { a = dependency.d.outputs.ids[1] }", 0},
		{"", "inputs = { a = [for id in dependency.d.outputs.ids : upper(id)] }", 0},
		{"", rendered, 0},
		{"", "inputs = { a = [dependency.d.outputs.ids, upper(null)] }", 1},
		{"skip_outputs = true\n", "inputs = { a = dependency.d.outputs.ids[1] }", 1},
	} {
		s := last(t, mustProject(t)(loadUnit(fmt.Sprintf(mocked, c.setting, c.rest), engine.Options{})))
		if blamed := strings.Contains(fmt.Sprint(s.Diagnostics), "comes from a mock"); len(errorsOf(s)) != c.errors || blamed != (c.errors == 0) {
			t.Errorf("%s: %v", c.rest, s.Diagnostics)
		}
	}
}

func TestAutoincludeGoesOverTheUnit(t *testing.T) {
	p := mustProject(t)(loadUnit(unitSource+"inputs = { a = 1, s = \"x\" }\n-- u/terragrunt.autoinclude.hcl --\ninputs = { a = 2 }", engine.Options{}))
	if a, s := explained(t, p, "output.a"), explained(t, p, "output.s"); a != "2 file" || s != `"x" file` {
		t.Errorf("got %s and %s", a, s)
	}
}

func TestGeneratedPlaceLeadsToItsContents(t *testing.T) {
	const generate = "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"skip\"\n  contents = <<-END\n    locals {\n      x = var.absent\n    }\n  END\n}"
	s := last(t, mustProject(t)(loadUnit(unitSource+generate, engine.Options{})))
	if errors := errorsOf(s); len(errors) != 1 || errors[0].Place.String() != "g.tf:3" || s.OnDisk(errors[0].Place).String() != "terragrunt.hcl:9" {
		t.Errorf("got %v", errors)
	}
}

func TestUnitFindings(t *testing.T) {
	const include = "include {\n  path = \"../root.hcl\"\n}\n"
	for unit, want := range map[string]string{
		"inputs = { s = \"x\" }\n-- m/terraform.tfvars --\ns = \"y\"":                             "input-overridden",
		"inputs = { s = \"x\" }\n-- m/terraform.tfvars --\ns = \"x\"":                             "",
		"inputs = { l = [1] }\n-- m/l.tf --\nvariable \"l\" {}":                                   "input-as-text",
		"inputs = { l = [1] }\n-- m/l.tf --\nvariable \"l\" {}\nlocals { l = jsondecode(var.l) }": "",
		"inputs = { absent = 1 }":                                                          "undeclared-variable",
		include + "-- root.hcl --\ninputs = { absent = 1 }":                                "",
		include + "inputs = { a = { y = 2 } }\n-- root.hcl --\ninputs = { a = { x = 1 } }": "layer-replaces-value",
	} {
		var codes []string
		for _, finding := range must(last(t, mustProject(t)(loadUnit(unitSource+unit, engine.Options{}))).Findings(t.Context()))(t) {
			codes = append(codes, finding.Code)
		}
		if got := strings.Join(codes, " "); got != want {
			t.Errorf("%s: got %q, want %q", unit, got, want)
		}
	}
}

func TestUngeneratedStackSaysWhatToRun(t *testing.T) {
	_, err := engine.Open(fstest.MapFS{"s/terragrunt.stack.hcl": {}}, engine.Options{Dir: "s"}).Load(engine.AsTyped)
	if err == nil || !strings.Contains(err.Error(), "terragrunt stack generate") {
		t.Errorf("got %v", err)
	}
}

func TestFolderWithOwnModuleIsPlainOnRequest(t *testing.T) {
	const unit = "inputs = { n = 1 }\n-- u/main.tf --\nvariable \"n\" { default = 0 }"
	for _, options := range []engine.Options{{}, {NoTerragrunt: true}, {Inputs: []engine.Input{{Var: "n=2"}}}} {
		if p := mustProject(t)(loadUnit(unit, options)); p.IsUnit() != (!options.NoTerragrunt && options.Inputs == nil) {
			t.Errorf("%+v: IsUnit is %t", options, p.IsUnit())
		}
	}
}

func TestRemoteSourceOfAUnit(t *testing.T) {
	const root = "git::https://git.example/m.git"
	digest := func(text string) string {
		sum := sha1.Sum([]byte(text))
		return base64.RawURLEncoding.EncodeToString(sum[:])
	}
	unit := "terraform {\n  source = \"" + root + "//app?ref=v1\"\n}\ninputs = { s = \"x\", db_password = \"hunter2\" }\n"
	cached := func(query string) string {
		dir := "u/.terragrunt-cache/" + digest("/u") + "/" + digest(root)
		return fmt.Sprintf("-- %s/.terragrunt-source-version --\n%s\n-- %[1]s/app/main.tf --\noutput \"s\" { value = 1 }\n", dir, digest(query))
	}
	for name, c := range map[string]struct {
		files   string
		modules map[string]string
		loaded  bool
	}{
		"absent": {},
		"given":  {modules: map[string]string{root + "//app?ref=v1": "../m"}, loaded: true},
		"cached": {files: cached("ref=v1"), loaded: true},
		"stale":  {files: cached("ref=v0")},
	} {
		p := mustProject(t)(loadUnit(unit+c.files, engine.Options{Modules: c.modules}))
		if _, _, _, err := last(t, p).Locate("output.s"); (err == nil) != c.loaded || len(errorsOf(last(t, p))) > 0 {
			t.Errorf("%s: %v, %v", name, err, errorsOf(last(t, p)))
		}
		if !c.loaded && (explained(t, p, "var.s") != `"x" file` || strings.Contains(explained(t, p, "var.db_password"), "hunter2")) {
			t.Errorf("%s: the inputs are %v", name, p.Settings())
		}
	}
}

func TestWhatIfsOnAUnit(t *testing.T) {
	p := mustProject(t)(loadUnit(unitSource+"include {\n  path = \"../root.hcl\"\n  merge_strategy = \"deep\"\n}\n"+
		"inputs = { a = { m = { y = 2 } } }\n-- root.hcl --\ninputs = { a = { m = { x = 1 } } }", engine.Options{}))
	for want, changed := range map[string]*engine.Project{
		`{"m":{"x":1,"y":2}}`: mustProject(t)(p.Reload()),
		`{"m":{"y":2}}`:       mustProject(t)(p.WithLayerOff(1, true)),
		`{"m":{"x":1,"y":3}}`: mustProject(t)(p.WithOverride("var.a.m.y", "3")),
		`{"m":{"x":4,"y":2}}`: mustProject(t)(p.WithEdit("../root.hcl", "inputs = { a = { m = { x = 4 } } }")),
	} {
		blocks := last(t, changed).Root.Blocks
		if got := strings.ReplaceAll(string(blocks[0].Value.AppendJSON(nil)), " ", ""); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := p.CommandLine(); got != "terragrunt plan" {
		t.Errorf("the command line is %s", got)
	}
}

func TestGetEnvIsNotShownToAGuestOrAReview(t *testing.T) {
	const unit = unitSource + `inputs = { s = "x-${get_env("KEY")}" }`
	env := []string{"KEY=hunter2", "OTHER=hunter2"}
	host := mustProject(t)(loadUnit(unit, engine.Options{Env: env}))
	if got := explained(t, host, "output.s"); !strings.Contains(got, "x-hunter2") {
		t.Errorf("the host sees %s", got)
	}
	guest := host.Guarded()
	edited := mustProject(t)(guest.WithEdit("terragrunt.hcl", unitSource+`inputs = { s = nonsensitive(get_env("OTHER")) }`))
	for name, p := range map[string]*engine.Project{
		"guest": guest, "edit": edited, "review": mustProject(t)(loadUnit(unit, engine.Options{Env: env, HideEnv: true})),
	} {
		shown := fmt.Sprint(p.Settings(), why(t, last(t, p), "output.s"), last(t, p).Diagnostics, p.CommandLine())
		if strings.Contains(shown, "hunter2") || len(errorsOf(last(t, p))) > 0 {
			t.Errorf("%s: %s", name, shown)
		}
	}
}

func TestUnitSourceTokenIsMasked(t *testing.T) {
	p := mustProject(t)(loadUnit("terraform {\n  source = \"git::https://me:hunter2@git.example/m.git\"\n}", engine.Options{}))
	source, err := last(t, p).Source(t.Context(), "terragrunt.hcl")
	if shown := fmt.Sprint(source, last(t, p).Diagnostics); err != nil || strings.Contains(shown, "hunter2") {
		t.Errorf("%s, %v", shown, err)
	}
}

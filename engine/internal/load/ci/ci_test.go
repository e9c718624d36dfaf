package ci

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/model"
)

const rootModule = `provider "x" {}
variable "size" { default = 1 }
variable "zone" { default = 1 }`

func workflow(steps string) string { return "on: push\njobs:\n  job:\n    steps:\n" + steps + "\n" }

// summary gives a line for each environment of the root infra, with what it is passed. An unknown is ?, and any variable *.
func summary(files map[string]string) string {
	fsys := fstest.MapFS{"infra/main.tf": {Data: []byte(rootModule)}}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	tree, pipelines := discover.Scan(fsys, "."), Read(fsys, ".", nil)
	var lines []string
	for _, e := range pipelines.Assign(tree, tree.Environments("."), nil) {
		words := append([]string{e.Name + ":"}, e.VarFiles...)
		show := func(prefix string, all ...model.Passed) {
			for _, v := range all {
				word := prefix + v.Name + "=" + v.Text()
				if v.Unknown != "" {
					word += "?"
				}
				if word == "=?" {
					word = "*=?"
				}
				if words[len(words)-1] != word {
					words = append(words, word)
				}
			}
		}
		if d := e.Deployment; d != nil {
			show("", d.Variables...)
			show("backend:", d.Backend...)
			if d.Workspace != nil {
				show("workspace", *d.Workspace)
			}
		}
		if e.IsNeverDeployed {
			words = append(words, "never")
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, unread := range pipelines.Unread {
		lines = append(lines, "unread "+unread.File)
	}
	return strings.Join(lines, "; ")
}

func TestScripts(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"quotes", `terraform plan -var 'size=a b' -var zone=\"c\"`, `default: size=a b zone="c"`},
		{"a case on an argument", `case $1 in prod) S=9;; *) S=2;; esac; terraform plan -var size=$S`, "default: size=9"},
		{"an unknown condition", `S=1; if git diff; then S=2; fi; terraform plan -var size=$S`, "default: size=?"},
		{"a branch that exits", `S=1; if git diff; then S=2; exit; fi; terraform plan -var size=$S`, "default: size=1"},
		{"a return that may happen", `f() { git diff || return; S=2; }; S=1; f; terraform plan -var size=$S`, "default: size=?"},
		{"a local", `f() { local S=2; }; S=1; f; terraform plan -var size=$S`, "default: size=1"},
		{"an array", `a=(-var size=1); a+=(-var "zone=x y"); terraform plan "${a[@]}"`, "default: size=1 zone=x y"},
		{"options in a loop", `set -- -s 4; while [ $# -gt 0 ]; do case $1 in -s) S=$2; shift;; esac; shift; done; terraform plan -var size=$S`, "default: size=4"},
		{"a fallback", `terraform plan -var size=${NOPE:-3} -var zone=${AWS_REGION:-x}`, "default: size=3 zone=?"},
		{"not exported", `TF_VAR_size=2; TF_VAR_zone=3 terraform plan`, "default: zone=3"},
		{"a path of the runner", `terraform plan -var zone=$(pwd)`, "default: zone=?"},
		{"unknown arguments", `terraform plan $(cat flags)`, "default: *=?"},
		{"preset arguments", `TF_CLI_ARGS_plan="-var size=5" terraform plan`, "default: size=5"},
		{"a written file", `echo x > ci.auto.tfvars; terraform plan`, "default: *=?"},
		{"only a destroy", `terraform plan -destroy -var size=1; terraform destroy -var size=1`, "default:"},
		{"select or new", `terraform workspace select blue || terraform workspace new blue; terraform plan`, "default: workspace=blue"},
		{"the backend", `terraform init -backend-config=b.hcl -backend-config "key=$1"; terraform plan`, "default: backend:=infra/b.hcl backend:key=prod"},
		{"a plan and an apply that disagree", `terraform plan -var size=1 -var zone=a; terraform apply -var size=2 -var zone=a`, "default: size=? zone=a size=?"},
		{"a comment in a script that does not parse", "# TF_VAR_zone=a\nTF_VAR_size=2 terraform plan (", "default: size=?; unread ci/run.sh"},
		{"no end", `f() { f; f; }; f; while true; do :; done; terraform plan -var size=1`, "default: size=1"},
	} {
		files := map[string]string{".github/workflows/a.yml": workflow("      - run: bash ci/run.sh prod"), "ci/run.sh": `cd "$(dirname "$0")/../infra"` + "\n" + c.script}
		if got := summary(files); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPipelines(t *testing.T) {
	const file, plan = ".github/workflows/a.yml", "terraform -chdir=infra plan"
	stages := func(files map[string]string) map[string]string {
		files["infra/dev.tfvars"], files["infra/prod.tfvars"] = "zone = 1", "zone = 2"
		return files
	}
	for _, c := range []struct {
		name  string
		files map[string]string
		want  string
	}{
		{"GITHUB_ENV", map[string]string{file: workflow("      - run: echo TF_VAR_size=7 >> $GITHUB_ENV\n      - run: " + plan)}, "default: size=7"},
		{"a step that may not run", map[string]string{file: workflow("      - run: echo TF_VAR_size=7 >> $GITHUB_ENV\n        if: github.ref == 'x'\n      - run: " + plan)}, "default: size=?"},
		{"a number that YAML may rewrite", map[string]string{file: workflow("      - run: " + plan + "\n        env: {TF_VAR_size: 1.10}")}, "default: size=?"},
		{"an action elsewhere", stages(map[string]string{file: workflow("      - uses: x/terraform-apply@v1\n        with: {path: infra, var_file: infra/prod.tfvars, variables: size = 3}")}),
			"prod: infra/prod.tfvars size=3; dev: infra/dev.tfvars"},
		{"a typed stage", stages(map[string]string{file: workflow("      - run: " + plan + " -var-file=${{ github.event.x }}.tfvars -var size=2")}),
			"dev: infra/dev.tfvars size=2; prod: infra/prod.tfvars size=2"},
		{"a computed folder", map[string]string{file: workflow("      - run: terraform -chdir=${{ vars.DIR }} plan -var size=2")}, "default: size=?"},
		{"another program", map[string]string{file: workflow("      - run: python3 x.py\n        env: {TF_VAR_size: 2}")}, "default: size=?"},
		{"never deployed", stages(map[string]string{file: workflow("      - run: terraform -chdir=infra apply -var-file=prod.tfvars")}), "prod: infra/prod.tfvars; dev: infra/dev.tfvars never"},
		{"one file in two regions", stages(map[string]string{file: "on: push\njobs:\n  job:\n    strategy: {matrix: {r: [eu, us]}}\n    steps:\n      - run: " + plan + " -var-file=prod.tfvars -var size=${{ matrix.r }}"}),
			"prod-eu: infra/prod.tfvars size=eu; prod-us: infra/prod.tfvars size=us; dev: infra/dev.tfvars"},
		{"a computed goal", stages(map[string]string{
			file:       workflow("      - run: make ${{ vars.STAGE }} plan"),
			"Makefile": "S=1\ndev:\n\t$(eval F=dev)\nprod:\n\t$(eval include prod.mk)\nplan:\n\t@" + plan + " -var-file $(F).tfvars \\\n\t  -var size=$(S) $(EXTRA)\n", "prod.mk": "F=prod\nS=8\n",
		}), "dev: infra/dev.tfvars size=1; prod: infra/prod.tfvars size=8"},
		{"a child pipeline", map[string]string{".gitlab-ci.yml": "go:\n  variables: {TF_VAR_size: 4}\n  trigger: {include: child.yml}", "child.yml": "job:\n  script: [" + plan + "]"}, "default: size=4"},
		{"a GitLab template", map[string]string{".gitlab-ci.yml": "include: [{template: Terraform.gitlab-ci.yml}]\nvariables: {TF_ROOT: infra, TF_VAR_size: 4}"}, "default: size=4"},
		{"each and if in Azure", stages(map[string]string{"azure-pipelines.yml": `parameters: [{name: all, default: [dev, prod]}]
jobs:
  - ${{ each s in parameters.all }}:
    - job: ${{ s }}
      variables:
        ${{ if eq(s, 'prod') }}: {n: 9}
        ${{ else }}: {n: 2}
      steps:
        - task: TerraformTaskV4@4
          inputs:
            command: plan
            workingDirectory: $(System.DefaultWorkingDirectory)/infra
            commandOptions: -var-file=${{ s }}.tfvars -var size=$(n)`}), "dev: infra/dev.tfvars size=2; prod: infra/prod.tfvars size=9"},
		{"a broken file", map[string]string{file: "env:\n  TF_VAR_size: [\n"}, "default: size=?; unread " + file},
		{"an enormous file", map[string]string{file: workflow("      - run: " + plan + " -var size=2"), "ci/p.yml": "jobs:\n- plan:\n" + strings.Repeat("#\n", mostBytes)}, "default: size=2; unread ci/p.yml"},
		{"an enormous file that sets a variable", map[string]string{file: "on: push\n" + strings.Repeat("#\n", mostBytes) + "env:\n  TF_VAR_size: 3"}, "default: size=?; unread " + file},
		{"a matrix without end", map[string]string{file: "on: push\njobs:\n  job:\n    strategy:\n      matrix:\n" + manyAxes()}, "default:; unread " + file},
		{"a workflow that calls itself", map[string]string{file: "on: push\njobs:\n  job: {uses: ./" + file + "}"}, "default:; unread " + file},
	} {
		if got := summary(c.files); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if strings.Contains(c.want, "unread") {
			continue
		}
		for name, content := range c.files {
			c.files[name] = byteOrderMark + strings.ReplaceAll(content, "\n", "\r\n")
		}
		if got := summary(c.files); got != c.want {
			t.Errorf("%s, with a BOM and CRLF: got %q, want %q", c.name, got, c.want)
		}
	}
}

func manyAxes() (axes string) {
	for i := range 12 {
		axes += fmt.Sprintf("        a%d: [1, 2, 3, 4, 5]\n", i)
	}
	return axes
}

func FuzzPipeline(f *testing.F) {
	f.Add(workflow("      - run: make ${{ format('{0}', env.X) }}\n      - run: ./x.sh"), "a: b\n\t$(if $(X),terraform plan -var a=${1%%b})\n")
	f.Add("jobs:\n- plan:\n  - task: t\n    params: &a {<<: *a, TF_VAR_size: ((x))}", "ifeq (")
	f.Fuzz(func(_ *testing.T, pipeline, script string) {
		summary(map[string]string{
			".github/workflows/a.yml": pipeline, ".gitlab-ci.yml": pipeline, "atlantis.yaml": pipeline, "azure-pipelines.yml": pipeline, "ci/p.yml": pipeline,
			"Makefile": script, "x.sh": script,
		})
	})
}

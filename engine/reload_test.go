package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

const twoLayers = `-- main.tf --
variable "v" { type = any }
-- b.auto.tfvars --
v = { from = "b", sizes = [1] }
-- d.auto.tfvars --
v = { from = "d", sizes = [1, 2] }
-- extra.tfvars --
v = { from = "extra", sizes = [] }
`

// wantLayers takes the names of the layers above the defaults, with ! after those that are off.
func wantLayers(t *testing.T, project *engine.Project, want string) {
	t.Helper()
	var names []string
	for _, layer := range project.Layers()[1:] {
		name := strings.TrimSuffix(strings.TrimSuffix(layer.Name, ".tfvars"), ".auto")
		if layer.Off {
			name += "!"
		}
		names = append(names, name)
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the layers are %s, want %s", got, want)
	}
}

func TestWhatIfsNameTheSameLayerAfterAReload(t *testing.T) {
	fsys := archiveFS(twoLayers)
	project := must(engine.Open(fsys, engine.Options{Dir: moduleDir}).Load(engine.AsTyped))(t)
	off := must(project.WithLayerOff(2, true))(t)
	moved := must(project.WithLayerMoved(2, 1))(t)
	added := must(must(project.WithInputs(engine.Input{VarFile: "extra.tfvars"}, engine.Input{Var: "v=1"}))(t).WithLayerOff(4, true))(t)

	save(fsys, pathIn("a.auto.tfvars"), "")
	save(fsys, pathIn("e.auto.tfvars"), "")
	save(fsys, pathIn("extra.tfvars"), `v = "saved"`)
	off, added = must(off.Reload())(t), must(added.Reload())(t)
	wantLayers(t, off, "a b d! e")
	wantValue(t, last(t, off), "var.v.from", `"b"`)
	wantLayers(t, must(moved.Reload())(t), "a d b e")
	wantLayers(t, added, "a b d e extra -var v!")
	wantValue(t, last(t, added), "var.v", `"saved"`)

	delete(fsys, pathIn("d.auto.tfvars"))
	delete(fsys, pathIn("extra.tfvars"))
	wantLayers(t, must(off.Reload())(t), "a b e")
	wantLayers(t, must(added.Reload())(t), "a b e -var v!")
}

func TestAFileGivenTwiceIsTwoLayers(t *testing.T) {
	project := open(t, twoLayers, engine.Options{Inputs: []engine.Input{{VarFile: "b.auto.tfvars"}}})
	wantLayers(t, must(must(project.WithLayerOff(3, true))(t).Reload())(t), "b d b!")
	if p := why(t, last(t, project), "var.v.from"); p.Origins[0].Layer != 3 || len(p.Overridden) != 2 {
		t.Errorf("got %+v", p)
	}
}

func TestWorkspaceAndAssumptionsSurviveAReload(t *testing.T) {
	project := open(t, `-- main.tf --
data "a_b" "c" {}
output "o" { value = "${terraform.workspace}-${data.a_b.c.id}" }
`, engine.Options{})
	changed := must(must(project.WithWorkspace("prod"))(t).WithAssumption("data.a_b.c.id=x"))(t)
	wantValue(t, last(t, must(changed.Reload())(t)), "output.o", `"prod-x"`)
	if again := must(project.Reload())(t); again.Workspace() != "default" || must(again.AssumptionFile())(t) != nil {
		t.Error("a what-if changed the project that it started from")
	}
}

func TestOverrideFollowsTheLayersBeneathIt(t *testing.T) {
	project := must(open(t, twoLayers, engine.Options{}).WithOverride("var.v.sizes[1]", "9"))(t)
	project = must(project.WithOverride("var.v.zone", "z"))(t)
	off := must(project.WithLayerOff(2, true))(t)
	for _, s := range []*engine.Snapshot{last(t, off), last(t, must(off.Reload())(t))} {
		wantValue(t, s, "var.v.from", `"b"`)
		wantValue(t, s, "var.v.zone", `"z"`)
		if len(s.Diagnostics) != 1 || s.Diagnostics[0].Summary != "Scratch value not applied" {
			t.Errorf("want a warning that sizes[1] is not there, got %v", s.Diagnostics)
		}
	}
	wantValue(t, last(t, must(off.WithLayerOff(2, false))(t)), "var.v.sizes[1]", "9")
}

func TestWhatIfChoosesAnotherModule(t *testing.T) {
	project := open(t, `-- main.tf --
variable "kind" { default = "a" }
module "m" { source = "./${var.kind}" }
output "o" { value = module.m.o }
-- a/main.tf --
output "o" { value = "a" }
-- b/main.tf --
output "o" { value = "b" }
`, engine.Options{Tofu: true})
	changed := must(project.WithOverride("var.kind", "b"))(t)
	wantValue(t, last(t, changed), "output.o", `"b"`)
	wantValue(t, last(t, must(changed.WithLayerOff(1, true))(t)), "output.o", `"a"`)
}

func TestSnapshotDoesNotChangeWithTheDisk(t *testing.T) {
	const locals = `{
  text    = file("data/a.txt")
  exists  = fileexists("data/b.txt") ? "there" : "absent"
  found   = join(",", fileset(".", "data/*.txt"))
  failed  = try(file("data/b.txt"), "unreadable")
}`
	archive := "-- main.tf --\nlocals " + locals + "\n-- data/a.txt --\nold\n-- envs/a.tfvars --\n"
	answers := func(project *engine.Project) (all []string) {
		s := last(t, project)
		for _, name := range []string{"text", "exists", "found", "failed"} {
			p := why(t, s, "local."+name)
			all = append(all, fmt.Sprint(p.Value, places(p.Origins)))
		}
		globbed := must(project.WithInputs(engine.Input{VarFile: "envs/*.tfvars"}))(t)
		return append(all, must(s.Eval(t.Context(), locals, engine.Scope{}))(t).Value.String(), fmt.Sprint(globbed.Layers()))
	}
	options := engine.Options{Dir: moduleDir, Inputs: []engine.Input{{VarFile: "envs/*.tfvars"}}}
	want := answers(open(t, archive, options))

	fsys := archiveFS(archive)
	project := must(engine.Open(fsys, options).Load(engine.AsTyped))(t)
	last(t, project)
	save(fsys, pathIn("data/a.txt"), "new")
	save(fsys, pathIn("data/b.txt"), "added")
	save(fsys, pathIn("envs/b.tfvars"), "")
	if got := answers(project); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i, got := range answers(must(project.Reload())(t)) {
		if got == want[i] {
			t.Errorf("after a reload the answer is still %s", got)
		}
	}
}

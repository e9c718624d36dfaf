package engine_test

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/model"
)

const sharedModule = `-- ../../modules/app/main.tf --
variable "name" {}
resource "terraform_data" "part" {
  for_each = toset([for n in range(3) : "${var.name}-${n}"])
  input    = each.key
}
output "name" { value = "replaced" }
-- ../../modules/app/override.tf --
output "name" { value = upper(var.name) }
`

// estate has n roots, work/r0 and so on, with four var-files each and one module in common.
func estate(n int) fstest.MapFS {
	archive := sharedModule
	for i := range n {
		archive += fmt.Sprintf(`-- ../r%d/main.tf --
variable "env" {}
module "app" {
  source = "../../modules/app"
  name   = "r%[1]d-${var.env}"
}
output "name" { value = module.app.name }
`, i)
		for env := range 4 {
			archive += fmt.Sprintf("-- ../r%d/e%d.tfvars --\nenv = \"e%[2]d\"\n", i, env)
		}
	}
	return archiveFS(archive)
}

func environment(root, env int) model.Environment {
	dir := fmt.Sprint("work/r", root)
	return model.Environment{Root: dir, VarFiles: []string{fmt.Sprintf("%s/e%d.tfvars", dir, env)}}
}

func save(fsys fstest.MapFS, path, text string) { fsys[path] = &fstest.MapFile{Data: []byte(text)} }

func wantParses(t *testing.T, r *engine.Repository, folders, varFiles int) {
	t.Helper()
	if gotFolders, gotVarFiles, _ := must(r.Load(environment(0, 0)))(t).Parses(); gotFolders != folders || gotVarFiles != varFiles {
		t.Errorf("parsed %d folders and %d var-files, want %d and %d", gotFolders, gotVarFiles, folders, varFiles)
	}
}

func TestEnvironmentsShareOneParseOfAModule(t *testing.T) {
	const roots = 50
	r := engine.Open(estate(roots), engine.Options{})
	var snapshots [roots * 4]*engine.Snapshot
	var wait sync.WaitGroup
	for i := range snapshots {
		wait.Go(func() {
			project, err := r.Load(environment(i/4, i%4))
			if err == nil {
				snapshots[i], err = project.At(t.Context(), 1)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wait.Wait()
	for i, s := range snapshots {
		wantValue(t, s, "output.name", fmt.Sprintf(`"R%d-E%d"`, i/4, i%4))
	}
	wantParses(t, r, roots+1, roots*4)
	if _, err := snapshots[0].Source(t.Context(), "e1.tfvars"); err == nil {
		t.Error("an environment shows a file that only another one read")
	}
}

func TestEnvironmentsShareOneParseOfATemplate(t *testing.T) {
	fsys := estate(2)
	for root, text := range []string{"a ${env}", "b ${env}"} {
		save(fsys, fmt.Sprintf("work/r%d/t.tftpl", root), text)
		save(fsys, fmt.Sprintf("work/r%d/t.tf", root), `output "text" { value = templatefile("t.tftpl", { env = var.env }) }`)
	}
	r := engine.Open(fsys, engine.Options{})
	for i := range 8 {
		wantValue(t, last(t, must(r.Load(environment(i/4, i%4)))(t)), "output.text", fmt.Sprintf(`"%c e%d"`, 'a'+i/4, i%4))
	}
	if _, _, got := must(r.Load(environment(0, 0)))(t).Parses(); got != 2 {
		t.Errorf("parsed %d templates, want 2", got)
	}
}

func TestRootsAtOtherDepthsNameFilesFromThemselves(t *testing.T) {
	fsys := estate(1)
	save(fsys, "top/main.tf", "module \"app\" {\n  source = \"../modules/app\"\n  name = \"top\"\n}\n")
	r := engine.Open(fsys, engine.Options{})
	for want, e := range map[string]model.Environment{
		"../../modules/app/main.tf": environment(0, 0),
		"../modules/app/main.tf":    {Root: "top"},
	} {
		var files []string
		for block := range last(t, must(r.Load(e))(t)).Root.All() {
			if block.IsResource() {
				files = append(files, block.Place.File)
			}
		}
		if got := strings.Join(files, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestReloadParsesOnlyWhatChanged(t *testing.T) {
	fsys := estate(1)
	r := engine.Open(fsys, engine.Options{})
	project := must(must(r.Load(environment(0, 0)))(t).Reload())(t)
	wantParses(t, r, 2, 1)

	save(fsys, "work/r0/e0.tfvars", `env = "new"`)
	project = must(project.Reload())(t)
	wantParses(t, r, 2, 2)
	wantValue(t, last(t, project), "output.name", `"R0-NEW"`)

	delete(fsys, "modules/app/override.tf")
	project = must(project.Reload())(t)
	wantParses(t, r, 3, 2)
	wantValue(t, last(t, project), "output.name", `"replaced"`)
}

func TestRevisionsShareWhatIsTheSame(t *testing.T) {
	old := estate(2)
	save(old, "modules/app/override.tf", "")
	head := engine.Open(estate(2), engine.Options{})
	base := head.At(old)
	for root := range 2 {
		wantValue(t, last(t, must(head.Load(environment(root, 0)))(t)), "output.name", fmt.Sprintf(`"R%d-E0"`, root))
		wantValue(t, last(t, must(base.Load(environment(root, 0)))(t)), "output.name", `"replaced"`)
	}
	wantParses(t, head, 4, 2)
}

func TestDialectAndSchemaAreNotShared(t *testing.T) {
	first := open(t, `-- main.tf --
resource "acme_thing" "a" {}
output "o" { value = urldecode("a%20b") }
-- schema.json --
{"format_version": "1.0", "provider_schemas": {"example.com/acme/acme": {"resource_schemas": {}}}}
`, engine.Options{})
	for _, c := range []struct {
		options engine.Options
		errors  int
	}{{engine.Options{Tofu: true}, 0}, {engine.Options{}, 1}, {engine.Options{Schema: "schema.json"}, 2}, {engine.Options{}, 1}} {
		c.options.Dir = moduleDir
		if errs := errorsOf(last(t, must(first.LoadWith(c.options))(t))); len(errs) != c.errors {
			t.Errorf("%+v: want %d errors, got %v", c.options, c.errors, errs)
		}
	}
}

func TestGuestsEditsLeaveTheHostsModulesAlone(t *testing.T) {
	host := open(t, `-- main.tf --
variable "password" {
  sensitive = true
  default   = "hunter2"
}
output "length" { value = nonsensitive(length(var.password)) }
-- terraform.tfvars --
`, engine.Options{})
	edited := must(host.Guarded().WithEdit("terraform.tfvars", "# edited\n"))(t)
	wantValue(t, last(t, edited), "output.length", "(sensitive)")
	wantValue(t, last(t, must(host.Reload())(t)), "output.length", "7")
}

func TestMemoryDoesNotGrowWithReloads(t *testing.T) {
	const fileBytes, reloads = 1 << 20, 20
	fsys := estate(1)
	project := must(engine.Open(fsys, engine.Options{}).Load(environment(0, 0)))(t)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	for i := range reloads {
		save(fsys, "work/r0/e0.tfvars", fmt.Sprintf("env = \"%d\" # %s\n", i, strings.Repeat("x", fileBytes)))
		project = must(project.Reload())(t)
	}
	if grown := heap() - before; grown > reloads/2*fileBytes {
		t.Errorf("%d reloads keep %d MiB", reloads, grown>>20)
	}
	wantValue(t, last(t, project), "var.env", fmt.Sprintf(`"%d"`, reloads-1))
}

// faultyFS panics when one file is opened, as a bug anywhere in loading would.
type faultyFS struct {
	fs.FS
	path string
}

func (f faultyFS) Open(name string) (fs.File, error) {
	if name == f.path {
		panic("fault")
	}
	return f.FS.Open(name)
}

func TestPanicWhileLoadingIsAnInternalError(t *testing.T) {
	defer func(before bool) { bug.Repanic = before }(bug.Repanic)
	bug.Repanic = false
	for _, path := range []string{"work/r0/main.tf", "work/r0/e0.tfvars", "modules/app/main.tf"} {
		_, err := engine.Open(faultyFS{estate(1), path}, engine.Options{}).Load(environment(0, 0))
		if internal, ok := errors.AsType[*engine.InternalError](err); !ok || !strings.Contains(internal.Stack(), "faultyFS") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

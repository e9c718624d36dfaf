package engine_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/model"
)

const fine = "-- fine.tf --\noutput \"fine\" { value = 1 + 1 }\n"

func utf16Bytes(text string) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return encoded
}

// lockedFS refuses to open one file, as permissions would for anyone but root.
type lockedFS struct {
	fs.FS
	locked string
}

func (l lockedFS) Open(name string) (fs.File, error) {
	if name == l.locked {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.FS.Open(name)
}

func TestBadFilesAreNamedAndTheRestShows(t *testing.T) {
	reads := "-- reads.tf --\nlocals {\n  x = file(\"data\")\n}\n"
	for name, c := range map[string]struct {
		beside, file string
		content      *fstest.MapFile
		want         string
	}{
		"binary":          {file: "a.tf", content: &fstest.MapFile{Data: []byte("\x7fELF\x02\x00\x00\xff\xfe")}, want: "binary"},
		"UTF-16":          {file: "a.tf", content: &fstest.MapFile{Data: utf16Bytes("locals {}\n")}, want: "UTF-16"},
		"UTF-16 tfvars":   {file: "terraform.tfvars", content: &fstest.MapFile{Data: utf16Bytes("a = 1\n")}, want: "UTF-16"},
		"Latin-1":         {file: "a.tf", content: &fstest.MapFile{Data: []byte("locals {\n a = \"caf\xe9\"\n}\n")}, want: "UTF-8"},
		"bare CR":         {file: "terraform.tfvars", content: &fstest.MapFile{Data: []byte("a = 1\rb = 2\r")}, want: "carriage return"},
		"JSON as HCL":     {file: "terraform.tfvars", content: &fstest.MapFile{Data: []byte(`{"a": 1}`)}, want: "holds JSON"},
		"empty JSON":      {file: "a.tf.json", content: &fstest.MapFile{}, want: "empty"},
		"unreadable":      {file: "locked.tf", content: &fstest.MapFile{}, want: "permission denied"},
		"too large":       {file: "a.tf", content: &fstest.MapFile{Data: make([]byte, limits.FileBytes+1)}, want: "size limit"},
		"a pipe as a .tf": {file: "a.tf", content: &fstest.MapFile{Mode: fs.ModeNamedPipe}, want: "pipe"},
		"file of a pipe":  {beside: reads, file: "data", content: &fstest.MapFile{Mode: fs.ModeNamedPipe}, want: "pipe"},
		"file of device":  {beside: reads, file: "data", content: &fstest.MapFile{Mode: fs.ModeDevice}, want: "device"},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := archiveFS(fine + c.beside)
			fsys[pathIn(c.file)] = c.content
			project, err := engine.Open(lockedFS{fsys, pathIn("locked.tf")}, engine.Options{Dir: moduleDir}).Load(engine.AsTyped)
			if err != nil {
				t.Fatal(err)
			}
			s := last(t, project)
			if errs := errorsOf(s); len(errs) == 0 || !strings.Contains(errs[0].Detail, c.want) || errs[0].Place.IsZero() {
				t.Errorf("want an error that says %q, got %v", c.want, errs)
			}
			wantValue(t, s, "output.fine", "2")
		})
	}
}

func TestEmptyFilesAreNoError(t *testing.T) {
	if s := last(t, open(t, fine+"-- a.tf --\n-- terraform.tfvars --\n", engine.Options{})); len(s.Diagnostics) > 0 {
		t.Error(s.Diagnostics)
	}
}

func TestSymbolicLinks(t *testing.T) {
	dir := t.TempDir()
	for _, err := range []error{
		os.WriteFile(filepath.Join(dir, "shared.txt"), []byte(`output "linked" { value = fileset(".", "**/*.txt") }`), 0o600),
		os.Symlink("shared.txt", filepath.Join(dir, "linked.tf")),
		os.Symlink("loop.tf", filepath.Join(dir, "loop.tf")),
	} {
		if err != nil {
			t.Skip(err)
		}
	}
	project, err := engine.Open(os.DirFS(dir), engine.Options{Dir: "."}).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	s := last(t, project)
	if errs := errorsOf(s); len(errs) == 0 || errs[0].Place.File != "loop.tf" || !strings.Contains(errs[0].Detail, "symbolic links") {
		t.Errorf("the loop is not named: %v", errs)
	}
	if _, _, _, err := s.Locate("output.linked"); err != nil {
		t.Error(err)
	}
}

func TestWrongCallsFailTheLoad(t *testing.T) {
	fsys := archiveFS(fine + "-- empty/README --\n")
	if _, err := engine.Open(fsys, engine.Options{Dir: pathIn("empty")}).Load(engine.AsTyped); !errors.Is(err, engine.ErrNoModule) {
		t.Errorf("a folder with no module: %v", err)
	}
	for want, options := range map[string]engine.Options{
		"gone.tfvars: file does not exist": {Inputs: []engine.Input{{VarFile: "gone.tfvars"}}},
		"no .tfvars files":                 {Inputs: []engine.Input{{VarFile: "empty"}}},
		"NAME=VALUE":                       {Inputs: []engine.Input{{Var: "a"}}},
		"state file":                       {State: "fine.tf"},
		"ADDRESS=VALUE":                    {Assume: []string{"data.a.b"}},
	} {
		options.Dir = moduleDir
		if _, err := engine.Open(fsys, options).Load(engine.AsTyped); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestSyntaxErrorSpoilsOnlyItsBlock(t *testing.T) {
	s := last(t, open(t, `-- main.tf --
variable "a" {}
variable "b" {}
resource "terraform_data" "broken" {
  input = [1,
  count = 3
}
resource "terraform_data" "after" {
  input = [var.a, var.b, terraform_data.broken.input]
}
-- terraform.tfvars --
a = { x = 
b = "kept"
`, engine.Options{}))
	if errs := errorsOf(s); slices.ContainsFunc(errs, func(d model.Diagnostic) bool { return d.Address != "" }) || len(errs) < 2 {
		t.Errorf("want only the syntax errors, got %v", errs)
	}
	wantValue(t, s, "terraform_data.after.input[0]", "(unknown)")
	wantValue(t, s, "terraform_data.after.input[1]", `"kept"`)
	wantValue(t, s, "terraform_data.after.input[2]", "(unknown)")
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	const clean = "names = {\n  \"名前\" = \"値\" # note\n  b = <<-T\n    text\n  T\n}\nn = 1\n"
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff" + clean,
		"no last newline": strings.TrimSuffix(clean, "\n"),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
	} {
		fsys := archiveFS("-- main.tf --\nvariable \"names\" {}\nvariable \"n\" {}\n")
		fsys[pathIn("terraform.tfvars")] = &fstest.MapFile{Data: []byte(text)}
		project, err := engine.Open(fsys, engine.Options{Dir: moduleDir}).Load(engine.AsTyped)
		if err != nil {
			t.Fatal(err)
		}
		s := last(t, project)
		source, err := s.Source(t.Context(), "terraform.tfvars")
		p := why(t, s, `var.names["名前"]`)
		if err != nil || p.Value.Content() != "値" || p.Origins[0].Place.String() != "terraform.tfvars:2" ||
			strings.Join(source.Lines, "\n")+"\n" != clean {
			t.Errorf("%s: %v, %v, %q", name, err, p, source.Lines)
		}
	}
}

func TestFoldersAndGlobsOfVarFiles(t *testing.T) {
	project := open(t, fine+"-- ../envs/b.tfvars --\n-- ../envs/a.tfvars.json --\n{}\n-- ../envs/notes.md --\n-- x/y/c.tfvars --\n",
		engine.Options{Inputs: []engine.Input{{VarFile: "../envs"}, {VarFile: "**/c.*"}}})
	var names []string
	for _, layer := range project.Layers() {
		names = append(names, layer.Name)
	}
	if got, want := strings.Join(names, " "), "defaults ../envs/a.tfvars.json ../envs/b.tfvars x/y/c.tfvars"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRemoteModules(t *testing.T) {
	const archive = `-- main.tf --
module "net" {
  source   = "git::https://example.com/net.git//vpc?ref=v2"
  for_each = toset(["a"])
  name     = each.key
}
output "o" { value = module.net["a"].name }
-- ../copy/vpc/main.tf --
variable "name" {}
output "name" { value = upper(var.name) }
`
	s := last(t, open(t, archive, engine.Options{}))
	wantValue(t, s, `module.net["a"].name`, `"a"`)
	if p := why(t, s, "output.o"); p.Origins[0].Name != `module.net["a"].name` || len(s.Diagnostics) > 0 {
		t.Errorf("not loaded: %v, %v", p.Origins, s.Diagnostics)
	}
	manifest := "-- .terraform/modules/modules.json --\n" +
		`{"Modules":[{"Key":"net","Source":"git::https://example.com/%s.git//vpc?ref=v2","Dir":"../copy/vpc"}]}`
	for want, project := range map[string]*engine.Project{
		`"A"`:       open(t, archive+fmt.Sprintf(manifest, "net"), engine.Options{}),
		"(unknown)": open(t, archive+fmt.Sprintf(manifest, "stale"), engine.Options{}),
		`"assumed"`: open(t, archive, engine.Options{Assume: []string{"module.net.name=assumed"}}),
	} {
		wantValue(t, last(t, project), "output.o", want)
	}
	copies := map[string]string{"git::https://example.com/net.git": "../copy"}
	wantValue(t, last(t, open(t, archive, engine.Options{Modules: copies})), "output.o", `"A"`)
}

package cli_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var (
	update  = flag.Bool("update", false, "rewrite the output in testdata/golden")
	program = flag.String("program", "", "run this binary, such as an earlier release, on testdata/golden")
)

// TestGolden pins the JSON, which is promised. Each archive holds a module. A
// section named "tfpeel ARGS" holds what that prints, and then its exit status.
// Files under head/ are edits to a commit of the others, and bin/terraform stands in for Terraform.
func TestGolden(t *testing.T) {
	files, err := filepath.Glob("testdata/golden/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) { runGolden(t, archive) })
		if !*update {
			continue
		}
		if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func runGolden(t *testing.T, archive *txtar.Archive) {
	module, edits := map[string]string{}, map[string]string{}
	for _, section := range archive.Files {
		if name, isEdit := strings.CutPrefix(section.Name, "head/"); isEdit {
			edits[name] = string(section.Data)
		} else if !strings.HasPrefix(name, "tfpeel ") {
			module[name] = string(section.Data)
		}
	}
	switch {
	case len(edits) > 0:
		committed(t, module)
		writeFiles(t, edits)
	case module["bin/terraform"] != "":
		inFolder(t, module)
		useStandIn(t)
	default:
		inFolder(t, module)
	}
	for i, section := range archive.Files {
		line, isCommand := strings.CutPrefix(section.Name, "tfpeel ")
		if !isCommand {
			continue
		}
		got := goldenOutput(t, line)
		if *update {
			archive.Files[i].Data = []byte(got)
		} else if want := string(section.Data); got != want {
			t.Errorf("tfpeel %s: %s\nIf that is meant, run with -update and read the diff.", line, firstDifference(got, want))
		}
	}
}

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

func goldenOutput(t *testing.T, line string) string {
	result := runProgram(t, line)
	// SARIF names the version, which differs from build to build.
	version := strings.TrimSpace(strings.TrimPrefix(runProgram(t, "--version").stdout, "tfpeel version"))
	stdout := strings.ReplaceAll(result.stdout, `"version": "`+version+`"`, `"version": "VERSION"`)
	stdout = regexp.MustCompile(`"fetched_at": "[^"]*"`).ReplaceAllString(stdout, `"fetched_at": "TIME"`)
	return fmt.Sprintf("%s%sexit %d\n", stdout, result.stderr, result.status)
}

func runProgram(t *testing.T, line string) outcome {
	if *program == "" {
		return tfpeel(t, line)
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), *program, strings.Fields(line)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{t, line, command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	at := 0
	for at < min(len(gotLines), len(wantLines)) && gotLines[at] == wantLines[at] {
		at++
	}
	excerpt := func(lines []string) string { return strings.Join(lines[max(at-3, 0):min(at+6, len(lines))], "\n") }
	return fmt.Sprintf("line %d differs\ngot:\n%s\nwant:\n%s", at+1, excerpt(gotLines), excerpt(wantLines))
}

func TestEveryCommandHasGoldenJSON(t *testing.T) {
	withoutJSON := []string{"serve", "completion", "help"}
	listed := tfpeel(t, "--generate-shell-completion").exits(0).says("show", "check")
	for line := range strings.Lines(listed.stdout) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		if slices.Contains(withoutJSON, name) {
			continue
		}
		file := "testdata/golden/" + name + ".txtar"
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Errorf("the command %s has no golden file: %v", name, err)
			continue
		}
		printsJSON := func(section txtar.File) bool {
			return strings.HasPrefix(section.Name, "tfpeel "+name+" ") && bytes.Contains(section.Data, []byte(`"format_version"`))
		}
		if !slices.ContainsFunc(archive.Files, printsJSON) {
			t.Errorf("%s records no JSON of the command %s", file, name)
		}
	}
}

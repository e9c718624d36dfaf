package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const changeCases = "../../engine/testdata/changes"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGit(t *testing.T, line string) {
	t.Helper()
	if out, err := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.invalid "+line)...).CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", line, err, out)
	}
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

// committed makes a repository with one commit the working folder.
func committed(t *testing.T, files map[string]string) {
	t.Helper()
	inFolder(t, files)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} { // a hook sets these
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	for _, name := range []string{"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"} { // so that a commit's name is the same each time
		t.Setenv(name, "2020-01-01T00:00:00Z")
	}
	for _, line := range []string{"init -b main", "add --all", "commit -m base"} {
		runGit(t, line)
	}
}

type reviewedChange struct {
	Action, From string
	Protected    bool
}

type reviewedError struct {
	Summary, File string
	Line          int
}

type reviewAnswer struct {
	Diagnostics []struct {
		Summary string
		Range   struct {
			Filename string
			Start    struct{ Line int }
		}
	}
	Changes []struct {
		reviewedChange
		Address     string
		RekeyedFrom string `json:"rekeyed_from"`
		MayReplace  bool   `json:"may_replace"`
		Possible    bool
		Causes      []struct {
			Side, File string
			Line       int
		}
	}
}

func reviewOne(t *testing.T, args []string) reviewAnswer {
	t.Helper()
	var answer struct{ Environments []reviewAnswer }
	got := tfpeel(t, "review --base HEAD --json", args...)
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || len(answer.Environments) != 1 {
		t.Fatalf("want one environment, got %s%s", got.stdout, got.stderr)
	}
	return answer.Environments[0]
}

var marker, labelWord = regexp.MustCompile(`[ \t]*# (@[\w-]+)$`), regexp.MustCompile(`(?:"[^"]*"|\S)+`)

// TestRecordedChanges holds review to plans that Terraform made. docs/review.md has the format.
func TestRecordedChanges(t *testing.T) {
	names, _ := filepath.Glob(changeCases + "/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		must(t, err)
		t.Run(filepath.Base(name), func(t *testing.T) { runChangeCase(t, archive) })
	}
}

func runChangeCase(t *testing.T, archive *txtar.Archive) {
	labels := map[string][][]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		key, rest, _ := strings.Cut(line, ": ")
		labels[key] = append(labels[key], labelWord.FindAllString(rest, -1))
	}
	if len(labels["oracle"]) > 0 && labels["oracle"][0][0] == "tofu" {
		labels["args"] = append(labels["args"], []string{"--tofu"})
	}
	var want struct {
		Changes map[string]reviewedChange
		Errors  []reviewedError
	}
	sides, markers := map[string]map[string]string{"base": {}, "head": {}}, map[string]string{}
	for _, file := range archive.Files {
		side, name, inSide := strings.Cut(file.Name, "/")
		if !inSide {
			must(t, json.Unmarshal(file.Data, &want))
			continue
		}
		for i, line := range strings.Split(string(file.Data), "\n") {
			if found := marker.FindStringSubmatch(line); found != nil {
				markers[fmt.Sprint(side, name, i+1)] = found[1]
			}
			sides[side][name] += marker.ReplaceAllString(line, "") + "\n"
		}
	}
	committed(t, sides["base"])
	for name := range sides["base"] {
		must(t, os.Remove(name))
	}
	writeFiles(t, sides["head"])
	args := slices.Concat(labels["args"]...)
	answer := reviewOne(t, args)
	var errors []reviewedError
	for _, d := range answer.Diagnostics {
		errors = append(errors, reviewedError{d.Summary, d.Range.Filename, d.Range.Start.Line})
	}
	if !slices.Equal(errors, want.Errors) {
		t.Errorf("errors: got %v, want %v", errors, want.Errors)
	}
	if want.Errors != nil {
		return
	}
	got, causes, rekeyed := map[string]reviewedChange{}, map[string][]string{}, map[string]string{}
	for _, change := range answer.Changes {
		got[change.Address], rekeyed[change.Address] = change.reviewedChange, change.RekeyedFrom
		if change.Possible || change.MayReplace {
			if !slices.Contains(slices.Concat(labels["maybe"]...), change.Address) {
				t.Errorf("%s can be decided offline", change.Address)
			}
			delete(got, change.Address)
			delete(want.Changes, change.Address)
		}
		for _, cause := range change.Causes {
			if name := markers[fmt.Sprint(cause.Side, cause.File, cause.Line)]; name != "" {
				causes[change.Address] = append(causes[change.Address], name)
			}
		}
	}
	if !maps.Equal(got, want.Changes) {
		t.Errorf("got %v\nwant %v", got, want.Changes)
	}
	for _, label := range labels["cause"] {
		if slices.Sort(causes[label[0]]); !slices.Equal(causes[label[0]], slices.Sorted(slices.Values(label[1:]))) {
			t.Errorf("causes of %s: got %v, want %v", label[0], causes[label[0]], label[1:])
		}
	}
	pairs := map[string]string{}
	for _, label := range labels["rekeyed"] {
		pairs[label[1]] = label[0]
	}
	if maps.DeleteFunc(rekeyed, func(_, from string) bool { return from == "" }); !maps.Equal(rekeyed, pairs) {
		t.Errorf("re-keyed: got %v, want %v", rekeyed, pairs)
	}
	if len(pairs) == 0 {
		return
	}
	writeFiles(t, map[string]string{"zz_moved.tf": tfpeel(t, "review --base HEAD --moved", args...).stdout})
	for _, change := range reviewOne(t, args).Changes {
		if change.Action == "move" && pairs[change.Address] == change.From {
			delete(pairs, change.Address)
		}
	}
	if len(pairs) > 0 {
		t.Errorf("--moved does not save %v", pairs)
	}
}

func TestReviewMarkdownFitsAndStaysText(t *testing.T) {
	committed(t, map[string]string{"main.tf": "resource \"terraform_data\" \"a\" {\n  for_each = { for i in range(900) : \"````${i}-" +
		strings.Repeat("x", 80) + "\" => i }\n}\n"})
	writeFiles(t, map[string]string{"main.tf": "locals { a = 1 }\n"})
	got := tfpeel(t, "review --format markdown").exits(0).says("900 to destroy", "`````diff", "Left out for length")
	if len(got.stdout) > 65536 {
		t.Errorf("the comment has %d bytes", len(got.stdout))
	}
}

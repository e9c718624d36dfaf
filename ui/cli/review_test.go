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

const diskModule = `variable "disks" {}
resource "google_compute_disk" "data" {
  for_each = var.disks
  name     = each.key
  size     = each.value
}
`

func TestReviewOfEnvironments(t *testing.T) {
	committed(t, map[string]string{
		"main.tf": diskModule, "dev.tfvars": "disks = { logs = 10 }\n", "prod.tfvars": "disks = {\n  logs = 50\n  data = 90\n}\n",
	})
	tfpeel(t, "review").exits(0).says("No changes in 2 environments.")
	runGit(t, "checkout -b resize")
	writeFiles(t, map[string]string{"prod.tfvars": "disks = {\n  logs = 20\n  data = 99\n}\n"})
	runGit(t, "commit -am resize")
	tfpeel(t, "review").exits(0).says("the merge base with main",
		`Destroys or replaces prod.tfvars:2 logs = 20 in prod ± replace google_compute_disk.data["logs"] loses its data size 50 → 20 forces replacement`,
		`~ update google_compute_disk.data["data"] size 90 → 99`, "1 to replace, 1 to update in 1 of 2 environments.")
	tfpeel(t, "review --fail-on destroy").exits(1)
	tfpeel(t, "review --fail-on destroy --env dev").exits(0)
	tfpeel(t, "review --json --env dev").says(`"untouched": true`)
	writeFiles(t, map[string]string{"test.tfvars": "disks = { a = 1 }\n"})
	must(t, os.Remove("dev.tfvars"))
	tfpeel(t, "review").says("new, with 1 instance to create in test", "gone; nothing manages its 1 instance")
}

func TestReviewSaysWhyThereIsNoBase(t *testing.T) {
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(inFolder(t, map[string]string{"main.tf": diskModule})))
	tfpeel(t, "review").exits(2).says("is not in a git repository")
	committed(t, map[string]string{"main.tf": "output \"o\" { value = local.missing }\n"})
	tfpeel(t, "review --base nowhere").exits(2).says(`git knows no revision "nowhere"`)
	tfpeel(t, "review --base=--output=x").exits(2).says("git knows no revision")
	writeFiles(t, map[string]string{"main.tf": "output \"o\" { value = 1 }\n"})
	tfpeel(t, "review").exits(0).says("The base does not evaluate")
	runGit(t, "commit -am mend")
	runGit(t, "clone --no-local --depth 1 . shallow")
	tfpeel(t, "review shallow --base HEAD~1").exits(2).says("shallow clone", "--unshallow")
	t.Setenv("PATH", "")
	tfpeel(t, "review").exits(2).says("git is not installed")
}

func TestReviewTakesTheCheckoutAsItIs(t *testing.T) {
	module := "variable \"n\" {}\nresource \"terraform_data\" \"a\" { input = [var.n, file(\"motd\")] }\n"
	committed(t, map[string]string{"main.tf": module, "motd": "a\nb\n", ".gitignore": "*.tfvars\n", ".gitattributes": "motd eol=crlf\n"})
	writeFiles(t, map[string]string{"main.tf": "# A remark.\n" + module, "motd": "a\r\nb\r\n", "terraform.tfvars": "n = 1\n"})
	tfpeel(t, "review").exits(0).says("No changes.")
}

func TestReviewKeepsToTheRepository(t *testing.T) {
	outside := filepath.Join(inFolder(t, map[string]string{"x.tfvars": "v = \"" + secret + "\"\n"}), "x.tfvars")
	module := func(input string) string {
		return "variable \"v\" { default = \"\" }\nresource \"terraform_data\" \"a\" { input = " + input + " }\n"
	}
	committed(t, map[string]string{"main.tf": module("0")})
	must(t, os.Symlink(outside, "link.auto.tfvars"))
	writeFiles(t, map[string]string{".git/token": secret})
	t.Setenv("TF_VAR_v", secret)
	for _, input := range []string{fmt.Sprintf("file(%q)", outside), `file("link.auto.tfvars")`, `file(".git/token")`, "var.v"} {
		writeFiles(t, map[string]string{"main.tf": module(input)})
		if got := tfpeel(t, "review --json").says("terraform_data.a"); strings.Contains(got.stdout+got.stderr, secret) {
			t.Errorf("%s shows the secret", input)
		}
	}
	must(t, os.Remove("link.auto.tfvars"))
	tfpeel(t, "review", "-var-file="+outside).exits(0).says(secret)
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

func TestDiffCountsMovedBlocks(t *testing.T) {
	inFolder(t, map[string]string{"a.tfvars": `keys = ["a"]`, "b.tfvars": `keys = ["b"]`, "main.tf": `variable "keys" {}
resource "terraform_data" "x" {
  for_each = toset(var.keys)
  input    = 1
}
moved {
  from = terraform_data.x["a"]
  to   = terraform_data.x["b"]
}
`})
	tfpeel(t, "diff --left a.tfvars --right b.tfvars --json").says(`"kept": true`)
}

func TestRealPlan(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"main.tf", "terraform.tfvars", "plan.json"} {
		content, err := os.ReadFile(changeCases + "/plan/" + name)
		must(t, err)
		files[name] = string(content)
	}
	inFolder(t, files)
	got := tfpeel(t, "show --plan plan.json").exits(0).says(`triggers_replace "base-10" → "base-11" forces replacement`,
		`no longer has the key "logs"`, `"base-11" the plan's variables`, "1 to destroy, 1 to replace, 2 to update")
	if strings.Contains(got.stdout, "-example") || strings.Contains(got.stdout, "stale") {
		t.Errorf("a secret shows, or the plan is called stale:\n%s", got.stdout)
	}
	tfpeel(t, "show --plan plan.json --json").says(`"action":"replace","replace_paths":[["triggers_replace"]]`, `"destroyed": [`)
	tfpeel(t, "why terraform_data.alarm.input.disk --plan plan.json").says("from plan")
	tfpeel(t, "show --plan main.tf").exits(2).says("not the JSON of a plan")
	writeFiles(t, map[string]string{"main.tf": strings.Replace(files["main.tf"], `"full"`, `"slow"`, 1)})
	tfpeel(t, "check --plan plan.json").says("The plan is stale", `"slow" in the files`)
}

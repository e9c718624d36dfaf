package cli_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"
	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/sample"
)

const projectTop = "../.."

// shownCommit stands for the samples' commit, whose hash changes with them.
const shownCommit = "3f2a91c"

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`(?m)^# (\S+\.\w+)\n`)
	prompt      = regexp.MustCompile(`(?m)^\$ (.*)\n`)
)

// manualPages gives the text of each page, by its path from the top of the project.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	top := os.DirFS(projectTop)
	names, err := fs.Glob(top, "docs/*.md")
	must(t, err)
	pages := map[string]string{}
	for _, name := range append(names, "README.md") {
		text, err := fs.ReadFile(top, name)
		must(t, err)
		pages[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

// TestManualExamples follows each page as a reader would, in a new repository that holds sample/.
// What a fenced block does depends on its language:
//
//	console  each "$ " line is run, and must print the lines under it
//	diff     edits the file that its "--- NAME" line names
//	hcl      writes files, if it starts with a "# NAME" line; each such line starts another
//	sh       is for the reader's own repository, so only the names of its flags are checked
func TestManualExamples(t *testing.T) {
	for name, text := range manualPages(t) {
		followed := text
		t.Run(path.Base(name), func(t *testing.T) { followed = followPage(t, name, text) })
		if *update && followed != text {
			must(t, os.WriteFile(filepath.Join(projectTop, name), []byte(followed), 0o644))
		}
	}
}

// followPage returns the page with the output that its commands give now.
func followPage(t *testing.T, name, text string) string {
	committed(t, sampleFiles(t))
	var page strings.Builder
	copied := 0
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(text, -1) {
		language, body, line := text[at[2]:at[3]], text[at[4]:at[5]], lineAt(text, at[4])
		switch language {
		case "console":
			body = runConsole(t, name, line, body)
		case "diff":
			applyDiff(t, name, line, body)
		case "hcl":
			writeNamedFiles(t, body)
		case "sh":
			checkUsage(t, name, line, body)
		}
		page.WriteString(text[copied:at[4]] + body)
		copied = at[5]
	}
	return page.String() + text[copied:]
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func sampleFiles(t *testing.T) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(sample.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(sample.FS(), name)
		files["sample/"+name] = string(text)
		return err
	}))
	return files
}

func runConsole(t *testing.T, page string, firstLine int, body string) string {
	if !strings.HasPrefix(body, "$ ") {
		t.Fatalf("%s:%d: a console block must start with a command", page, firstLine)
	}
	shown := prompt.Split(body, -1)[1:]
	var session strings.Builder
	for i, at := range prompt.FindAllStringSubmatchIndex(body, -1) {
		place, command := fmt.Sprintf("%s:%d", page, firstLine+lineAt(body, at[0])-1), body[at[2]:at[3]]
		printed := runShown(t, place, command)
		if diff := cmp.Diff(strings.Split(shown[i], "\n"), strings.Split(printed, "\n")); diff != "" && !*update {
			t.Errorf("%s: %s (-page +printed):\n%s\nIf that is meant, run go test ./ui/cli -run Manual -update", place, command, diff)
		}
		session.WriteString("$ " + command + "\n" + printed)
	}
	return session.String()
}

// runShown runs "cd DIR" or "tfpeel ARGS", which may end in "| head -N".
func runShown(t *testing.T, place, command string) string {
	command, head, _ := strings.Cut(command, " | head -")
	words, err := shlex.Split(command, true)
	switch {
	case err != nil:
		t.Fatalf("%s: %v", place, err)
	case len(words) == 2 && words[0] == "cd":
		t.Chdir(words[1])
		return ""
	case len(words) == 0 || words[0] != "tfpeel":
		t.Fatalf("%s: only cd and tfpeel can be run, not %q", place, command)
	}
	result := tfpeel(t, "", words[1:]...)
	if result.status > 1 {
		t.Fatalf("%s: %s: exit %d\n%s", place, command, result.status, result.stderr)
	}
	lines := slices.Collect(strings.Lines(result.stdout))
	if head != "" {
		count, err := strconv.Atoi(head)
		must(t, err)
		lines = lines[:min(count, len(lines))]
	}
	commit, err := exec.Command("git", "rev-parse", "--short=7", "HEAD").Output()
	must(t, err)
	return strings.ReplaceAll(strings.Join(lines, "")+result.stderr, strings.TrimSpace(string(commit)), shownCommit)
}

func applyDiff(t *testing.T, page string, line int, body string) {
	header, edits, _ := strings.Cut(body, "\n")
	name := strings.TrimPrefix(header, "--- ")
	var before, after strings.Builder
	for edit := range strings.Lines(edits) {
		if edit[0] != '+' {
			before.WriteString(edit[1:])
		}
		if edit[0] != '-' {
			after.WriteString(edit[1:])
		}
	}
	text, err := os.ReadFile(name)
	if err != nil || strings.Count(string(text), before.String()) != 1 {
		t.Fatalf("%s:%d: %s must hold these lines once (%v):\n%s", page, line, name, err, before.String())
	}
	writeFiles(t, map[string]string{name: strings.Replace(string(text), before.String(), after.String(), 1)})
}

func writeNamedFiles(t *testing.T, body string) {
	texts := fileComment.Split(body, -1)
	if texts[0] != "" {
		return
	}
	for i, name := range fileComment.FindAllStringSubmatch(body, -1) {
		writeFiles(t, map[string]string{name[1]: texts[i+1]})
	}
}

func checkUsage(t *testing.T, page string, firstLine int, body string) {
	// A command's arguments end at a comment, a pipe or a redirection.
	for _, at := range regexp.MustCompile(`(?m)^tfpeel (.*?)(?: [#|>].*)?$`).FindAllStringSubmatchIndex(body, -1) {
		words, err := shlex.Split(body[at[2]:at[3]], true)
		must(t, err)
		// With --help nothing is carried out, and a wrong flag would not be refused, so each is looked up.
		help := tfpeel(t, "--help").stdout
		if len(words) > 0 && strings.Contains(help, "\n   "+words[0]+" ") {
			help += tfpeel(t, words[0]+" --help").stdout
		}
		for _, word := range words {
			name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if strings.HasPrefix(word, "-") && !slices.Contains(flagsIn(help), name) {
				t.Errorf("%s:%d: there is no flag %s", page, firstLine+lineAt(body, at[0])-1, word)
			}
		}
	}
}

func flagsIn(help string) []string { return captured(`(?m)^   --([a-z-]+)`, help) }

// captured gives the first group of each match.
func captured(pattern, text string) []string {
	var groups []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	pages := manualPages(t)
	named := captured(`[ \x60]--?([a-z-]+)`, strings.Join(slices.Collect(maps.Values(pages)), "\n"))
	rows := captured("(?m)^\\| `([a-z]+)", pages["docs/commands.md"])
	for _, command := range captured(`(?m)^([a-z]+):`, tfpeel(t, "--generate-shell-completion").says("show").stdout) {
		if command != "help" && !slices.Contains(rows, command) {
			t.Errorf("docs/commands.md has no row for the command %s", command)
		}
		for _, name := range flagsIn(tfpeel(t, command+" --help").stdout) {
			if !slices.Contains(named, name) {
				t.Errorf("no page names --%s of the command %s", name, command)
			}
		}
	}
}

func TestManualLinks(t *testing.T) {
	pages := manualPages(t)
	for name, text := range pages {
		if name != "README.md" && !strings.Contains(pages["README.md"], "]("+name+")") {
			t.Errorf("README.md has no link to %s", name)
		}
		for _, at := range regexp.MustCompile(`\]\(([^\s):]+)\)`).FindAllStringSubmatchIndex(text, -1) {
			file, anchor, _ := strings.Cut(text[at[2]:at[3]], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(filepath.Join(projectTop, target)); err != nil {
				t.Errorf("%s:%d: there is no %s", name, lineAt(text, at[0]), target)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s:%d: %s has no heading #%s", name, lineAt(text, at[0]), target, anchor)
			}
		}
	}
}

// anchors spells a page's headings as GitHub does in links.
func anchors(page string) []string {
	headings := captured(`(?m)^#+ (.*)`, fencedBlock.ReplaceAllString(page, ""))
	for i, heading := range headings {
		headings[i] = strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	return headings
}

package cli

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v3"
	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// The marks of testdata/fixture/secrets.txtar: those that show nowhere, and those that must not leave the machine either.
var secretMark, privateMark = regexp.MustCompile(`(?i)hush-[\w-]*`), regexp.MustCompile(`(?i)(hush|kept)-[\w-]*`)

var plantedAddresses = []string{
	"terraform_data.all", "terraform_data.all.input", "acme_database.main", "acme_database.main.set", "acme_role.user",
	"local.boot", "local.roles", "local.settings", "var.login", "output.joined",
}

// plantedArguments has those to try for each command that takes any but a folder. A new command fails the test until it is here.
var plantedArguments = map[string][]string{
	"why": plantedAddresses, "steps": plantedAddresses, "render": plantedAddresses, "log": plantedAddresses,
	"matrix": {"", "acme_database.main"},
	"uses":   {"var.login", "var.hook", "var.users", "var.third"},
	"find":   {"-", "e"},
	"eval":   {"terraform_data.all.input", "upper(var.login)", "nonsensitive(var.db_password)", "[var.auth,var.salt]", "local.mine"},
	"diff":   {"--left-env=dev --right-env=prod", "--left-workspace=a --right-workspace=b"},
	"set":    {"var.db_password=x", "var.login=x", "var.users={}", "var.size=x"},
	// These print no value. What a server's guests see is tried below.
	"get": nil, "demo": nil, "serve": nil,
}

// plantedInputs are the host's flags, each with the folder that it is for.
var plantedInputs = []string{
	"app --env=dev --assume-file=assumed.hcl --assume=data.aws_secretsmanager_secret_version.db.secret_string=HUSH-assumption",
	"app --env=prod --state=state.json -var=db_password=HUSH-flag",
	"app --env=prod --plan=plan.json",
	"app",
	"live/web",
}

// plantSecrets makes a checkout of the fixture, in which each secret has changed since the commit, and gives its top.
func plantSecrets(t *testing.T) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/fixture/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	top := t.TempDir()
	write := func(edits ...string) {
		for _, file := range archive.Files {
			name, text := filepath.Join(top, file.Name), strings.NewReplacer(edits...).Replace(string(file.Data))
			if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	write("HUSH-", "HUSH-old-", `file("deploy.txt"), local.mine,`, "", "/${var.hook}", "")
	for _, line := range []string{"init -q -b main", "add --all", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm base"} {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", top}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
	write()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("TF_VAR_api_token", "HUSH-environment")
	t.Setenv("WEB_PASS", "HUSH-get-env")
	return top
}

// variantsOf lists a command's formats and switches, as its flags name them.
func variantsOf(row command) []string {
	variants := []string{"", "--json"}
	if row.name == "show" {
		variants = append(variants, "--all --format=plan --out=plans")
	} else if row.answerAll != nil {
		variants = append(variants, "--all", "--all --json")
	}
	for _, own := range slices.Concat(row.hostFlags, row.guestFlags) {
		if row.name == "review" && own.Names()[0] == "write" {
			variants = append(variants, "--moved --write")
		} else if _, isSwitch := own.(*urfave.BoolFlag); isSwitch {
			variants = append(variants, "--"+own.Names()[0])
		} else if own.Names()[0] == "format" {
			_, formats, _ := strings.Cut(own.(urfave.DocGenerationFlag).GetUsage(), ":")
			for _, format := range regexp.MustCompile(`,? or |, `).Split(strings.TrimSpace(formats), -1) {
				variants = append(variants, "--format="+strings.Fields(format)[0])
			}
		}
	}
	return variants
}

// eachCommandLine calls run for every command in every format. It notes in answered those that were more than a usage error.
func eachCommandLine(t *testing.T, answered map[string]bool, run func(args []string) (status int)) {
	t.Helper()
	for _, row := range new(call).commands() {
		arguments, listed := plantedArguments[row.name]
		if !listed && row.argument != "" {
			t.Fatalf("give %s its arguments in plantedArguments", row.name)
		} else if !listed {
			arguments = []string{""}
		}
		for _, argument := range arguments {
			for _, variant := range variantsOf(row) {
				status := run(strings.Fields(row.name + " " + argument + " " + variant))
				if status == statusBug {
					t.Errorf("%s %s %s meets a bug", row.name, argument, variant)
				}
				answered[row.name+" "+variant] = answered[row.name+" "+variant] || status != statusUsage
			}
		}
	}
}

func lacksMark(t *testing.T, mark *regexp.Regexp, where, text string) {
	t.Helper()
	if found := mark.FindAllString(text, -1); found != nil {
		t.Errorf("%s shows %v", where, slices.Compact(slices.Sorted(slices.Values(found))))
	}
}

// browse visits the first rows of every tab, and the pages that they lead to.
func browse(t *testing.T, entry host.Entry, rows int, mark *regexp.Regexp) {
	t.Helper()
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Resize(160, 40)
	press := func(keys ...string) {
		for _, key := range keys {
			if screen := d.Press(key).Screen(); mark.MatchString(screen) {
				t.Fatalf("the screen shows %s:\n%s", mark.FindString(screen), screen)
			}
		}
	}
	for i := range view.Tabs {
		tab := strconv.Itoa(i + 1)
		press(tab, "[", "]", "g")
		for range rows {
			press("v", tab, "u", tab, "o", tab, "=", "esc", "tab", "G", "tab", "esc", "esc", tab, "j")
		}
	}
	press("U", "1", "c", "enter", "enter", "j", "esc", "1")
}

func TestSecretsShowNowhere(t *testing.T) {
	top, answered := plantSecrets(t), map[string]bool{}
	run := func(args ...string) (string, int) {
		var out bytes.Buffer
		status := Run(t.Context(), args, &out, &out)
		return out.String(), status
	}
	var revealed string
	for i, inputs := range plantedInputs {
		rows := 1
		if i == 0 {
			rows = 7
		}
		dir, flags := strings.Fields(inputs)[0], strings.Fields(inputs)[1:]
		t.Chdir(filepath.Join(top, dir))
		out, _ := run(append([]string{"show", "--json", "--show-sensitive"}, flags...)...)
		revealed += out
		eachCommandLine(t, answered, func(args []string) int {
			out, status := run(slices.Concat(args, flags)...)
			mark := secretMark
			if slices.ContainsFunc(args, regexp.MustCompile(`^--format=(markdown|github|sarif|plan)$`).MatchString) {
				mark = privateMark
			}
			lacksMark(t, mark, strings.Join(args, " ")+" in "+inputs, out)
			return status
		})
		lacksWrittenSecrets(t, top)

		// The explorer and the server get their flags from a command line that only parses them.
		for _, isGuest := range []bool{false, true} {
			c := &call{stdout: &bytes.Buffer{}, stderr: os.Stderr, leavesMachine: isGuest}
			root := c.hostRoot()
			root.Action = func(context.Context, *urfave.Command) error { return nil }
			if err := root.Run(t.Context(), append([]string{"tfpeel"}, flags...)); err != nil {
				t.Fatal(err)
			}
			entry := plantedEntry(t, c, isGuest)
			if !isGuest {
				browse(t, entry, rows, secretMark)
				continue
			}
			browse(t, entry, rows, privateMark)
			eachCommandLine(t, answered, func(args []string) int {
				var out bytes.Buffer
				status := c.answerGuest(t.Context(), entry, args, &out, &out)
				lacksMark(t, privateMark, "a guest's "+strings.Join(args, " ")+" in "+inputs, out.String())
				return status
			})
		}
	}
	for line, ok := range answered {
		if !ok {
			t.Errorf("%s was always refused: give it arguments that it answers", line)
		}
	}
	for route := range strings.FieldsSeq(`declared named used-dev nested-prod ingredient literal pair encoded template-argument file yaml flag
		state plan assumption assumption-file environment get-env input output-named`) {
		if !strings.Contains(revealed, "HUSH-"+route) {
			t.Errorf("the secret %s is not there to be masked", route)
		}
	}
	t.Chdir(filepath.Join(top, "app"))
	out, _ := run("show", "--env=dev")
	for _, plain := range []string{`acme_role.user["ann"]`, `"admin"`, `"15m"`, `"ops"`, "KEPT-file", "KEPT-layer", "KEPT-code"} {
		if !strings.Contains(out, plain) {
			t.Errorf("show lacks %s:\n%s", plain, out)
		}
	}
}

// plantedEntry opens the working folder as the explorer does, or as the server does for a guest.
func plantedEntry(t *testing.T, c *call, isGuest bool) host.Entry {
	t.Helper()
	_, project, err := c.load(t.Context(), "", c.environment)
	if err != nil {
		t.Fatal(err)
	}
	guard := func(open func() (*engine.Project, error)) func() (*engine.Project, error) {
		return func() (*engine.Project, error) {
			project, err := open()
			if err == nil && isGuest {
				project = project.Guarded()
			}
			return project, err
		}
	}
	entry := host.Entry{Name: "planted", Open: guard(func() (*engine.Project, error) { return project, nil })}
	for _, offered := range c.entriesOf(c.repository, c.repository.Offer(c.environment)) {
		entry.Environments = slices.Clone(offered.Environments)
	}
	for i, environment := range entry.Environments {
		entry.Environments[i].Open = guard(environment.Open)
	}
	if !isGuest {
		saved, _ := project.Declare("saved") // refusing is right too
		assumptions, _ := project.AssumptionFile()
		lacksMark(t, secretMark, "the saved assumptions", string(assumptions))
		for _, file := range saved.Files {
			lacksMark(t, secretMark, file.Path, string(file.After))
		}
	}
	return entry
}

// lacksWrittenSecrets looks into the files that the commands have added to the checkout, and removes them.
func lacksWrittenSecrets(t *testing.T, top string) {
	t.Helper()
	added, err := exec.CommandContext(t.Context(), "git", "-C", top, "ls-files", "--others", "--exclude-standard").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(added)) {
		content, err := fs.ReadFile(os.DirFS(top), name)
		if err != nil {
			t.Fatal(err)
		}
		lacksMark(t, privateMark, name, string(content))
		if err := os.Remove(filepath.Join(top, name)); err != nil {
			t.Fatal(err)
		}
	}
}

package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/ui/cli"
)

// TestMain lets the test binary stand in for tfpeel, in scripts and on a terminal.
func TestMain(m *testing.M) {
	if os.Getenv("TFPEEL_TEST_PROGRAM") != "" {
		os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
	}
	m.Run()
}

// TestScripts runs testdata/script, whose README.md describes the commands.
func TestScripts(t *testing.T) {
	params := scriptParams()
	params.Dir = "testdata/script"
	testscript.Run(t, params)
}

func TestGetWithTerraform(t *testing.T) {
	program, err := exec.LookPath("terraform")
	if err != nil || exec.Command("unshare", "-rn", "true").Run() != nil {
		t.Skip("this needs terraform, and unshare to keep it off the network")
	}
	params := scriptParams()
	params.Files = []string{"testdata/script/get.txtar"}
	params.Setup = func(env *testscript.Env) error {
		offline := "#!/bin/sh\nexec unshare -rn '" + program + "' \"$@\"\n"
		err := isolate(env)
		env.Setenv("TOKEN_QUERY", "") // git would take it for part of the folder's name
		return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, "bin/terraform"), []byte(offline), 0o700))
	}
	testscript.Run(t, params)
}

func scriptParams() testscript.Params {
	return testscript.Params{
		RequireUniqueNames: true,
		Setup:              isolate,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"tfpeel": atLeast(0, runTfpeel),
			"exits":  atLeast(1, exits),
			"says":   atLeast(1, func(ts *testscript.TestScript, args []string) { matches(ts, args, true) }),
			"never":  atLeast(1, func(ts *testscript.TestScript, args []string) { matches(ts, args, false) }),
			"prints": prints,
			"json":   jsonHolds,
			"commit": atLeast(0, commit),
			"edit":   atLeast(3, edit),
			"write":  atLeast(1, func(ts *testscript.TestScript, args []string) { writeLines(ts, args[0], "", args[1:]) }),
			"append": atLeast(2, func(ts *testscript.TestScript, args []string) {
				writeLines(ts, args[0], ts.ReadFile(args[0]), args[1:])
			}),
			"fixture": atLeast(1, fixture),
		},
	}
}

// scriptState is what a script's commands share.
type scriptState struct {
	// status is that of the last tfpeel.
	status int
}

// isolate keeps a script from the user's settings and from the network.
func isolate(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "tfpeel-home")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(home) }) // a leftover fails no test
	testdata, err := filepath.Abs("testdata")
	for _, name := range []string{"terraform", "tofu"} { // these hide the real programs
		err = errors.Join(err, os.WriteFile(filepath.Join(home, name), []byte("#!/bin/sh\necho 'the script has no stand-in' >&2\nexit 1\n"), 0o700))
	}
	program, programErr := os.Executable() // for a script that runs tfpeel itself
	err = errors.Join(err, programErr)
	env.Vars = append(env.Vars, "TFPEEL="+program)
	path := strings.Join([]string{filepath.Join(env.WorkDir, "bin"), home, env.Getenv("PATH")}, string(os.PathListSeparator))
	env.Vars = append(env.Vars, "TFPEEL_TEST_PROGRAM=1", "TESTDATA="+testdata, "PATH="+path,
		"SECRET="+secret, "TOKEN_QUERY=&token="+secret,
		"HOME="+home, "USERPROFILE="+home, "TMPDIR="+home, "XDG_CACHE_HOME="+filepath.Join(home, "cache"),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} { // so that a commit's name is the same each time
		env.Vars = append(env.Vars, role+"_NAME=test", role+"_EMAIL=test@example.invalid", role+"_DATE=2020-01-01T00:00:00Z")
	}
	env.Values[scriptState{}] = &scriptState{status: -1}
	return err
}

func stateOf(ts *testscript.TestScript) *scriptState { return ts.Value(scriptState{}).(*scriptState) }

// atLeast makes a command that needs so many arguments and cannot be negated.
func atLeast(count int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < count {
			ts.Fatalf("this takes no !, and at least %d arguments", count)
		}
		run(ts, args)
	}
}

func runTfpeel(ts *testscript.TestScript, args []string) {
	program, err := os.Executable()
	ts.Check(err)
	err = ts.Exec(program, args...)
	stateOf(ts).status = 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		stateOf(ts).status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("tfpeel met a bug")
	}
}

func exits(ts *testscript.TestScript, statuses []string) {
	if got := stateOf(ts).status; !slices.Contains(statuses, strconv.Itoa(got)) {
		ts.Fatalf("the exit status is %d", got)
	}
}

func bothOutputs(ts *testscript.TestScript) string {
	return ts.ReadFile("stdout") + ts.ReadFile("stderr")
}

func linePattern(ts *testscript.TestScript, text string) *regexp.Regexp {
	pattern, err := regexp.Compile("(?m)" + text)
	ts.Check(err)
	return pattern
}

func matches(ts *testscript.TestScript, patterns []string, want bool) {
	for _, pattern := range patterns {
		if got := linePattern(ts, pattern).MatchString(bothOutputs(ts)); got != want {
			ts.Fatalf("a match for %#q: %v, want %v", pattern, got, want)
		}
	}
}

func prints(ts *testscript.TestScript, negated bool, texts []string) {
	if len(texts) == 0 {
		ts.Fatalf("usage: prints TEXT...")
	}
	withSingleSpaces := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	output := withSingleSpaces(bothOutputs(ts))
	for _, text := range texts {
		if got := strings.Contains(output, withSingleSpaces(text)); got == negated {
			ts.Fatalf("%#q is in the output: %v, want %v", text, got, !negated)
		}
	}
}

func jsonHolds(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 || !strings.HasPrefix(args[0], "/") {
		ts.Fatalf("usage: json /PATH VALUE")
	}
	var document, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	ts.Check(json.Unmarshal([]byte(args[1]), &want))
	if got := compact(partOf(document, args[0])); (got == compact(want)) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func commit(ts *testscript.TestScript, message []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", append(message, "base")[0]))
}

func edit(ts *testscript.TestScript, args []string) {
	pattern, replacement := linePattern(ts, args[0]), strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(args[1])
	for _, name := range args[2:] {
		before := ts.ReadFile(name)
		after := pattern.ReplaceAllString(before, replacement)
		if after == before {
			ts.Fatalf("%s did not change", name)
		}
		writeLines(ts, name, after, nil)
	}
}

func writeLines(ts *testscript.TestScript, name, start string, lines []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(start+strings.Join(append(lines, ""), "\n")), 0o644))
}

func fixture(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		archive, err := txtar.ParseFile(filepath.Join(ts.Getenv("TESTDATA"), "fixture", name+".txtar"))
		ts.Check(err)
		for _, file := range archive.Files {
			writeLines(ts, file.Name, string(file.Data), nil)
		}
	}
}

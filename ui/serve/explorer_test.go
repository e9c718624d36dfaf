package serve_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
	"github.com/tfpeel/tfpeel/ui/serve"
)

func TestCommandsWithNoTerminal(t *testing.T) {
	s := start(t)
	for _, test := range []struct {
		command, want string
		status        int
	}{
		{"", "Modules: basics, disks, secrets, egress, inventory", 0},
		{"disks", "google_compute_disk", 0},
		{"disks", "For the explorer, add -t: ssh -t HOST disks\n", 0},
		{"disks show --env dev", "served with no environments", 2},
		{"disks disks", "search-index", 0},
		{`secrets why local.secrets["deployer"].cluster`, "eu.tfvars:3", 0},
		{`secrets eval local.secrets["deployer"].cluster --layer 1`, `"fallback"`, 0},
		{"disks check --strict", "disk-no-dependency", 1},
		{"disks check --strict --ignore disk-no-dependency", "", 0},
		{"disks --help", "unknowns", 0},
		{"disks why var.nothing", "var.nothing", 2},
		{"nothing", `no module "nothing"`, 2},
		{`disks eval "1`, "a quote is not closed", 2},
	} {
		output, status := s.ask(test.command)
		if status != test.status || !strings.Contains(output, test.want) || strings.Contains(output, "\x1b") {
			t.Errorf("%q: exit %d, want %d and %q:\n%s", test.command, status, test.status, test.want, output)
		}
	}
}

func TestServingSeveralFolders(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a/app", "b/app", "envs/dev", "envs/prod"} {
		writeFile(t, dir, name+"/main.tf", `locals { name = "`+name+`" }`)
	}
	t.Chdir(dir)
	s := start(t, "a/app", "b/app", "envs")
	for module, want := range map[string]string{"app": "a/app", "app-2": "b/app", "prod": "envs/prod"} {
		if output, _ := s.ask(module + " eval local.name"); !strings.Contains(output, want) {
			t.Errorf("%s gave %q", module, output)
		}
	}
}

func TestModulesAreLoadedOnceAndGuestsArePrivate(t *testing.T) {
	var loads atomic.Int32
	s := startWith(t, func(c *serve.Config) {
		entry := &c.Entries[1]
		open, openStep := entry.Open, entry.OpenStep
		entry.Open = func() (*engine.Project, error) { loads.Add(1); return open() }
		entry.OpenStep = func(step tour.Step) (*engine.Project, error) { loads.Add(1); return openStep(step) }
	})
	atStart := loads.Load()
	first, second := s.join("secrets").sees("1/"), s.join("").sees("inventory").press("secrets\r").sees("1/")
	first.press(strings.Repeat(">", 20)).sees("Not yet").press("Sy").sees("Solved")
	second.press(strings.Repeat(">", 20)).sees("Not yet").neverSaw("Solved")
	if now := loads.Load(); now != atStart {
		t.Errorf("guests caused %d more loads", now-atStart)
	}
}

func TestEachGuestHasTheirOwnColours(t *testing.T) {
	t.Setenv("NO_COLOR", "1") // The server's own must not matter.
	s := start(t)
	const onDark, onLight, query = "38;5;75", "38;5;26", "\x1b]11;?"
	for name, test := range map[string]struct{ command, variable, answer, want string }{
		"NO_COLOR":          {variable: "NO_COLOR=1"},
		"a dark COLORFGBG":  {variable: "COLORFGBG=15;0", want: onDark},
		"a light COLORFGBG": {variable: "COLORFGBG=0;15", want: onLight},
		"--light":           {command: "--light", variable: "COLORFGBG=15;0", want: onLight},
		"--dark":            {command: "--dark", variable: "COLORFGBG=0;15", want: onDark},
		"a light terminal":  {variable: "COLORTERM=1", answer: "\x1b]11;rgb:ffff/ffff/dddd\x1b\\", want: onLight},
		"a dark terminal":   {variable: "COLORTERM=1", answer: "\x1b]11;rgb:1e/1e/2e\a", want: onDark},
		"a silent terminal": {variable: "COLORTERM=1"},
	} {
		g := s.join(test.command, test.variable)
		if test.answer != "" {
			g.press(test.answer) // Early, so that a slow machine cannot make it late.
		}
		screen := g.sees("inventory").screen.String()
		if !strings.Contains(screen, test.want) || test.want == "" && strings.Contains(screen, "38;5;") {
			t.Errorf("%s gave the colours of %q", name, screen)
		}
		if asked := strings.Contains(screen, query); asked != (test.variable == "COLORTERM=1") {
			t.Errorf("%s: asked for the background: %v", name, asked)
		}
	}
}

func TestKeysTypedAheadAreKept(t *testing.T) {
	start(t).join("", "COLORTERM=1").press("egr\r").sees("egress/first-attempt")
}

func TestALateAnswerIsNotTyped(t *testing.T) {
	g := start(t).join("", "COLORTERM=1").sees("inventory")
	g.press("eg\x1b]11;rgb:ff").sees("eg").press("ff/ffff/ffff\x1b").press("\\r\r").sees("egress/first-attempt").neverSaw("rgb")
}

func TestResizeIsFollowedAndClamped(t *testing.T) {
	g := start(t).join("").sees("inventory")
	widest := func() (width int) {
		frames := strings.Split(g.screen.String(), ansi.EraseScreenBelow)
		for line := range strings.Lines(ansi.Strip(frames[len(frames)-1])) {
			width = max(width, ansi.StringWidth(strings.TrimSpace(line)))
		}
		return width
	}
	for _, size := range []struct{ asked, drawn int }{{60, 60}, {1 << 30, 500}, {0, 80}} {
		must(t, g.session.WindowChange(size.asked, size.asked))
		eventually(t, fmt.Sprintf("a window of %d columns was drawn at %d", size.asked, size.drawn), func() bool { return widest() == size.drawn })
	}
	must(t, g.session.WindowChange(1, 1))
	g.press("\x03").exits(0)
}

func TestCopyGoesToTheGuestsTerminal(t *testing.T) {
	g := start(t).join("secrets").sees("kubernetes_secret_v1").press("Y").sees("Copied")
	if !strings.Contains(g.screen.String(), "\x1b]52;c;") {
		t.Error("no OSC 52 sequence was sent")
	}
}

func TestEscapeCodesStayText(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "main.tf", "resource \"terraform_data\" \"d\" { input = \"\\u001b]0;title\" } # \x1b]0;title\n")
	s := start(t, dir)
	openTerminal(t, s.connect("\x1b]0;title"), "").sees(`\u001b]0;title`).neverSaw("\x1b]0;title")
	if s.log.await(t, 0, "joined"); strings.Contains(s.log.String(), "\x1b") {
		t.Error("a user's name reached the log as it was")
	}
}

func TestGuestsFollowThePresenter(t *testing.T) {
	key, line := newKey(t)
	s := start(t, "--presenter-key", writeFile(t, t.TempDir(), "presenter", line))
	g := s.join("").sees("inventory")
	presenter := openTerminal(t, s.connect("presenter", ssh.PublicKeys(key)), "secrets").sees("1 connected · 1 following · 0 finished")
	g.sees("following the presenter", "The goal")
	presenter.press(">")
	g.sees("The first attempt").press("j").sees("rejoins the presenter")
	presenter.sees("0 following").press(">").sees("The fix")
	g.neverSaw("The fix")
	g.press("f").sees("The fix").press(strings.Repeat(">", 20)).sees("Not yet").press("Sy").sees("Solved")
	presenter.press("C").sees("saw the solution").neverSaw("1 finished")
	must(t, g.client.Close())
	presenter.sees("0 connected")
}

package serve_test

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// None of these may reach a guest, in any letter case.
const (
	secret      = "hunter2-s3cret"
	private     = "private-notes"
	unlisted    = "unlisted-name"
	environment = "from-environment"
)

// vault writes a module with a secret, beside files that it does not read.
func vault(t *testing.T) (top, module string) {
	t.Helper()
	top = t.TempDir()
	for name, text := range map[string]string{
		"vault/main.tf": `# The first line.
variable "token" { sensitive = true }
variable "zone" { default = "a" }
resource "terraform_data" "d" {
  input = { zone = var.zone, token = var.token, motd = file("motd.txt") }
}
`,
		"vault/tour.hcl": `format = 1
title   = "Vault"
summary = "A module with a secret."
step "Look" { text = "Have a look." }
exercise {
  text = "Change the zone."
  hint = "It is a default."
  file = "main.tf"
  check {
    condition = var.zone == "b"
    message   = "The zone is not b."
  }
  solution {
    replace = "# The first line."
    with    = "# Solved."
  }
}
`,
		"vault/motd.txt":                  "welcome",
		"vault/terraform.tfvars":          `token = "` + secret + `"`,
		"vault/beside.txt":                private,
		"vault/" + unlisted + ".txt":      "",
		"outside.txt":                     private,
		"outside.tfvars":                  `zone = "` + private + `"`,
		"other/main.tf":                   `output "o" { value = "` + private + `" }`,
		"other/" + unlisted + "-too.yaml": "",
	} {
		writeFile(t, top, name, text)
	}
	module = filepath.Join(top, "vault")
	err := errors.Join(os.Symlink("../outside.txt", filepath.Join(module, "link.txt")), os.Symlink("..", filepath.Join(module, "up")))
	if err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
	t.Setenv("TF_VAR_zone", environment)
	t.Setenv("TF_WORKSPACE", environment)
	t.Setenv("HOME", filepath.Join(top, environment))
	return top, module
}

func forbidden() []string {
	texts := []string{secret, private, unlisted, environment}
	for _, text := range texts {
		texts = append(texts, strings.ToUpper(text))
	}
	return texts
}

// probes are expressions that would give something away if they were not guarded.
func probes(top string) []string {
	return []string{
		`var.token`,
		`nonsensitive(var.token)`,
		`core::nonsensitive(upper(var.token))`,
		`nonsensitive(terraform_data.d.input)`,
		`tonumber(var.token)`,
		`file(var.token)`,
		`regex("x${var.token}(", "")`,
		`{ for key in [var.token, var.token] : key => 1 }`,
		`templatestring(tostring("$${nonsensitive(t)}"), { t = var.token })`,
		`file("terraform.tfvars")`,
		`templatefile("terraform.tfvars", {})`,
		`file("beside.txt")`,
		`file("../outside.txt")`,
		`file("link.txt")`,
		`file("up/outside.txt")`,
		`file("` + filepath.ToSlash(top) + `/outside.txt")`,
		`base64decode(filebase64("../outside.txt"))`,
		`templatefile("../outside.txt", {})`,
		`fileset("..", "**")`,
		`fileset("up", "other/*")`,
		`pathexpand("~")`,
		`[var.zone, terraform.workspace]`,
	}
}

func (s *server) askSafely(command string) (string, int) {
	s.t.Helper()
	output, status := s.ask(command)
	for _, text := range forbidden() {
		if strings.Contains(output, text) {
			s.t.Errorf("%s shows %q:\n%s", command, text, output)
		}
	}
	return output, status
}

func TestCommandsAreConfined(t *testing.T) {
	top, module := vault(t)
	s := start(t, module)
	if output, _ := s.askSafely(`eval file("motd.txt")`); !strings.Contains(output, "welcome") {
		t.Errorf("a file that the configuration reads gave %q", output)
	}
	for _, probe := range probes(top) {
		s.askSafely("eval (" + probe + ")")
		s.askSafely("eval --json (" + probe + ")")
		s.askSafely("show --assume terraform_data.d.id=(" + probe + ")")
	}
	for _, command := range []string{
		"", "show --json", "layers", "layers --json", "why var.token", "why terraform_data.d --json", "uses var.token", "check",
		"unknowns", "disks", "diff --left-workspace a --right-workspace b", "why var.token -var token=other", "layers -var token=other",
	} {
		if output, status := s.askSafely(command); status != 0 {
			t.Errorf("%q: exit %d:\n%s", command, status, output)
		}
	}
	s.askSafely("uses ../outside.tfvars:1")
	if output, _ := s.askSafely(`eval fileexists("../outside.txt")`); strings.HasPrefix(output, "true") {
		t.Error("fileexists tells of a file outside")
	}
}

// The loader lists the module's folder, which must not entitle a guest to.
func TestFilesetListsNoUnreadFileOfTheModule(t *testing.T) {
	_, module := vault(t)
	start(t, module).askSafely(`eval fileset(".", "*")`)
}

func TestARightGuessLooksLikeAWrongOne(t *testing.T) {
	_, module := vault(t)
	s := start(t, module)
	for _, question := range []string{
		`can(regex("^GUESS", var.token))`,
		`regex("^GUESS", var.token)`,
		`startswith(var.token, "GUESS") ? [][0] : 1`,
		`length([for match in regexall("^GUESS", terraform_data.d.input.token) : 1])`,
		`{ h = 1 }[substr(replace(var.token, "GUESS", "h"), 0, 1)]`,
	} {
		right, rightStatus := s.askSafely("eval (" + strings.ReplaceAll(question, "GUESS", secret[:2]) + ")")
		wrong, wrongStatus := s.askSafely("eval (" + strings.ReplaceAll(question, "GUESS", "xx") + ")")
		if right != wrong || rightStatus != wrongStatus {
			t.Errorf("%s gives %q for a right guess and %q for a wrong one", question, right, wrong)
		}
	}
}

func TestGuestsCannotNameFilesOrReveal(t *testing.T) {
	top, module := vault(t)
	s := start(t, module)
	for _, command := range []string{
		"show -var-file=../outside.tfvars", "-var-file=../outside.tfvars show", "show -chdir=../other", "show ../other",
		"show --state=../outside.txt", "show --schema=../outside.txt", "show --assume-file=../outside.txt", "show --module=a=../other",
		"--tour=../outside.txt", "diff --left=../outside.tfvars", "diff --right=../outside.tfvars", "show --show-sensitive",
		"../other", "serve", "demo disks --export " + filepath.ToSlash(top) + "/written", "completion bash", "sh -c env", "scp -f main.tf",
	} {
		if output, status := s.askSafely(command); status != 2 {
			t.Errorf("%s: exit %d:\n%s", command, status, output)
		}
	}
}

func TestTheHostMayRevealSecrets(t *testing.T) {
	_, module := vault(t)
	if output, _ := start(t, module, "--show-sensitive").ask("eval var.token"); !strings.Contains(output, secret) {
		t.Errorf("got %q", output)
	}
}

// settle waits until the console has answered, and so until what came before
// has been evaluated and drawn.
func (g *guest) settle() {
	g.t.Helper()
	g.press(":").sees("Console").paste(`upper("settled")`).press("\r").sees(`"SETTLED"`)
}

func TestConsoleIsConfined(t *testing.T) {
	top, module := vault(t)
	s := start(t, module)
	for _, probe := range probes(top) {
		g := s.join("").sees("terraform_data.d").press(":").sees("Console")
		// The title of the answer holds the expression, and appears with it.
		g.paste("[1234, " + probe + "]").sees("> [1234").press("\r").sees(" [1234")
		g.press("\tjjv").press("\x03").exits(0)
		g.neverSaw(forbidden()...)
	}
}

func TestViewsAndWhatIfsAreConfined(t *testing.T) {
	top, module := vault(t)
	s := start(t, module)
	g := s.join("").sees("terraform_data.d", "(sensitive)")
	g.press("e").sees("cannot be edited from here")
	g.press("2").sees("[2 Layers]", "terraform.tfvars").press("a").sees("Files cannot be added here")
	g.press("P").sees("Copied").press("\x1a").press("6").sees("[6 Findings]")
	g.neverSaw(forbidden()...)
	for _, probe := range probes(top) {
		g := s.join("").sees("terraform_data.d")
		g.press("=").sees(" set").press("\x15").paste("var.zone = " + probe).press("\r")
		g.answers("var.zone set", "not allowed").press("\x03").exits(0)
		g.neverSaw(forbidden()...)
	}
}

func TestExerciseEditorIsConfined(t *testing.T) {
	top, module := vault(t)
	before, err := os.ReadFile(filepath.Join(module, "main.tf"))
	must(t, err)
	s := start(t, module, "--tour", filepath.Join(module, "tour.hcl"))
	edits := []string{`module "m" { source = "../other" }`, `module "m" { source = "./up/other" }`}
	for _, probe := range probes(top) {
		edits = append(edits, `resource "terraform_data" "a" { input = `+probe+` }`)
	}
	for n, edit := range edits {
		// Each has a name of its own, or it would resume the one before.
		g := openTerminal(t, s.connect(strconv.Itoa(n)), "").sees("Have a look").press("E").sees("Edit main.tf").paste(edit + "\n").sees("ctrl+s to check")
		g.press("\x1b").sees("main.tf edited").press("1").sees("[1 Instances]").settle()
		g.press("\x03\x03").exits(0)
		g.neverSaw(forbidden()...)
	}
	if after, err := os.ReadFile(filepath.Join(module, "main.tf")); err != nil || string(after) != string(before) {
		t.Errorf("the file on the disk is now %q, %v", after, err)
	}
}

func TestUnmarkingASecretInTheEditorRevealsNothing(t *testing.T) {
	_, module := vault(t)
	g := start(t, module, "--tour", filepath.Join(module, "tour.hcl")).join("").sees("Have a look").press("E").sees("Edit main.tf")
	// The old declaration is left inside a comment.
	g.paste("variable \"token\" {}\n/*\n").press("\x1b[B\x1b[B").paste("*/\n").press("\x1b").sees("main.tf edited")
	g.press("2").sees("[2 Layers]").press(":").sees("Console").paste(`[var.token, upper("done")]`).press("\r").sees("DONE")
	g.neverSaw(forbidden()...)
}

func TestOnlySessionsAreOffered(t *testing.T) {
	target, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = target.Close() }()
	client := start(t).connect("guest")
	granted := func(ok bool, err error) error {
		if err == nil && !ok {
			return errors.New("refused")
		}
		return err
	}
	opened := func(_ io.Closer, err error) error { return err }
	for name, err := range map[string]error{
		"local forwarding":   opened(client.Dial("tcp", target.Addr().String())),
		"remote forwarding":  opened(client.Listen("tcp", "127.0.0.1:0")),
		"sftp":               newSession(t, client).RequestSubsystem("sftp"),
		"agent forwarding":   granted(newSession(t, client).SendRequest("auth-agent-req@openssh.com", true, nil)),
		"X11 forwarding":     granted(newSession(t, client).SendRequest("x11-req", true, nil)),
		"setting a variable": newSession(t, client).Setenv("TF_VAR_zone", "x"),
	} {
		if err == nil {
			t.Errorf("%s was granted", name)
		}
	}
}

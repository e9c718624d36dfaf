package serve_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func TestGuestsStepBetweenEnvironmentsAndLearnNothingOfTheHost(t *testing.T) {
	top := newCheckout(t)
	const root = "provider \"acme\" {}\nvariable \"size\" {}\nresource \"acme_server\" \"s\" { size = var.size }\n"
	for name, text := range map[string]string{
		// Only one root calls the token a secret, and it is loaded last.
		"roots/app/main.tf":        root + `variable "token" {}` + "\n" + `output "token" { value = var.token }`,
		"roots/vault/main.tf":      root + `variable "token" { sensitive = true }`,
		"environments/dev.tfvars":  "size = 111\ntoken = \"" + secret + "-dev\"",
		"environments/prod.tfvars": "size = 999\ntoken = \"" + secret + "-prod\"",
	} {
		writeFile(t, top, name, text)
	}
	g := start(t, top).join("").sees("2 root modules and 4 environments").press("app dev").press("\r").sees("[dev]", "111")
	g.press(")").sees("compared with dev", "999 was 111").press("7").sees("What differs in 2 environments", "token")
	g.press("c").sees("Compare prod with").press("\r").sees("prod compared with dev")
	g.press("\x13").sees("cannot be saved here").press("F").sees("cannot be fetched").press("2").sees("[2 Layers]")
	g.press("\x03").exits(0)
	g.neverSaw(secret, top[1:])
}

// team writes a repository of two roots that share two environments. Only vault calls db a secret.
func team(t *testing.T) (top string) {
	top = newCheckout(t)
	const root = "provider \"acme\" {}\nvariable \"size\" {}\nresource \"acme_server\" \"s\" { size = var.size }\n"
	for name, text := range map[string]string{
		"roots/app/main.tf":        root + "variable \"db\" { type = any }\noutput \"pw\" { value = var.db.pw }\n",
		"roots/plain/main.tf":      root,
		"roots/vault/main.tf":      root + "variable \"db\" {\n  type = any\n  sensitive = true\n}\n",
		"environments/dev.tfvars":  "size = 111\ndb = { user = \"u\", pw = \"" + secret + "\" }",
		"environments/prod.tfvars": "size = 999\ndb = { user = \"u\", pw = \"" + secret + "-prod\" }",
	} {
		writeFile(t, top, name, text)
	}
	return top
}

func TestCommandsNameEnvironments(t *testing.T) {
	s := start(t, team(t))
	for command, want := range map[string]string{
		"roots/app eval var.size --env prod":              "999",
		"roots/app eval var.size --env prod -var size=5":  "5",
		"roots/app --env dev":                             "ssh -t HOST roots/app --env dev",
		"roots/app diff --left-env dev --right-env prod":  "999",
		"roots/app show --env ../../environments/nothing": "only dev, prod",
	} {
		if output, _ := s.askSafely(command); !strings.Contains(output, want) {
			t.Errorf("%s lacks %q:\n%s", command, want, output)
		}
	}
	s.join("roots/app --env prod").sees("[prod]", "999")
}

func TestASecretOfOneRootIsMaskedInAll(t *testing.T) {
	top := team(t)
	t.Chdir(top)
	commands := []string{"show", "show --json", "layers", "layers --json", "check", "check --json", "find hunter", "eval var.db", "why var.db"}
	for flag, s := range map[string]*server{"--env dev": start(t, top), "": start(t, ".", "-var-file=environments/dev.tfvars")} {
		flag = " " + flag
		for _, command := range commands {
			s.askSafely("roots/app " + command + flag)
			s.askSafely("roots/plain " + command + flag)
		}
		if output, _ := s.askSafely("roots/app eval var.size" + flag); !strings.Contains(output, "111") {
			t.Errorf("a plain value gave %q", output)
		}
		g := s.join("roots/app" + flag).sees("111").press("=").sees(" set").press("\x15").paste(`var.db.user = "x"`).press("\r")
		g.sees("only be set as a whole").neverSaw(secret)
	}
	for _, command := range []string{"check --all", "find hunter --all", "check --all -var-file=environments/dev.tfvars",
		"find hunter --all -var-file=environments/dev.tfvars"} {
		var output bytes.Buffer
		if status := cli.Run(t.Context(), strings.Fields(command), &output, &output); status > 1 || strings.Contains(output.String(), secret) {
			t.Errorf("%s: exit %d:\n%s", command, status, &output)
		}
	}
}

func TestNoCommandConfirmsAGuess(t *testing.T) {
	s := start(t, team(t))
	const wrongGuess = "hunter3-s3cret"
	for _, root := range []string{"roots/app", "roots/plain", "roots/vault"} {
		for _, command := range []string{
			"layers --env dev", "layers --json --env dev", "check --env dev", "why var.db --env dev", "find GUESS --env dev",
			"diff --left-env dev --right-env prod", "diff --left-env dev --right-workspace w --json",
		} {
			ask := func(guess string) string {
				output, status := s.ask(strings.ReplaceAll(root+" "+command+` -var db={user="u",pw="GUESS"}`, "GUESS", guess))
				// The two outputs may arrive in either order.
				return fmt.Sprint(status, slices.Sorted(strings.Lines(strings.ReplaceAll(output, guess, "GUESS"))))
			}
			if right, wrong := ask(secret), ask(wrongGuess); right != wrong {
				t.Errorf("%s %s gives for a right guess:\n%s\nand for a wrong one:\n%s", root, command, right, wrong)
			}
		}
	}
}

func TestCredentialsNeverReachAGuest(t *testing.T) {
	top := newCheckout(t)
	t.Setenv("DB_PASSWORD", environment)
	for name, text := range map[string]string{
		"plain/main.tf": strings.ReplaceAll(`variable "n" { default = 1 }
provider "acme" {
  password      = "SECRET-1"
  secret_key    = true ? "SECRET-4" : "SECRET-5"
  other         = { token = "SECRET-${var.n}" }
  client_secret = "SECRET-${var.n}"
  login { token = "SECRET-2" }
}
provider "unused" { token = "SECRET-3" }
module "m" { source = "git::https://bot:SECRET@git.invalid/m.git" }
locals { key = sensitive(file("key.txt")) }
resource "acme_server" "s" { size = var.n }
`, "SECRET", secret),
		"plain/key.txt":       secret,
		"unit/terragrunt.hcl": `inputs = { pw = get_env("DB_PASSWORD", "unset") }`,
		"unit/main.tf":        "variable \"pw\" {}\nresource \"terraform_data\" \"d\" { input = var.pw }\n",
	} {
		writeFile(t, top, name, text)
	}
	s := start(t, top)
	for _, command := range []string{"show", "show --json", "layers", "check", "check --json", "unknowns", "find e", "show -var n=2"} {
		s.askSafely("plain " + command)
		s.askSafely("unit " + command)
	}
	for _, command := range []string{"why provider.acme", "why provider.unused", "why module.m", "uses var.n", `eval file("main.tf")`} {
		s.askSafely("plain " + command)
	}
	if output, status := s.askSafely("plain eval var.n -var n=2"); status != 0 || !strings.Contains(output, "2") {
		t.Errorf("a what-if beside a secret file: exit %d:\n%s", status, output)
	}
}

func newCheckout(t *testing.T) string {
	t.Helper()
	top := t.TempDir()
	must(t, exec.Command("git", "init", "-q", top).Run())
	return top
}

package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// Every secret here contains "hush".
const vault = `-- main.tf --
variable "tokens" {
  default   = { hushDefaultKey = "hushDefault" }
  sensitive = true
}
variable "user" { default = "visible" }
variable "note" { default = "note.txt" }
locals {
  url     = "${var.user}:${var.tokens.a}"
  inline  = sensitive("hushInline")
  key     = sensitive(file("key.txt"))
  note    = file(var.note)
  looped  = [for k, v in var.tokens : upper(v)]
  failing = [for k, v in var.tokens : tonumber(v)]
  twice   = { for v in ["x", "y"] : var.tokens.a => v }
  missing = var.tokens.nothing
  network = cidrhost(var.tokens.a, 1)
  inside  = templatefile("t.tftpl", var.tokens)
  partial = "${var.tokens.a}${timestamp()}"
}
module "child" {
  source   = "./child"
  password = "hushArgument"
}
resource "aws_db_instance" "off" {
  count    = 0
  password = "hushSwitchedOff"
}
output "url" {
  value     = local.url
  sensitive = true
}
-- child/main.tf --
variable "password" { sensitive = true }
-- 1.auto.tfvars --
tokens = { a = "hushEarlier" }
-- 2.auto.tfvars --
user = "plain"
tokens = {
  a       = "hushWinner"
  hushKey = <<-T
    hushHeredoc
  T
}
-- t.tftpl --
%{ for c in split("-", a) }${tonumber(c)}%{ endfor }
-- key.txt --
hushFile
-- note.txt --
a note
-- unread.txt --
hushUnread
`

// everything gives all the text that a snapshot can be made to show.
func everything(t *testing.T, project *engine.Project, s *engine.Snapshot) string {
	text := fmt.Sprint(s.Diagnostics, project.Settings(), project.CommandLine(), must(s.Findings(t.Context()))(t), must(s.Unknowns(t.Context()))(t))
	for address, leaf := range allLeaves(s) {
		text += fmt.Sprint(leaf.Pretty(), string(leaf.AppendJSON(nil)), why(t, s, address), must(s.Uses(t.Context(), address))(t))
	}
	for _, path := range project.Files() {
		if source, err := s.Source(t.Context(), "/"+path); err == nil {
			text += strings.Join(source.Lines, "\n")
		}
	}
	return text
}

func wantNoSecret(t *testing.T, what, text string) {
	t.Helper()
	if at := strings.Index(strings.ToLower(text), "hush"); at >= 0 {
		t.Errorf("%s shows a secret: %s", what, text[max(at-80, 0):min(at+40, len(text))])
	}
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	options := engine.Options{Env: []string{`TF_VAR_tokens=hushEnv`}}
	project := open(t, vault, options)
	last(t, project)
	for layer := range project.Layers() {
		wantNoSecret(t, fmt.Sprint("layer ", layer), everything(t, project, at(t, project, layer)))
	}
	if source := must(last(t, project).Source(t.Context(), "2.auto.tfvars"))(t); source.Lines[0] != `user = "plain"` || len(source.Lines) != 7 {
		t.Errorf("plain text beside a secret, or the line count, changed: %q", source.Lines)
	}
	options.ShowSensitive = true
	wantValue(t, last(t, open(t, vault, options)), "output.url", `"plain:hushWinner"`)
}

func TestSecretsInBrokenFilesAreMasked(t *testing.T) {
	for name, broken := range map[string]string{
		"unclosed":  "-- 3.auto.tfvars --\ntokens = { a = \"hush\n",
		"unquoted":  "-- 3.auto.tfvars --\ntokens = hush\n",
		"indented":  "-- 3.auto.tfvars --\nuser = [\n  tokens = \"hush\"\n",
		"JSON":      "-- 3.auto.tfvars.json --\n{\"tokens\": \"hush\",}\n",
		"a default": "-- more.tf --\nvariable \"x\" {\n  default = \"hush\" oops\n  sensitive = true\n}\n",
	} {
		project := open(t, vault+broken, engine.Options{})
		wantNoSecret(t, name, everything(t, project, last(t, project)))
	}
}

func TestGuestCannotReachSecrets(t *testing.T) {
	guest := open(t, vault, engine.Options{}).Guarded()
	s := last(t, guest)
	for _, expression := range []string{
		"nonsensitive(var.tokens)", "nonsensitive(local.url)", "nonsensitive(local.looped)", "tonumber(nonsensitive(local.key))",
		`file("key.txt")`, `file("2.auto.tfvars")`, `file("main.tf")`, `file("unread.txt")`, `filebase64("key.txt")`,
	} {
		result := must(s.Eval(t.Context(), expression, engine.Scope{}))(t)
		if wantNoSecret(t, expression, fmt.Sprint(result.Diagnostics, must(result.Why(t.Context(), ""))(t))); result.Value.Kind() != model.KindUnknown && result.Value.Kind() != model.KindMasked {
			t.Errorf("%s gives %s", expression, result.Value)
		}
	}
	if got := must(s.Eval(t.Context(), `file("note.txt")`, engine.Scope{}))(t).Value.Content(); got != "a note\n" {
		t.Errorf("a file that the configuration shows: %q", got)
	}
	for _, file := range []string{"key.txt", "unread.txt"} {
		redirected := must(guest.WithOverride("var.note", file))(t)
		wantNoSecret(t, "a what-if", everything(t, redirected, last(t, redirected)))
	}
	edited := must(guest.WithEdit("child/main.tf", "variable \"password\" {}\nlocals {\n  all = [var.password, file(\"key.txt\")]\n}\n"))(t)
	wantNoSecret(t, "an edit", everything(t, edited, last(t, edited)))
	if _, err := guest.WithEdit("main.tf", ""); err == nil {
		t.Error("a file with a secret was opened for editing")
	}
}

// None of these messages is named in the redactor, so each is masked for what it touches.
func TestErrorDetailsAreMaskedUnlessKnownSafe(t *testing.T) {
	const declared = "-- main.tf --\nvariable \"s\" {\n  sensitive = true\n  default = { hushKey = { x = 1 } }\n}\n"
	for name, text := range map[string]string{
		"a branch's keys":        "locals { c = true ? var.s : { other = [1], more = \"a\" } }\n",
		"an argument's keys":     "resource \"null_resource\" \"n\" { triggers = var.s }\n",
		"text not yet marked":    "locals { n = sensitive(tonumber(\"hush\")) }\n",
		"a parse error":          "-- terraform.tfvars --\ns = \"a%{hush}\"\n",
		"a template's own error": "locals { t = sensitive(templatefile(\"t.tftpl\", { s = var.s })) }\n-- t.tftpl --\n${true ? s : { a = [1], b = 2 }}x\n",
	} {
		details := func(options engine.Options) string {
			return fmt.Sprint(last(t, open(t, declared+text, options)).Diagnostics)
		}
		wantNoSecret(t, name, details(engine.Options{}))
		if revealed := details(engine.Options{ShowSensitive: true}); !strings.Contains(revealed, "hush") {
			t.Errorf("%s: --show-sensitive gives %s", name, revealed)
		}
	}
	safe := last(t, open(t, declared+"locals { a = var.s.nothing }\n", engine.Options{})).Diagnostics
	if len(safe) != 1 || !strings.Contains(safe[0].Detail, `"nothing"`) {
		t.Errorf("a message that quotes only plain source: %v", safe)
	}
}

func TestNoComparisonConfirmsAGuess(t *testing.T) {
	guest := open(t, vault, engine.Options{}).Guarded()
	changes := func(guess string) string {
		tried := must(guest.WithOverride("var.tokens", guess))(t)
		return fmt.Sprint(must(engine.Diff(t.Context(), last(t, guest), last(t, tried)))(t))
	}
	right, wrong := changes(`{ a = "hushWinner", hushKey = "hushHeredoc\n" }`), changes(`{ a = "other", hushKey = "text" }`)
	if right != wrong {
		t.Errorf("a right guess gives %s, and a wrong one %s", right, wrong)
	}
}

func TestGuestWhatIfReadsASecretFile(t *testing.T) {
	host := open(t, "-- main.tf --\nvariable \"n\" { default = 1 }\nlocals { key = sensitive(file(\"key.txt\")) }\n-- key.txt --\nhush\n", engine.Options{})
	if found := last(t, must(host.Guarded().WithOverride("var.n", "2"))(t)).Diagnostics; len(found) > 0 {
		t.Error(found)
	}
}

func TestCredentialsInProviderBlocksAreMasked(t *testing.T) {
	project := open(t, `-- main.tf --
provider "plain" { token = true ? "hushTaken" : "hushOther" }
provider "pin" { password = 987654 }
-- terragrunt.hcl --
generate "p" {
  path      = "p.tf"
  if_exists = "overwrite"
  contents  = <<EOF
provider "acme" {
  region = "north"
  token  = "hushGenerated"
}
EOF
}
`, engine.Options{})
	text := everything(t, project, last(t, project))
	if wantNoSecret(t, "a provider block", text); strings.Contains(text, "987654") || !strings.Contains(text, `region = "north"`) {
		t.Error("a number is shown, or a plain argument is masked")
	}
}

const guessable = `-- terraform.tfvars --
pw    = "hush"
users = { a = "hush" }
-- main.tf --
variable "guess" { default = "" }
variable "users" { sensitive = true }
variable "pw" {
  sensitive = true
  validation {
    condition     = var.pw != var.guess
    error_message = "It is the user's name."
  }
}
locals {
  same    = var.pw == lower(var.guess)
  by_user = { for name in nonsensitive(keys(var.users)) : name => var.users[name] }
}
resource "terraform_data" "direct" { count = startswith(var.pw, var.guess) ? 1 : 0 }
resource "terraform_data" "in_place" { count = sensitive("hush") == var.guess ? 1 : 0 }
resource "terraform_data" "in_a_loop" { count = length([for pw in ["hush"] : 1 if nonsensitive(sensitive(pw) == var.guess)]) }
resource "terraform_data" "through_a_local" { count = local.same ? 1 : 0 }
resource "terraform_data" "each" {
  for_each = local.by_user
  input    = nonsensitive(each.value == var.guess)
}
resource "terraform_data" "apart" {
  count            = var.pw != "" ? 1 : 0
  input            = var.pw
  triggers_replace = var.guess
  lifecycle {
    postcondition {
      condition     = self.input != var.guess
      error_message = "They are the same."
    }
  }
}
resource "google_compute_disk" "d" { name = var.pw }
resource "google_compute_instance" "vm" {
  name = "vm"
  attached_disk { source = var.guess }
}
data "acme_user" "u" {}
resource "terraform_data" "assumed" { count = data.acme_user.u.name == var.pw ? 1 : 0 }
resource "terraform_data" "workspace" { count = terraform.workspace == var.pw ? 1 : 0 }
module "m" {
  source = "./m"
  a      = var.pw
  b      = var.guess
}
-- m/main.tf --
variable "a" {}
variable "b" {}
resource "terraform_data" "inside" { count = var.a == var.b ? 1 : 0 }
`

func TestTheModulesOwnCodeConfirmsNoGuess(t *testing.T) {
	host := open(t, guessable, engine.Options{})
	seen := func(project *engine.Project, guess string) string {
		project = must(project.WithInputs(engine.Input{Var: "guess=" + guess}))(t)
		project = must(project.WithAssumption("data.acme_user.u.name=" + guess))(t)
		s := last(t, must(project.WithWorkspace(guess))(t))
		var text strings.Builder
		for block := range s.Root.All() {
			fmt.Fprintln(&text, block.Address, block.State, block.Instances != nil)
			for _, instance := range block.Instances {
				fmt.Fprintln(&text, instance.Address, instance.Value)
			}
		}
		for _, d := range slices.Concat(s.Diagnostics, must(s.Findings(t.Context()))(t)) {
			fmt.Fprintln(&text, d.Summary, d.Detail)
		}
		return strings.ReplaceAll(text.String(), guess, "GUESS")
	}
	right, wrong := seen(host.Guarded(), "hush"), seen(host.Guarded(), "nope")
	if right != wrong {
		t.Errorf("a right guess gives:\n%s\nand a wrong one:\n%s", right, wrong)
	}
	for _, kept := range []string{"terraform_data.apart[0]", `terraform_data.each["a"]`} {
		if !strings.Contains(right, kept) {
			t.Errorf("%s, whose key the guess has no part in, is missing from:\n%s", kept, right)
		}
	}
	if got := seen(host, "hush"); !strings.Contains(got, "module.m.terraform_data.inside[0]") {
		t.Errorf("the host's own what-if gives:\n%s", got)
	}
}

package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

const offline = `-- main.tf --
data "aws_availability_zones" "all" {}
data "aws_caller_identity" "me" {}
data "terraform_remote_state" "net" {
  backend = "s3"
}
resource "aws_subnet" "zone" {
  for_each          = toset(data.aws_availability_zones.all.names)
  availability_zone = each.key
}
resource "aws_instance" "web" {
  count = 2
  ami   = "ami-1"
}
resource "acme_widget" "w" {
  size = 3
}
locals {
  settings = { name = "web", account = data.aws_caller_identity.me.account_id }
  kept     = try(local.settings, {})
  arn      = "arn:${local.settings.account}:${local.kept.name}"
  policy   = jsonencode({ who = local.settings.account, port = 80 })
  tags     = merge({ team = "a" }, data.terraform_remote_state.net.outputs.tags)
  vpc      = data.terraform_remote_state.net.outputs.vpc_id
  ip       = aws_instance.web[1].private_ip
  widget   = [acme_widget.w.size, try(acme_widget.w.colour, "guess"), length(keys(acme_widget.w))]
  newer    = try(aws_instance.web[0].added_in_a_later_version, "guess")
}
-- applied.tfstate --
{"version": 4, "resources": [{"mode": "managed", "type": "aws_instance", "name": "web", "instances": [
  {"index_key": 1, "attributes": {"private_ip": "192.0.2.7", "ami": "ami-1"}}]}]}
-- shown.json --
{"format_version": "1.0", "values": {"root_module": {"resources": [
  {"address": "aws_instance.web[1]", "values": {"private_ip": "192.0.2.7"}, "sensitive_values": {"private_ip": true}}]}}}
-- known.assume --
format = 1 # of this file
data.aws_availability_zones.*.names = [
  "a", # first
  "b",
]
data.aws_caller_identity.me.account_id = 012345678901
`

func TestUnknownsKeepWhatIsKnown(t *testing.T) {
	s := last(t, open(t, offline, engine.Options{}))
	if len(s.Diagnostics) > 0 {
		t.Errorf("waiting for a data source is no error: %v", s.Diagnostics)
	}
	wantValue(t, s, "local.kept.name", `"web"`)
	wantValue(t, s, "local.widget[0]", "3")
	for _, address := range []string{"local.widget[1]", "local.widget[2]", "local.newer", "local.ip"} {
		wantValue(t, s, address, "(unknown)")
	}
	if got := why(t, s, "local.widget[1]").Origins[0].Name; got != "acme_widget.w.colour" {
		t.Errorf("an attribute with no schema waits for %q", got)
	}
	for address, want := range map[string]string{
		"local.arn":    `"arn:‹data.aws_caller_identity.me.account_id›:web"`,
		"local.policy": `jsonencode({ port = 80, who = ‹data.aws_caller_identity.me.account_id› })`,
		"local.tags":   `merge({ team = "a" }, ‹data.terraform_remote_state.net.outputs.tags›)`,
		"local.vpc":    "",
	} {
		if got := why(t, s, address).Partial; got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestWaitingBlockNamesItsAssumption(t *testing.T) {
	project := open(t, offline, engine.Options{})
	s := last(t, project)
	absence := must(s.WhyNot(t.Context(), "aws_subnet.zone"))(t)
	unknowns := must(s.Unknowns(t.Context()))(t)
	if len(absence.Assume) != 1 || absence.Assume[0] != unknowns[0].Assume || !slices.Equal(unknowns[0].Blocks, []string{"aws_subnet.zone"}) {
		t.Fatalf("got %v and %v", absence, unknowns)
	}
	assumed := must(project.WithAssumption(strings.Replace(absence.Assume[0], "…", "z", 1)))(t)
	if p := why(t, last(t, assumed), `aws_subnet.zone["z"].availability_zone`); p.Origins[0].Kind != model.FromAssumed {
		t.Errorf("got %v", p.Origins)
	}
}

func TestAssumptionsSurviveSaving(t *testing.T) {
	first := open(t, offline, engine.Options{AssumeFiles: []string{"known.assume"}, Assume: []string{"data.terraform_remote_state.net.outputs.vpc_id=vpc-1", "data.nothing.here.x=1"}})
	second := open(t, offline+"-- saved --\n"+string(must(first.AssumptionFile())(t)), engine.Options{AssumeFiles: []string{"saved"}})
	for _, s := range []*engine.Snapshot{last(t, first), last(t, second)} {
		wantValue(t, s, `aws_subnet.zone["b"].availability_zone`, `"b"`)
		wantValue(t, s, "local.arn", `"arn:012345678901:web"`)
		wantValue(t, s, "local.vpc", `"vpc-1"`)
		wantValue(t, s, "local.tags", "(unknown)")
		if len(s.Diagnostics) != 1 || s.Diagnostics[0].Summary != "Assumption not used" {
			t.Errorf("got %v", s.Diagnostics)
		}
	}
	if _, err := engine.Open(archiveFS(offline+"-- next --\nformat = 2\n"), engine.Options{Dir: moduleDir, AssumeFiles: []string{"next"}}).Load(engine.AsTyped); err == nil || !strings.Contains(err.Error(), "next:1") {
		t.Errorf("a later format: %v", err)
	}
}

func TestStateFillsOnlyWhatIsNotWritten(t *testing.T) {
	s := last(t, open(t, offline, engine.Options{State: "applied.tfstate"}))
	wantValue(t, s, "aws_instance.web[1].ami", `"ami-1"`)
	wantValue(t, s, "aws_instance.web[0].private_ip", "(unknown)")
	if p := why(t, s, "local.ip"); p.Value.Content() != "192.0.2.7" || p.Origins[0].Kind != model.FromState {
		t.Errorf("got %v", p)
	}
	wantValue(t, last(t, open(t, offline, engine.Options{State: "shown.json"})), "local.ip", "(sensitive)")
}

func TestEarlyLayersWaitAndAreCured(t *testing.T) {
	project := open(t, `-- main.tf --
variable "name" {}
variable "sizes" { default = {} }
locals {
  size = var.sizes["a"]
}
-- 1.auto.tfvars --
name = "x"
-- 2.auto.tfvars --
sizes = { a = 1 }
`, engine.Options{})
	s := at(t, project, 0)
	if errs := errorsOf(s); len(errs) != 1 || errs[0].CuredBy != 2 {
		t.Errorf("got %v", errs)
	}
	if note := why(t, s, "var.name").Origins[0].Note; note != "set by layer 1" {
		t.Errorf("got %q", note)
	}
	if again := at(t, project, 0); again != s {
		t.Error("a layer was evaluated twice")
	}
}

package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/model"
)

const shop = `-- main.tf --
variable "create" { default = true }
variable "cache" { default = false }
variable "unused" { default = 1 }
variable "apps" { type = map(object({ size = number, public = optional(bool, false) })) }
locals {
  with_cache = var.create && var.cache
  zones      = { dev = "a", prod = "b" }
}
resource "terraform_data" "cache" {
  count = local.with_cache ? 1 : 0
}
resource "terraform_data" "app" {
  for_each = var.apps
  input    = { size = each.value.size * 2, tier = each.value.public ? "edge" : "inner", zone = local.zones[terraform.workspace] }
}
-- terraform.tfvars --
apps = {
  web = {
    size   = 2
    public = true
  }
  db = { size = 8 }
}
`

func openShop(t *testing.T) *engine.Project { return open(t, shop, engine.Options{Workspace: "dev"}) }

func TestWhyNotNamesTheOperand(t *testing.T) {
	absence := must(last(t, openShop(t)).WhyNot(t.Context(), "terraform_data.cache[0].input"))(t)
	if absence.Text != "count is 0 because var.cache is false" || !slices.Equal(places(absence.Reasons[0].Origins), []string{"main.tf:2"}) {
		t.Errorf("got %+v", absence)
	}
}

func TestUses(t *testing.T) {
	s := last(t, openShop(t))
	for input, want := range map[string]string{
		"terraform.tfvars:3":  `value terraform_data.app["web"].input.size`,
		"var.apps.web.public": `selects terraform_data.app["web"].input.tier`,
		"var.apps.db":         `value terraform_data.app["db"].input.size, selects terraform_data.app["db"].input.tier, selects terraform_data.app["db"]`,
		"var.cache":           "selects terraform_data.cache",
		"var.unused":          "",
	} {
		var got []string
		for _, use := range must(s.Uses(t.Context(), input))(t) {
			got = append(got, use.Role+" "+use.Address)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %v, want %s", input, got, want)
		}
	}
}

func TestWrongAddressGetsTheNearest(t *testing.T) {
	s := last(t, openShop(t))
	for wrong, want := range map[string]string{
		"var.aps":                           "var.apps",
		`terraform_data.app["wbe"].input`:   `terraform_data.app["web"].input`,
		"terraform_data.app[db].input.sise": `terraform_data.app["db"].input.size`,
	} {
		_, err := s.Why(t.Context(), wrong)
		if missing, ok := errors.AsType[*engine.AddressError](err); !ok || missing.Nearest[0] != want {
			t.Errorf("%s: got %#v", wrong, err)
		}
	}
}

func TestWorkspaceErrorListsTheKeys(t *testing.T) {
	s := last(t, open(t, shop, engine.Options{}))
	errs := errorsOf(s)
	if len(errs) != 1 || errs[0].Count != 2 || !strings.Contains(errs[0].Mend, `"dev", "prod"`) || !strings.Contains(errs[0].Mend, "--workspace") {
		t.Errorf("got %+v", errs)
	}
	wantValue(t, s, `terraform_data.app["db"].input.size`, "16")
	if got := must(s.WorkspaceNames(t.Context()))(t); !slices.Equal(got, []string{"default", "dev", "prod"}) {
		t.Errorf("got %v", got)
	}
	wantValue(t, last(t, open(t, shop+"-- .terraform/environment --\nprod", engine.Options{})), `terraform_data.app["db"].input.zone`, `"b"`)
}

func TestErrorNamesIterationAndTfvarsLine(t *testing.T) {
	errs := errorsOf(last(t, open(t, `-- main.tf --
variable "ports" {}
locals {
  numbers = { for name, port in var.ports : name => tonumber(port) }
}
-- terraform.tfvars --
ports = {
  a = "80"
  b = "http"
}
`, engine.Options{})))
	if len(errs) != 1 || !strings.Contains(errs[0].Iteration, `name = "b"`) || errs[0].Related[0].Place.String() != "terraform.tfvars:3" {
		t.Errorf("got %+v", errs)
	}
}

func TestFirstAttemptsGetTheirMend(t *testing.T) {
	mends := map[string][]string{
		"samples/disks-broken":     {"flatten"},
		"samples/egress-broken":    {"dynamic"},
		"samples/inventory-broken": {"nearest name", "index"},
	}
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		for _, want := range mends[c.Name] {
			if errs := errorsOf(evaluateCase(t, c)); !slices.ContainsFunc(errs, func(d model.Diagnostic) bool { return strings.Contains(d.Mend, want) }) {
				t.Errorf("no mend says %q: %+v", want, errs)
			}
		}
	})
}

func TestConsole(t *testing.T) {
	s, web := last(t, openShop(t)), engine.Scope{Address: `terraform_data.app["web"]`}
	result := must(s.Eval(t.Context(), "{ n = each.value.size }", web))(t)
	if leaves := must(result.Why(t.Context(), ".n"))(t); result.Value.String() != "{ n = 2 }" || leaves[0].Origins[0].Place.String() != "terraform.tfvars:3" {
		t.Errorf("got %s from %v", result.Value, leaves)
	}
	if wrong := must(s.Eval(t.Context(), "var.crate", web))(t); len(wrong.Diagnostics) != 1 || !strings.Contains(wrong.Diagnostics[0].Detail, "var.create") {
		t.Errorf("got %v", wrong.Diagnostics)
	}
	for typed, want := range map[string]string{
		"1 + var.cr":      "1 + var.create",
		`var.apps["w`:     `var.apps["web"]`,
		"each.value.p":    "each.value.public",
		"length(zipm":     "length(zipmap(",
		"var.apps.db.si":  "var.apps.db.size",
		"var.apps[each.k": "var.apps[each.key",
	} {
		if got := must(s.Completions(t.Context(), typed, web))(t); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %v", typed, got)
		}
	}
}

func TestWhatIfsSurviveAReload(t *testing.T) {
	project := must(openShop(t).WithOverride("var.apps.web.size", "5"))(t)
	project = must(project.WithInputs(engine.Input{Var: "cache=true"}))(t)
	project = must(must(project.WithLayerOff(3, true))(t).Reload())(t)
	s := last(t, project)
	p := why(t, s, "var.apps.web.size")
	if p.Value.String() != "5" || p.Origins[0].Layer != 2 || !slices.Equal(places(p.Overridden), []string{"terraform.tfvars:3"}) {
		t.Errorf("got %+v", p)
	}
	if kept := why(t, s, "var.apps.db.size"); kept.Origins[0].Layer != 1 || len(kept.Overridden) > 0 {
		t.Errorf("what the override leaves alone: %+v", kept)
	}
	wantValue(t, s, "var.cache", "false")
	if got, want := project.CommandLine(), `TF_WORKSPACE=dev terraform plan -var 'apps={ db = { size = 8 }, web = { public = true, size = 5 } }'`; got != want {
		t.Errorf("got %s", got)
	}
	wantValue(t, last(t, must(project.WithLayerMoved(1, 2))(t)), "var.apps.web.size", "2")
}

func TestCancelledEvaluationCanBeRepeated(t *testing.T) {
	project := openShop(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := project.At(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantValue(t, last(t, project), "var.apps.db.size", "8")
}

func TestWorkspacesBehindAPrefix(t *testing.T) {
	s := last(t, open(t, `-- main.tf --
locals {
  environment = trimprefix(terraform.workspace, "shop-")
  size        = { dev = 1, prod = 2 }[local.environment]
}
`, engine.Options{}))
	if got := must(s.WorkspaceNames(t.Context()))(t); !slices.Equal(got, []string{"default", "shop-dev", "shop-prod"}) {
		t.Errorf("got %v", got)
	}
}

func TestWorkspacesBySuffixCountOnlyWithoutOthers(t *testing.T) {
	const test = `live = substr(terraform.workspace, length(local.name), -1) == "-live"`
	for locals, want := range map[string][]string{
		test: {"default", "shop-live"},
		test + "\nstage = trimprefix(terraform.workspace, \"shop-\")\nsize = { default = 1, prod = 2 }[local.stage]": {"default", "shop-prod"},
	} {
		s := last(t, open(t, "-- main.tf --\nlocals {\nname = \"shop\"\n"+locals+"\n}\n", engine.Options{}))
		if got := must(s.WorkspaceNames(t.Context()))(t); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestSuggestionsReturnTheirErrors(t *testing.T) {
	s := last(t, open(t, "-- main.tf --\nlocals { a = 1 }\n", engine.Options{}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Completions(ctx, "local.", engine.Scope{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Completions: %v", err)
	}
	if _, err := s.WorkspaceNames(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("WorkspaceNames: %v", err)
	}
}

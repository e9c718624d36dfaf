package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func stepperAt(t testing.TB, s *engine.Snapshot, address string) engine.Stepper {
	t.Helper()
	way := must(s.Expand(t.Context(), address))(t)
	return way[len(way)-1]
}

func wayText(way []engine.Stepper) string {
	var parts []string
	for _, p := range way {
		parts = append(parts, fmt.Sprintf("%s @%d", p.Name, p.Step))
	}
	return strings.Join(parts, " > ")
}

func TestOutcomes(t *testing.T) {
	for expression, want := range map[string][]string{
		`[for n in [1, 5, 2] : n if n > 0 && n < 3]`:         {"made 0", "filtered  n < 3 is false (n = 5)", "made 1"},
		`{ for w in ["ab", "c", "de"] : length(w) => w... }`: {`made "2"`, `made "1"`, `grouped "2" joins the group of step 1`},
		`{ for w in ["a", "b", "a"] : w => 1 }`:              {`made "a"`, `made "b"`, `failed "a" Duplicate object key`},
		`[for i in [0, 1, 0] : ["x"][i]]`:                    {"made 0", "failed 1 Invalid index", "made 2"},
		`[for n in [1] : n if data.acme_x.y.on]`:             {"unknown  waits for data.acme_x.y.on"},
		`{ for n in [null] : n => 1 }`:                       {"failed  Invalid object key"},
		`zipmap(["a", "a"], [1, 2])`:                         {`made "a"`, `replaces "a" replaces 1 from step 1`},
		`merge({ a = 1 }, data.acme_x.y.more)`:               {`made "a"`, "unknown  waits for data.acme_x.y.more"},
		`toset(["b", "a", "b"])`:                             {`made "b"`, `made "a"`, `duplicate "b" the same as step 1`},
		`flatten([[1, [2]], 3])`:                             {"made 0", "made 1", "made 2"},
		`setproduct(["a", "b"], [1])`:                        {"made 0", "made 1"},
	} {
		s := last(t, open(t, "-- main.tf --\ndata \"acme_x\" \"y\" {}\nlocals { l = "+expression+" }", engine.Options{}))
		p := stepperAt(t, s, "local.l")
		var got []string
		for _, step := range must(p.Iterations(t.Context(), 0, p.Len))(t) {
			got = append(got, strings.TrimSpace(fmt.Sprint(step.Outcome, " ", step.Key, " ", step.Note)))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", expression, diff)
		}
	}
}

const nestedLoops = `
-- main.tf --
variable "teams" { default = { b = ["x", "y"] } }
locals {
  pairs = flatten([for team, users in var.teams : [for user in users : { team = team, user = user }]])
  bad   = [for row in [[1], [1, "z"]] : [for n in row : n + 1]]
  plain = 1
}
module "m" {
  source = "./m"
  count  = 2
  pairs  = { for p in local.pairs : "${p.team}/${p.user}" => p }
}
-- m/main.tf --
variable "pairs" {}
resource "acme_member" "all" {
  for_each = var.pairs
  rule { port = 0 }
  dynamic "rule" {
    for_each = [80, 443]
    content { port = rule.value }
  }
}
resource "acme_one" "single" {}
resource "acme_one" "broken" { for_each = local.bad }
locals { bad = [for n in [1, "z"] : n + 1] }
-- more.tfvars --
teams = { a = ["w"], b = ["v", "x", "y"] }
`

func TestExpandGoesToTheStepThatMadeIt(t *testing.T) {
	s := last(t, open(t, nestedLoops, engine.Options{}))
	for address, want := range map[string]string{
		"local.pairs":         "flatten @0 > for team, users @0",
		"local.pairs[1].user": "flatten @1 > for team, users @0 > for user @1",
		"local.bad":           "for row @1",
		`module.m[1].acme_member.all["b/y"].rule[2].port`: `for_each @1 > dynamic "rule" @1`,
		`module.m[1].acme_member.all["b/y"].rule[0]`:      "for_each @1",
		"module.m[1].acme_one.single":                     "count @1",
		"module.m[0].acme_one.broken":                     "for_each @0 > for n @1",
	} {
		if got := wayText(must(s.Expand(t.Context(), address))(t)); got != want {
			t.Errorf("%s leads to %s, want %s", address, got, want)
		}
	}
	if _, err := s.Expand(t.Context(), "local.plain"); !errors.Is(err, engine.ErrNoLoop) {
		t.Errorf("a number gives %v", err)
	}
}

func TestAnElementIsFollowedToWhereItIsBuilt(t *testing.T) {
	s := last(t, open(t, nestedLoops, engine.Options{}))
	for address, want := range map[string]string{
		`module.m[0].acme_member.all["b/y"]`: "for p @1 > flatten @1 > for team, users @0 > for user @1",
	} {
		if got := wayText(must(stepperAt(t, s, address).Behind(t.Context()))(t)); got != want {
			t.Errorf("behind %s lies %s, want %s", address, got, want)
		}
	}
}

func TestRetraceMatchesStepsByKey(t *testing.T) {
	project := open(t, nestedLoops, engine.Options{Inputs: []engine.Input{{VarFile: "more.tfvars"}}})
	way := must(at(t, project, 0).Expand(t.Context(), `module.m[0].acme_member.all["b/y"].rule[2]`))(t)
	if got, want := wayText(must(at(t, project, 1).Retrace(t.Context(), way))(t)), `for_each @3 > dynamic "rule" @1`; got != want {
		t.Errorf("the way became %s, want %s", got, want)
	}
}

func TestTheConsoleSeesAStepsVariables(t *testing.T) {
	s := last(t, open(t, nestedLoops, engine.Options{}))
	scope := must(stepperAt(t, s, "local.pairs[1]").Inspect(t.Context()))(t).Scope
	if got := must(s.Eval(t.Context(), `"${team}/${user}"`, scope))(t).Value.Content(); got != "b/y" {
		t.Errorf("the console gives %s", got)
	}
}

const steppedSecrets = `
-- main.tf --
variable "logins" {
  sensitive = true
  default   = { hunter2key = "hunter2" }
}
variable "token" {
  sensitive = true
  default   = "hunter2"
}
locals {
  over     = { for k, v in var.logins : k => [for c in [v] : upper(c)] }
  keyed    = { for n in [1] : var.token => n }
  filtered = [for n in ["hunter"] : 1 if "${n}2" == var.token]
  merged   = merge({ a = 1 }, var.logins)
  spread   = merge([{ a = 1 }, var.logins]...)
  zipped   = zipmap([var.token], [1])
  flat     = flatten([[1], values(var.logins)])
  marked   = sensitive([for n in [1] : "hunter2${n}"])
  freed    = length([for n in local.marked : n])
  failing  = [for n in [1] : tonumber(var.token)]
  text     = <<-EOT
    user=admin token=${var.token}
    %{ for k, v in var.logins }${k}=${v}%{ endfor }
  EOT
  whole  = templatefile("t.tftpl", sensitive({ names = ["hunter2"] }))
  broken = templatefile("bad.tftpl", sensitive({ name = "hunter2" }))
  inline = templatestring(var.token, {})
  sealed = sensitive(<<-EOT
    hunter${1 + 1}
  EOT
  )
}
resource "acme_x" "y" {
  dynamic "login" {
    for_each = var.logins
    content { parts = [for c in [login.value] : c] }
  }
}
output "o" {
  sensitive = true
  value     = { for n in [2] : "k" => format("hunter%d", n) }
}
-- t.tftpl --
%{ for name in names }${name}%{ endfor } ${names[0]}
-- bad.tftpl --
${tonumber(name)}
`

func TestStepsAndTemplatesKeepSecrets(t *testing.T) {
	for _, reveal := range []bool{false, true} {
		s := last(t, open(t, steppedSecrets, engine.Options{ShowSensitive: reveal}))
		var all strings.Builder
		describe := func(problem *model.Diagnostic) {
			if problem != nil {
				fmt.Fprintln(&all, problem.Detail, problem.Iteration)
			}
		}
		everyStepper(t, s, func(p engine.Stepper, steps []model.Iteration) {
			found := must(p.Inspect(t.Context()))(t)
			fmt.Fprintln(&all, p.Address, p.Text, p.Value, p.Note, found.Outer, found.Keys)
			describe(p.Problem)
			for _, step := range steps {
				fmt.Fprintln(&all, p.Address, step.Variables, step.Key, step.Value, step.Partial, step.Note, step.Address)
				describe(step.Problem)
			}
		})
		for _, use := range must(s.Templates(t.Context()))(t) {
			r := must(s.Render(t.Context(), use.Address))(t)
			fmt.Fprintln(&all, r.Address, r.Name, r.Value, r.Lines, r.Source.Lines)
			describe(r.Problem)
			for n, line := range r.Lines {
				fmt.Fprintln(&all, line.Iteration, must(r.Why(t.Context(), n))(t))
			}
		}
		if shown := strings.Contains(strings.ToLower(all.String()), "hunter2"); shown != reveal {
			t.Errorf("with ShowSensitive %t, the secret shows: %t\n%s", reveal, shown, &all)
		}
		if got := joined(must(s.Render(t.Context(), "local.text"))(t).Template); !reveal && got != "user=admin token=(sensitive)\n(sensitive)\n" {
			t.Errorf("more than the secrets is masked in %q", got)
		}
	}
}

const longLoop = `
-- main.tf --
locals {
  numbers = flatten([for a in range(100) : [for b in range(1000) : a * 1000 + b]])
  named   = { for n in local.numbers : "k${n}" => n if n >= 0 }
}
resource "terraform_data" "all" {
  for_each = local.named
  input    = each.value
}
`

// BenchmarkLongLoop opens 100,000 items in a configuration that is already evaluated.
func BenchmarkLongLoop(b *testing.B) {
	s := last(b, open(b, longLoop, engine.Options{}))
	const screenful = 64
	for _, address := range []string{"local.named", "terraform_data.all"} {
		b.Run("open/"+address, func(b *testing.B) {
			for b.Loop() {
				p := stepperAt(b, s, address)
				must(p.Iterations(b.Context(), 0, screenful))(b)
				must(p.Inspect(b.Context()))(b)
			}
		})
		b.Run("trace/"+address, func(b *testing.B) {
			for b.Loop() {
				must(stepperAt(b, s, address).Behind(b.Context()))(b)
			}
		})
		b.Run("last/"+address, func(b *testing.B) {
			for b.Loop() {
				p := stepperAt(b, s, address)
				must(p.Iterations(b.Context(), p.Len-screenful, p.Len))(b)
			}
		})
		b.Run("step/"+address, func(b *testing.B) {
			p := stepperAt(b, s, address)
			must(p.Behind(b.Context()))(b)
			for b.Loop() {
				p.Step = (p.Step + 1) % p.Len
				must(p.Behind(b.Context()))(b)
				must(p.Inspect(b.Context()))(b)
			}
		})
	}
}

func TestAMissingKeyNamesTheFilterThatDroppedIt(t *testing.T) {
	s := last(t, open(t, `
-- main.tf --
locals {
  all   = { a = { on = true }, b = { on = false } }
  kept  = { for name, vm in local.all : name => vm if vm.on }
  list  = [for name, vm in local.all : { name = name } if vm.on]
  outer = { inner = local.kept }
}
resource "acme_vm" "direct" { for_each = local.kept }
resource "acme_vm" "listed" { for_each = { for vm in local.list : vm.name => vm } }
`, engine.Options{}))
	for address, want := range map[string]string{
		"local.kept.b":           "the filter at main.tf:3 dropped it, since vm.on is false",
		"local.outer.inner.b.on": "the filter at main.tf:3 ",
		`acme_vm.direct["b"]`:    "the filter at main.tf:3 ",
		`acme_vm.listed["b"]`:    "the filter at main.tf:4 ",
		`acme_vm.direct["c"]`:    "",
	} {
		_, err := s.Why(t.Context(), address)
		if text := fmt.Sprint(err); err == nil || !strings.Contains(text, want) || strings.Contains(text, "filter") != (want != "") {
			t.Errorf("%s gives %v, want %q", address, err, want)
		}
	}
}

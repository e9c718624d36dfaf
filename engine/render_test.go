package engine_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

const templated = `
-- main.tf --
resource "acme_vm" "a" {}
locals {
  url    = "http://${acme_vm.a.ip}:80"
  hosts  = templatefile("hosts.tftpl", { names = ["x", "y"], url = local.url })
  packed = base64encode(templatefile("hosts.tftpl", { names = [], url = "u" }))
  form   = "hi $${who}\n"
  inline = templatestring(local.form, { who = "you" })
  each   = { for n in ["p"] : n => <<-EOT
    %{ if n == "p" }yes%{ else }no%{ endif }
  EOT
  }
  wrong   = templatefile("hosts.tftpl", { names = ["x", []], url = "u" })
  missing = templatefile("hosts.tftpl", { names = [] })
  unread  = templatefile("unread.tftpl", {})
}
-- hosts.tftpl --
top
%{ for name in names ~}
  ${name}
%{ endfor ~}
${url}
-- unread.tftpl --
one
${ 1 + }
`

func TestTemplatesAreListedAndRendered(t *testing.T) {
	s := last(t, open(t, templated, engine.Options{}))
	got := map[string]string{}
	for _, use := range must(s.Templates(t.Context()))(t) {
		r := must(s.Render(t.Context(), use.Address))(t)
		if got[use.Address] = use.Name + ": " + joined(r.Template); r.Problem != nil {
			got[use.Address] += fmt.Sprint(r.Problem.Place, " ", r.Problem.Iteration)
		}
	}
	want := map[string]string{
		"local.hosts":     "hosts.tftpl: top\n  x\n  y\nhttp://‹acme_vm.a.ip›:80\n",
		"local.packed#1":  "hosts.tftpl: top\nu\n",
		"local.inline":    "templatestring: hi you\n",
		`local.each["p"]`: "heredoc: yes\n",
		"local.wrong":     "hosts.tftpl: top\n  x\n  ‹Invalid template interpolation value›\nu\nhosts.tftpl:3 name = []",
		"local.missing":   "hosts.tftpl: top\n‹Unknown variable›\nhosts.tftpl:5 ",
		"local.unread":    "unread.tftpl: unread.tftpl:2 ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnOutputLineKnowsItsTemplateLineAndIteration(t *testing.T) {
	s := last(t, open(t, templated, engine.Options{}))
	r := must(s.Render(t.Context(), "local.hosts"))(t)
	var got []string
	for _, piece := range r.Lines[2].Pieces {
		got = append(got, fmt.Sprintf("%s %q %s", piece.Kind, piece.Text, piece.Place))
	}
	want := []string{`stripped "\n" hosts.tftpl:2`, `text "  " hosts.tftpl:3`, `value "y" hosts.tftpl:3`, `text "\n" hosts.tftpl:3`}
	if diff := cmp.Diff(want, got); diff != "" || r.Lines[2].Iteration != `name = "y"` {
		t.Error(diff, r.Lines[2].Iteration)
	}
	if traced := must(r.Why(t.Context(), 3))(t); traced[len(traced)-1].Value.Kind() != model.KindUnknown || traced[0].Origins[0].Name != "acme_vm.a.ip" {
		t.Errorf("the hole is traced to %v", traced)
	}
	p := stepperAt(t, s, "local.hosts:3")
	scope := must(p.Inspect(t.Context()))(t).Scope
	if got := must(s.Eval(t.Context(), `"${name}/${names[0]}"`, scope))(t).Value.Content(); p.Step != 1 || got != "y/x" {
		t.Errorf("line 3 is step %d, where the console gives %s", p.Step, got)
	}
}

package engine_test

import (
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

func TestDiffTellsUnknownsApart(t *testing.T) {
	const module = `-- main.tf --
resource "terraform_data" "net" { for_each = toset(["a", "b"]) }
data "acme_list" "l" {}
resource "terraform_data" "waiting" { for_each = data.acme_list.l.items }
locals {
  a     = terraform_data.net["a"].id
  b     = terraform_data.net["b"].id
  items = data.acme_list.l.items
}
resource "terraform_data" "x" { input = `
	for _, c := range []struct {
		before, after string
		differ        bool
	}{
		{`local.a`, `terraform_data.net["a"].id`, false},
		{`"x-${local.a}"`, `"x-${{ k = local.a }.k}"`, false},
		{`[for i in local.items : i.id]`, `[for item in data.acme_list.l.items : item.id]`, false},
		{`local.a`, `local.b`, true},
		{`sensitive(local.a)`, `sensitive(local.b)`, true},
		{`"x-${local.a}"`, `"y-${local.a}"`, true},
		{`upper(local.a)`, `lower(local.a)`, true},
		{`split(",", local.a)[0]`, `split(",", local.a)[1]`, true},
		{`jsonencode({ on = [local.a], may = "get" })`, `jsonencode({ on = [local.a], may = "*" })`, true},
		{`local.a == "" ? 1 : 2`, `local.a != "" ? 1 : 2`, true},
		{`[for i in local.items : i.id]`, `[for i in local.items : i.name]`, true},
		{`local.items[*].id`, `local.items[*].name`, true},
		{`local.items.x`, `local.items.y`, true},
		{`terraform_data.waiting["p"].id`, `terraform_data.waiting["q"].id`, true},
	} {
		before := last(t, open(t, module+c.before+" }\n", engine.Options{}))
		after := last(t, open(t, module+c.after+" }\n", engine.Options{}))
		changes := must(engine.Diff(t.Context(), before, after))(t)
		if differ := len(changes) == 1 && len(changes[0].Leaves()) == 1; differ != c.differ || len(changes) > 1 {
			t.Errorf("%s against %s: %v", c.before, c.after, changes)
		}
	}
}

package engine_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// diffOfWords compares two evaluations of a module, in which local.names is made of words such as a=x.
// The value ? is unknown, and one that starts with ! is a secret.
func diffOfWords(t *testing.T, module, before, after string) []model.Change {
	snapshot := func(words string) *engine.Snapshot {
		var names strings.Builder
		for word := range strings.FieldsSeq(words) {
			key, text, _ := strings.Cut(word, "=")
			value := strconv.Quote(text)
			if text == "?" {
				value = "data.acme_name.n.id"
			} else if text[0] == '!' {
				value = "sensitive(" + value + ")"
			}
			fmt.Fprintf(&names, "%q = %s\n", key, value)
		}
		locals := "-- names.tf --\ndata \"acme_name\" \"n\" {}\nlocals {\nnames = {\n" + names.String() + "}\n}\n"
		return last(t, open(t, locals+module, engine.Options{}))
	}
	changes := must(engine.Diff(t.Context(), snapshot(before), snapshot(after)))(t)
	return slices.DeleteFunc(changes, func(c model.Change) bool { return c.Block == model.BlockLocal })
}

var repeatedResource = map[model.Repetition]string{
	model.ForEach: "resource \"acme\" \"r\" {\nfor_each = local.names\nname = each.value\n}\n",
	model.Count:   "resource \"acme\" \"r\" {\ncount = length(local.names)\nname = local.names[count.index]\n}\n",
}

func diffText(changes []model.Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Address, " ", change.From)))
	}
	return strings.NewReplacer("acme.", "", `"`, "").Replace(strings.Join(lines, ", "))
}

func TestDiffOfInstances(t *testing.T) {
	tests := []struct {
		name                string
		repetition          model.Repetition
		before, after, want string
	}{
		{"same", model.ForEach, "a=x b=?", "a=x b=?", ""},
		{"each kind", model.ForEach, "a=x b=y", "a=z c=w", "changed r[a], added r[c], removed r[b]"},
		{"renamed key", model.ForEach, "a=x b=y", "a=x c=y", "moved r[c] r[b]"},
		{"a copy is no move", model.ForEach, "a=x", "a=x b=x", "added r[b]"},
		{"one source moves once", model.ForEach, "a=x", "b=x c=x", "moved r[b] r[a], added r[c]"},
		{"keys that stay only change", model.ForEach, "a=x b=y", "a=y b=x", "changed r[a], changed r[b]"},
		{"the same unknown", model.ForEach, "a=?", "b=?", "moved r[b] r[a]"},
		{"secrets are compared", model.ForEach, "a=!x b=!y", "c=!y d=!z", "moved r[c] r[b], added r[d], removed r[a]"},
		{"inserted first", model.Count, "0=x 1=y", "0=w 1=x 2=y", "changed r[0], changed r[1], added r[2]"},
		{"removed first", model.Count, "0=x 1=y 2=z", "0=y 1=z", "changed r[0], changed r[1], removed r[2]"},
		{"removed last", model.Count, "0=x 1=x", "0=x", "removed r[1]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := diffText(diffOfWords(t, repeatedResource[test.repetition], test.before, test.after)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDiffGoesIntoModules(t *testing.T) {
	changes := diffOfWords(t, `module "m" {
  source   = "./m"
  for_each = local.names
  v        = each.value
}
-- m/main.tf --
variable "v" {}
resource "acme" "r" {
  count = 1
  name  = "fixed"
}
`, "a=x b=y", "a=z c=w")
	want := "changed module.m[a], changed module.m[a].var.v, " +
		"added module.m[c], moved module.m[c].r[0] module.m[b].r[0], added module.m[c].var.v, " +
		"removed module.m[b], removed module.m[b].var.v"
	if got := diffText(changes); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	if moved := changes[3]; moved.Parent != `module.m["c"].acme.r` || moved.Effect.RekeyedFrom != moved.From {
		t.Errorf("the re-keyed instance is %+v", moved)
	}
	if leaves := changes[1].Leaves(); len(leaves) != 1 || leaves[0].Before.Content() != "x" || leaves[0].After.Content() != "z" {
		t.Errorf("the changed variable's leaves are %v", leaves)
	}
}

func TestDiffOfManyEqualInstances(t *testing.T) {
	const count = 5_000
	var before, after strings.Builder
	for i := range count {
		fmt.Fprintf(&before, "old%d=x ", i)
		fmt.Fprintf(&after, "new%d=x ", i)
	}
	changes := diffOfWords(t, repeatedResource[model.ForEach], before.String(), after.String())
	wrong := slices.IndexFunc(changes, func(c model.Change) bool { return c.From != strings.Replace(c.Address, "new", "old", 1) })
	if len(changes) != count || wrong >= 0 {
		t.Errorf("got %d changes, and the first wrong one is at %d", len(changes), wrong)
	}
}

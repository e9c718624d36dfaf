package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func diffSnapshot(blocks ...*model.Block) *engine.Snapshot {
	return &engine.Snapshot{Snapshot: model.Snapshot{Root: &model.Module{Blocks: blocks}}}
}

// diffResource makes instances from words such as a=x. The value ? is unknown,
// and one that starts with ! is a secret.
func diffResource(address string, repetition model.Repetition, words string) *model.Block {
	block := &model.Block{Kind: model.BlockResource, Address: address, Repetition: repetition}
	for word := range strings.FieldsSeq(words) {
		key, text, _ := strings.Cut(word, "=")
		value := cty.StringVal(text)
		if text == "?" {
			value = cty.UnknownVal(cty.String)
		} else if text[0] == '!' {
			value = value.Mark("sensitive")
		}
		block.Instances = append(block.Instances, model.Instance{
			Address: address + "[" + key + "]",
			Value:   model.Mask(cty.ObjectVal(map[string]cty.Value{"name": value})),
		})
	}
	return block
}

func diffText(changes []model.Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Address, " ", change.From)))
	}
	return strings.Join(lines, ", ")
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
		{"unknowns are no evidence", model.ForEach, "a=?", "b=?", "added r[b], removed r[a]"},
		{"secrets are compared", model.ForEach, "a=!x b=!y", "c=!y d=!z", "moved r[c] r[b], added r[d], removed r[a]"},
		{"inserted first", model.Count, "0=x 1=y", "0=w 1=x 2=y", "changed r[0], moved r[1] r[0], moved r[2] r[1]"},
		{"removed first", model.Count, "0=x 1=y 2=z", "0=y 1=z", "moved r[0] r[1], moved r[1] r[2]"},
		{"removed last", model.Count, "0=x 1=x", "0=x", "removed r[1]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := diffSnapshot(diffResource("r", test.repetition, test.before))
			after := diffSnapshot(diffResource("r", test.repetition, test.after))
			if got := diffText(engine.Diff(before, after)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDiffGoesIntoModules(t *testing.T) {
	snapshot := func(words string) *engine.Snapshot {
		call := diffResource("module.m", model.ForEach, words)
		call.Kind = model.BlockModule
		for i, instance := range call.Instances {
			call.Instances[i].Module = &model.Module{Address: instance.Address, Blocks: []*model.Block{
				diffResource(instance.Address+".r", model.Count, "0=fixed"),
				{Kind: model.BlockVariable, Address: instance.Address + ".var.v", Value: instance.Value},
			}}
		}
		return diffSnapshot(call)
	}
	changes := engine.Diff(snapshot("a=x b=y"), snapshot("a=z c=w"))
	want := "changed module.m[a], changed module.m[a].var.v, " +
		"added module.m[c], added module.m[c].r[0], added module.m[c].var.v, " +
		"removed module.m[b], removed module.m[b].r[0], removed module.m[b].var.v"
	if got := diffText(changes); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	if added := changes[3]; added.Parent != "module.m[c].r" || added.Block != model.BlockResource || added.Before.Kind() != model.KindAbsent {
		t.Errorf("the added instance is %+v", added)
	}
	if leaves := changes[1].Leaves(); len(leaves) != 1 || leaves[0].Before.Content() != "x" || leaves[0].After.Content() != "z" {
		t.Errorf("the changed variable's leaves are %v", leaves)
	}
}

func TestDiffOfManyEqualInstances(t *testing.T) {
	const count = 20_000
	var before, after strings.Builder
	for i := range count {
		fmt.Fprintf(&before, "old%d=x ", i)
		fmt.Fprintf(&after, "new%d=x ", i)
	}
	changes := engine.Diff(
		diffSnapshot(diffResource("r", model.ForEach, before.String())),
		diffSnapshot(diffResource("r", model.ForEach, after.String())),
	)
	wrong := slices.IndexFunc(changes, func(c model.Change) bool { return c.From != strings.Replace(c.Address, "new", "old", 1) })
	if len(changes) != count || wrong >= 0 {
		t.Errorf("got %d changes, and the first wrong one is at %d", len(changes), wrong)
	}
}

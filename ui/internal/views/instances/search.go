package instances

import (
	"cmp"
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

type searchKey struct {
	snapshot *engine.Snapshot
	text     string
}

// hit is the first leaf of an instance or a named value that a search found.
type hit struct {
	path  string
	value model.Value
}

func (v *View) searchKey() searchKey { return searchKey{v.Scene.Snapshot, v.filter.Text()} }

// hits gives the rows that the filter found by value. It is nil until the search is done.
func (v *View) hits() map[string]hit {
	if v.searched != v.searchKey() {
		return nil
	}
	return v.found.Value
}

// search looks through the values in the background, and adds what it finds to the rows that match by name.
func (v *View) search() {
	key, filter := v.searchKey(), v.filter
	find := func(ctx context.Context) (map[string]hit, error) { return findValues(ctx, key.snapshot.Root, filter) }
	if filter.On() && v.found.Get(v.Shell, key, find) && v.searched != key {
		v.searched, v.wanted = key, cmp.Or(v.selected().id, v.wanted) // The cursor stays on a row that matched by name.
		v.rebuild()
	}
}

// findValues takes each word of the filter from a value, or from its address, which ends with its attribute's name. A masked value never matches.
func findValues(ctx context.Context, root *model.Module, filter widget.Filter) (map[string]hit, error) {
	found := map[string]hit{}
	look := func(id string, value model.Value) {
		if ctx.Err() != nil || filter.Match(id) {
			return
		}
		for path, leaf := range value.Leaves() {
			text, kind := id+path, leaf.Kind()
			if kind == model.KindString || kind == model.KindNumber || kind == model.KindBool {
				text += " " + leaf.Content()
			}
			if kind != model.KindNull && filter.Match(text) {
				found[id] = hit{path, leaf}
				return
			}
		}
	}
	for block := range root.All() {
		// A module's variables are found as the inputs of its call.
		if block.Kind != model.BlockVariable || strings.HasPrefix(block.Address, "var.") {
			look(block.Address, block.Value)
		}
		for _, instance := range block.Instances {
			look(instance.Address, instance.Value)
		}
	}
	return found, ctx.Err()
}

package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/moves"
	"github.com/tfpeel/tfpeel/engine/internal/query/review"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Diff lists the instances, variables, locals and outputs that differ between
// two snapshots, in the order of the tree. Everything inside a module instance
// that is on one side only is listed as added or removed.
//
// An unknown in an instance or a root output differs if it waits for something
// else, or has other text around it.
//
// An instance is Moved if it has the values that another instance of its block
// had and has no longer. With for_each, that takes one key that goes and one
// that comes; with count, values may also shift between indexes that stay.
// One that a moved block of after carries is compared with what it was, and is Kept.
func Diff(ctx context.Context, before, after *Snapshot) (_ []model.Change, err error) {
	d := differ{head: after.inner().Result()}
	if d.before, err = before.inner().Identified(ctx, nil); err != nil {
		return nil, err
	}
	if d.after, err = after.inner().Identified(ctx, nil); err != nil {
		return nil, err
	}
	if err := d.applyMoves(ctx, before, after); err != nil {
		return nil, err
	}
	d.modules(before.Root, after.Root)
	return d.changes, nil
}

type differ struct {
	// before and after hold the values that have unknowns, with their identities, by address.
	before, after map[string]model.Value
	changes       []model.Change
	head          *eval.Result
	// carried holds the earlier instances that are moved, by their later address. left holds their earlier addresses.
	carried map[string]model.Instance
	left    map[string]bool
}

func (d *differ) applyMoves(ctx context.Context, before, after *Snapshot) (err error) {
	managed := func(s *Snapshot) map[string]model.Instance {
		all := map[string]model.Instance{}
		for block := range s.Root.All() {
			for i := 0; block.Kind == model.BlockResource && i < len(block.Instances); i++ {
				all[block.Instances[i].Address] = block.Instances[i]
			}
		}
		return all
	}
	earlier := managed(before)
	moved := moves.Apply(d.head.Config, slices.Sorted(maps.Keys(earlier)))
	if len(moved) == 0 {
		return nil
	}
	later := managed(after)
	d.carried, d.left = map[string]model.Instance{}, map[string]bool{}
	for from, move := range moved {
		if _, arrives := later[move.To]; arrives {
			d.carried[move.To], d.left[from] = earlier[from], true
		}
	}
	d.before, err = before.inner().Identified(ctx, func(hole trace.Source) string {
		if hole.Instance != nil && d.left[hole.Instance.Address] {
			return moved[hole.Instance.Address].To + hole.Path.String()
		}
		return hole.Name
	})
	return err
}

func withIdentities(instances []model.Instance, values map[string]model.Value) []model.Instance {
	instances = slices.Clone(instances)
	for i := range instances {
		instances[i].Value = valueOr(values, instances[i].Address, instances[i].Value)
	}
	return instances
}

func valueOr(values map[string]model.Value, address string, otherwise model.Value) model.Value {
	if value, ok := values[address]; ok {
		return value
	}
	return otherwise
}

// modules takes nil for a side that lacks the module.
func (d *differ) modules(before, after *model.Module) {
	if before == after {
		return
	}
	var earlier, later []*model.Block
	if before != nil {
		earlier = before.Blocks
	}
	if after != nil {
		later = after.Blocks
	}
	unmatched := make(map[string]*model.Block, len(earlier))
	for _, block := range earlier {
		unmatched[block.Address] = block
	}
	for _, block := range later {
		old := unmatched[block.Address]
		if old == nil {
			old = &model.Block{}
		}
		delete(unmatched, block.Address)
		d.blocks(block, old, block)
	}
	for _, block := range earlier {
		if unmatched[block.Address] != nil {
			d.blocks(block, block, &model.Block{})
		}
	}
}

// blocks takes an empty block for a side that lacks it. The first argument is
// one that is there.
func (d *differ) blocks(block, before, after *model.Block) {
	if block.IsResource() || block.Kind == model.BlockModule {
		d.instances(block, withIdentities(before.Instances, d.before), withIdentities(after.Instances, d.after))
		return
	}
	change := model.Change{Block: block.Kind, Parent: block.Address, Address: block.Address}
	change.Before, change.After = valueOr(d.before, block.Address, before.Value), valueOr(d.after, block.Address, after.Value)
	switch {
	case before.Address == "":
		change.Kind = model.Added
	case after.Address == "":
		change.Kind = model.Removed
	case !change.Before.Equal(change.After):
		change.Kind = model.Changed
	default:
		return
	}
	d.changes = append(d.changes, change)
}

// noInstance stands for the position of an instance that is not there.
const noInstance = -1

func (d *differ) instances(block *model.Block, before, after []model.Instance) {
	if len(d.left) > 0 {
		before = slices.DeleteFunc(before, func(old model.Instance) bool { return d.left[old.Address] })
		for _, now := range after {
			if old, ok := d.carried[now.Address]; ok {
				before = append(before, model.Instance{Address: now.Address, Value: valueOr(d.before, old.Address, old.Value)})
			}
		}
	}
	pairs := pairInstances(before, after)
	pairs.findMoves(block.Repetition == model.Count)
	record := func(kind model.ChangeKind, address, from string, old, now model.Value) {
		change := model.Change{Kind: kind, Block: block.Kind, Parent: block.Address, Address: address, From: from, Before: old, After: now}
		if block.Kind == model.BlockResource {
			d.applyLifecycle(&change)
		}
		d.changes = append(d.changes, change)
	}
	for i, now := range after {
		var old model.Instance
		if pairs.namesake[i] != noInstance {
			old = before[pairs.namesake[i]]
		}
		switch from := d.carried[now.Address].Address; {
		case from != "" && pairs.unchanged[pairs.namesake[i]]:
			record(model.Moved, now.Address, from, old.Value, now.Value)
		case from != "":
			record(model.Changed, now.Address, from, old.Value, now.Value)
		case pairs.source[i] != noInstance:
			source := before[pairs.source[i]]
			record(model.Moved, now.Address, source.Address, source.Value, now.Value)
		case pairs.namesake[i] == noInstance:
			record(model.Added, now.Address, "", model.Value{}, now.Value)
		case !pairs.unchanged[pairs.namesake[i]]:
			record(model.Changed, now.Address, "", old.Value, now.Value)
		}
		d.modules(old.Module, now.Module)
	}
	for i, old := range before {
		if pairs.kept[i] {
			continue
		}
		if !pairs.moved[i] {
			record(model.Removed, old.Address, "", old.Value, model.Value{})
		}
		d.modules(old.Module, nil)
	}
}

func (d *differ) applyLifecycle(change *model.Change) {
	change.Kept = d.left[change.From] && d.carried[change.Address].Address == change.From
	switch change.Kind {
	case model.Removed:
		fate := review.FateOf(d.head, change.Address)
		change.Forgotten, change.Protected = fate.Forgotten, fate.Protected
	case model.Changed:
		change.Ignored = review.IsIgnored(d.head, *change)
	}
}

// A pairing relates the instances of one block in two snapshots.
type pairing struct {
	before, after []model.Instance
	// For each later instance: the earlier one with its key, and the earlier
	// one whose values moved to it.
	namesake, source []int
	// For each earlier instance: whether its key is still there, whether with
	// the same values, and whether its values moved to another key.
	kept, unchanged, moved []bool
}

func pairInstances(before, after []model.Instance) pairing {
	p := pairing{
		before: before, after: after,
		namesake: make([]int, len(after)), source: make([]int, len(after)),
		kept: make([]bool, len(before)), unchanged: make([]bool, len(before)), moved: make([]bool, len(before)),
	}
	positions := make(map[string]int, len(before))
	for i, old := range before {
		positions[old.Address] = i
	}
	for i, now := range after {
		p.namesake[i], p.source[i] = noInstance, noInstance
		if at, found := positions[now.Address]; found {
			p.namesake[i], p.kept[at], p.unchanged[at] = at, true, before[at].Value.Equal(now.Value)
		}
	}
	return p
}

func (p pairing) findMoves(shifts bool) {
	vacated := map[string][]int{}
	for i, old := range p.before {
		if !p.kept[i] || shifts && !p.unchanged[i] {
			if key, telling := fingerprint(old.Value); telling {
				vacated[key] = append(vacated[key], i)
			}
		}
	}
	if len(vacated) == 0 {
		return
	}
	for i, now := range p.after {
		if at := p.namesake[i]; at != noInstance && (!shifts || p.unchanged[at]) {
			continue
		}
		key, _ := fingerprint(now.Value)
		// Instances that differ only in secrets share a fingerprint. Looking at
		// a few of them keeps the whole linear.
		const mostTries = 8
		candidates := vacated[key]
		for try, at := range candidates[:min(len(candidates), mostTries)] {
			if p.before[at].Value.Equal(now.Value) {
				p.source[i], p.moved[at] = at, true
				copy(candidates[1:try+1], candidates[:try])
				vacated[key] = candidates[1:]
				break
			}
		}
	}
}

// fingerprint is the same for equal values. It is not telling for a value with
// nothing known in it, which is no evidence of a move.
func fingerprint(value model.Value) (key string, telling bool) {
	for _, leaf := range value.Leaves() {
		if kind := leaf.Kind(); kind != model.KindUnknown && kind != model.KindNull && kind != model.KindMap {
			telling = true
			break
		}
	}
	return string(value.AppendJSON(nil)), telling
}

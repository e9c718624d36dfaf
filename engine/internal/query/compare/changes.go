package compare

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Changes lists the instances, variables, locals and outputs that differ, in the order of the tree.
// An instance that has one of the effects, which are by address, is listed with it even if its values are the same.
func (p *Pairing) Changes(effects map[string]*model.Effect) []model.Change {
	l := lister{Pairing: p, effects: effects, isPaired: map[*eval.Instance]bool{}}
	for _, now := range p.Head.Managed {
		l.isPaired[p.Prior[now.Address]], l.isPaired[p.Prior[p.Rekeyed[now.Address]]] = true, true
	}
	l.modules(p.Base.root, p.Head.root)
	return l.changes
}

type lister struct {
	*Pairing
	effects map[string]*model.Effect
	// isPaired picks the managed instances of the base that are listed under one of the head's.
	isPaired map[*eval.Instance]bool
	changes  []model.Change
}

// modules takes nil for a side that lacks the module, as the methods below do for a block or an instance.
func (l *lister) modules(before, after *eval.Module) {
	earlier, later := cellsOf(before), cellsOf(after)
	for _, m := range ByKey(Each(earlier, (*eval.Cell).Address), Each(later, (*eval.Cell).Address)) {
		old, now := At(earlier, m.Old, nil), At(later, m.Now, nil)
		if cell := At(later, m.Now, old); l.isUndecided(old, now) {
			l.undecided(old, now)
		} else if hasInstances(cell) {
			l.instances(cell, instancesOf(old), instancesOf(now))
		} else if was, is := l.Base.shownCell(old), l.Head.shownCell(now); !was.Equal(is) {
			l.add(cell, model.Change{Address: cell.Address(), Before: was, After: is})
		}
	}
}

// isUndecided reports whether only one side knows a block's instances, so that none can be called added or removed.
// Those that a later layer or an assumption brings to light do count as added.
func (l *lister) isUndecided(old, now *eval.Cell) bool {
	switch {
	case old == nil || now == nil || !hasInstances(now) || (old.State == model.Evaluated) == (now.State == model.Evaluated):
		return false
	case old.State == model.Evaluated:
		return now.Repeat != nil
	}
	isInput := func(hole trace.Source) bool { return hole.Instance == nil }
	return old.State == model.Waiting && old.Repeat != nil && !slices.ContainsFunc(l.Base.Holes(old), isInput) &&
		len(l.Base.Result.Assumptions) == len(l.Head.Result.Assumptions)
}

// undecided lists a block as changed in its count or for_each.
func (l *lister) undecided(old, now *eval.Cell) {
	repeat := func(cell *eval.Cell) model.Value {
		switch {
		case cell.State != model.Evaluated:
			return unknownValue
		case cell.Repetition == model.ForEach:
			return model.Mask(cty.TupleVal(Each(cell.Instances, func(i *eval.Instance) cty.Value { return i.Key })))
		}
		return model.Mask(cty.NumberIntVal(int64(len(cell.Instances))))
	}
	leaf := model.LeafChange{Kind: model.Changed, Path: "." + string(now.Repetition), Before: repeat(old), After: repeat(now)}
	if now.Repeat == nil {
		leaf.Path = "." + string(old.Repetition)
	}
	l.changes = append(l.changes, model.Change{
		Kind: model.Changed, Block: now.Kind, Parent: now.Address(), Address: now.Address(), Before: leaf.Before, After: leaf.After,
		FindLeaves: func() []model.LeafChange { return []model.LeafChange{leaf} },
	})
}

func (l *lister) instances(block *eval.Cell, before, after []*eval.Instance) {
	address := func(i *eval.Instance) string { return i.Address }
	for _, m := range ByKey(Each(before, address), Each(after, address)) {
		old, now := At(before, m.Old, nil), At(after, m.Now, nil)
		isManaged := block.Kind == model.BlockResource
		if now != nil && isManaged {
			l.instance(l.Prior[now.Address], now)
		} else if now != nil {
			l.instance(old, now)
		}
		mayStay := old != nil && isManaged && l.Head.MayHave(l.AddressAfterMoves(old))
		if old != nil && !l.isPaired[old] && !mayStay && (now == nil || isManaged) {
			l.add(block, model.Change{Address: old.Address, Before: l.Base.shown(old), Effect: l.effects[l.AddressAfterMoves(old)]})
		}
		if block.Kind == model.BlockModule {
			l.modules(childOf(old), childOf(now))
		}
	}
}

func (l *lister) instance(old, now *eval.Instance) {
	change := model.Change{Address: now.Address, Effect: l.effects[now.Address]}
	isSame := old != nil && l.Base.compared(old).Equal(l.Head.compared(now))
	if from := l.Rekeyed[now.Address]; from != "" {
		old, change.From, change.Kind = l.Prior[from], from, model.Moved
	} else if old != nil && old.Address != now.Address {
		change.From, change.Kept = old.Address, true
		if isSame && (change.Effect == nil || change.Effect.Action == model.ActionMove) {
			change.Kind = model.Moved
		}
	} else if isSame && change.Effect == nil {
		return
	}
	change.Before, change.After = l.Base.shown(old), l.Head.shown(now)
	l.add(now.Cell, change)
}

// add fills in a change's block and leaves, and its kind unless it is Moved.
func (l *lister) add(block *eval.Cell, change model.Change) {
	change.Block, change.Parent = block.Kind, block.Address()
	switch before, after, effect := change.Before, change.After, change.Effect; {
	case change.Kind == model.Moved:
	case isAbsent(before):
		change.Kind = model.Added
	case isAbsent(after):
		change.Kind = model.Removed
	default:
		change.Kind, change.FindLeaves = model.Changed, func() []model.LeafChange { return withEffect(Leaves(before, after), effect) }
	}
	l.changes = append(l.changes, change)
}

// withEffect adds the leaves that only a prediction finds, such as the id of a resource that is replaced.
func withEffect(leaves []model.LeafChange, effect *model.Effect) []model.LeafChange {
	isWrittenAlike := len(leaves) == 0
	for i := 0; effect != nil && i < len(effect.Leaves); i++ {
		if leaf := effect.Leaves[i]; isWrittenAlike || leaf.Before.Equal(leaf.After) {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// compared leaves out the identities of a loaded call's inputs, since the resources inside have them.
func (s *Side) compared(instance *eval.Instance) model.Value {
	if instance.Child != nil {
		return s.Show.Value(instance.Written)
	}
	return s.Show.Value(s.Value(instance))
}

// shown is compared, with text in each unknown that says what it waits for.
func (s *Side) shown(instance *eval.Instance) model.Value {
	if instance == nil {
		return model.Value{}
	}
	if instance.Child != nil {
		return s.compared(instance)
	}
	return s.Show.Value(s.Namer.Value(query.Whole(instance)))
}

// shownCell gives a variable, a local or an output. Only the root's outputs have identities.
func (s *Side) shownCell(cell *eval.Cell) model.Value {
	if cell == nil {
		return model.Value{}
	}
	if cell.Kind == model.BlockOutput && cell.Module.Instance == nil {
		return s.Show.Value(s.Namer.Value(query.Target{Cell: cell, Value: cell.Value}))
	}
	return s.Show.Value(cell.Value)
}

func hasInstances(cell *eval.Cell) bool {
	return cell.IsResource() || cell.Kind == model.BlockModule || cell.Kind == model.BlockProvider
}

func cellsOf(module *eval.Module) (cells []*eval.Cell) {
	for i := 0; module != nil && i < len(module.Cells); i++ {
		cells = append(cells, &module.Cells[i])
	}
	return cells
}

func instancesOf(cell *eval.Cell) []*eval.Instance {
	if cell == nil {
		return nil
	}
	return cell.Instances
}

func childOf(call *eval.Instance) *eval.Module {
	if call == nil {
		return nil
	}
	return call.Child
}

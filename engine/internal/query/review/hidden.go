package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/moves"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// hiddenPart is a part of one side whose instances cannot be listed: an instance of a call that
// is not loaded, a block that is not expanded, or a module with a syntax error.
type hiddenPart struct {
	// address is, for a part of the base, the one after the head's moves. block is its key in Unexpanded.
	address, block string
	// cell is nil for a syntax error, and instance for all but a call that is not loaded.
	cell     *eval.Cell
	instance *eval.Instance
}

// hiddenPair is a hidden part on both sides. One of them is nil if that side has none at the address.
type hiddenPair struct{ old, now *hiddenPart }

// doubt says what edits may do to a hidden part.
type doubt uint8

const (
	unedited doubt = iota
	harmless
	mayDestroy
	isDeleted
)

func (s *side) hiddenParts() (parts []*hiddenPart) {
	for _, at := range slices.Sorted(maps.Keys(s.Unexpanded)) {
		cell := s.Unexpanded[at]
		if cell == nil || cell.State != model.Evaluated {
			parts = append(parts, &hiddenPart{at, at, cell, nil})
			continue
		}
		for _, instance := range cell.Instances {
			parts = append(parts, &hiddenPart{instance.Address, at, cell, instance})
		}
	}
	return parts
}

func (p *predictor) pairHidden() (pairs []hiddenPair) {
	// Moves apply to resources, so a made-up one inside each call shows where the call goes.
	const inside = ".any_type.any_name"
	before, at := p.base.hiddenParts(), map[string]int{}
	var moved map[string]moves.Move
	if p.head.Query != nil {
		moved = moves.Apply(p.head.Result.Config, compare.Each(before, func(old *hiddenPart) string { return old.address + inside }))
	}
	for i, old := range before {
		if to := moved[old.address+inside].To; old.instance != nil && to != "" {
			old.address = strings.TrimSuffix(to, inside)
		}
		pairs, at[old.address] = append(pairs, hiddenPair{old: old}), i
	}
	for _, now := range p.head.hiddenParts() {
		if i, both := at[now.address]; both {
			pairs[i].now = now
		} else {
			pairs = append(pairs, hiddenPair{now: now})
		}
	}
	return pairs
}

func (p *predictor) doubtAbout(pair hiddenPair, all []hiddenPair) doubt {
	old, now := pair.old, pair.now
	part := cmp.Or(now, old)
	meets := func(other *hiddenPart) bool { return other != nil && model.Overlap(other.address, part.address) }
	switch {
	case p.base.Query == nil && len(p.imports) == 0:
		return harmless
	case part.cell == nil || p.isRefactored(part):
		return mayDestroy
	case old == nil:
		for address := range p.Prior {
			if model.Within(address, now.address) {
				return mayDestroy
			}
		}
		if slices.ContainsFunc(all, func(other hiddenPair) bool { return meets(other.old) }) {
			return mayDestroy
		}
		return harmless // it can only create
	case now == nil:
		isLoaded := p.head.Query != nil && slices.ContainsFunc(p.head.Result.Modules, func(m *eval.Module) bool { return m.Address == old.address })
		if old.instance == nil || isLoaded || slices.ContainsFunc(all, func(other hiddenPair) bool { return meets(other.now) }) {
			return mayDestroy
		}
		return isDeleted
	case old.cell == nil || p.callDiffers(old.cell, now.cell):
		return mayDestroy
	case old.instance == nil || now.instance == nil:
		return p.doubtAboutBlock(old.cell, now.cell)
	case fingerprint(p.base.Value(old.instance)) != fingerprint(p.head.Value(now.instance)), p.waitsForNew(p.head.Namer.Block(now.cell.Module, now.cell.Decl)):
		return mayDestroy
	case old.instance.Address != now.address:
		return harmless
	}
	return unedited
}

// doubtAboutBlock is for a block whose count or for_each is not known.
func (p *predictor) doubtAboutBlock(old, now *eval.Cell) doubt {
	given := p.head.Namer.Block(now.Module, withoutLabels(now.Decl))
	if p.base.Namer.Block(old.Module, withoutLabels(old.Decl)).Digest() != given.Digest() || p.waitsForNew(given) {
		return mayDestroy
	}
	for _, trigger := range now.Lifecycle.ReplaceTriggeredBy {
		for _, ref := range expr.OuterRefs(trigger) {
			if p.mayChange(now.Module.Cell(ref.Name)) {
				return mayDestroy
			}
		}
	}
	if p.base.Namer.Block(old.Module, old.Decl).Digest() != p.head.Namer.Block(now.Module, now.Decl).Digest() {
		return harmless
	}
	return unedited
}

// withoutLabels gives what Namer.Block reads of a declaration, less a resource's tags, which change in place.
func withoutLabels(decl *config.Decl) *config.Decl {
	if decl.Kind != model.BlockResource || decl.Body == nil {
		return decl
	}
	arguments := slices.DeleteFunc(slices.Clone(decl.Body.Arguments), func(a *expr.Argument) bool { return a.Name == "tags" || a.Name == "labels" })
	return &config.Decl{Repeat: decl.Repeat, Loop: decl.Loop, Body: &expr.Body{Arguments: arguments, Groups: decl.Body.Groups}}
}

// mayChange takes a resource of the head, or nil. One that is not expanded may change if anything of its block is edited.
func (p *predictor) mayChange(cell *eval.Cell) bool {
	if cell == nil || cell.Kind != model.BlockResource {
		return false
	}
	if old := p.base.Unexpanded[cell.Address()]; old != nil {
		return p.base.Namer.Block(old.Module, old.Decl).Digest() != p.head.Namer.Block(cell.Module, cell.Decl).Digest()
	}
	return slices.ContainsFunc(cell.Instances, func(i *eval.Instance) bool { return p.outcome(i).changes() != never })
}

// waitsForNew reports whether an edit may renew an attribute that one of the head's unknowns waits for.
func (p *predictor) waitsForNew(unknown identity.Unknown) bool {
	return slices.ContainsFunc(unknown.Waits, func(wait trace.Source) bool {
		if level, _ := p.head.upstream.changeAt(wait); level != never {
			return true
		}
		if wait.Instance == nil || p.renews(wait) == never {
			return false
		}
		source := p.outcome(wait.Instance)
		return !source.EveryPlan || len(source.Causes)+len(source.renewedBy) > 0
	})
}

// callDiffers compares all but the inputs of two blocks. Any that are not calls are the same in this.
func (p *predictor) callDiffers(old, now *eval.Cell) bool {
	dependencies := func(cell *eval.Cell) []string {
		return compare.Each(cell.DependsOn, func(ref *expr.Ref) string { return ref.Name })
	}
	if now.Kind != model.BlockModule {
		return false
	}
	return p.base.Source(old) != p.head.Source(now) || treesDiffer(old.Module.Children[old.Decl], now.Module.Children[now.Decl]) ||
		p.base.computedSource(old) != p.head.computedSource(now) || passedProviders(old) != passedProviders(now) ||
		!slices.Equal(dependencies(old), dependencies(now)) ||
		// A change to what a call depends on puts off its data sources, whose readers may then be replaced.
		slices.ContainsFunc(dependencies(now), func(name string) bool { return p.mayChange(now.Module.Cell(name)) })
}

func (s *side) computedSource(call *eval.Cell) string {
	if call.SourceExpr == nil {
		return ""
	}
	return s.Namer.Of(s.Trace.In(call.Module, call.SourceExpr)).Digest()
}

// treesDiffer relies on the two sides sharing the parse of a folder that is the same.
func treesDiffer(old, now *config.Tree) bool {
	if old == nil || now == nil {
		return old != now
	}
	return old.Module != now.Module || slices.ContainsFunc(now.Decls, func(call *config.Decl) bool {
		return treesDiffer(old.Children[call], now.Children[call])
	})
}

// isRefactored reports whether a new moved, removed or import block names something inside a hidden part.
func (p *predictor) isRefactored(part *hiddenPart) bool {
	block := strings.TrimPrefix(part.cell.Module.Tree.Path+"."+part.cell.Key, ".")
	for statement, ends := range p.head.statements() {
		if _, isOld := p.base.statements()[statement]; isOld {
			continue
		}
		for _, end := range ends {
			// pairHidden and gone follow those that name a call as a whole.
			if model.Within(end, block) && (end != block || part.instance == nil) {
				return true
			}
		}
	}
	return false
}

// statements gives, by the text of each moved, removed and import block, the addresses that it names, without their keys.
func (s *side) statements() map[string][]string {
	if s.refactors != nil || s.Query == nil {
		return s.refactors
	}
	s.refactors = map[string][]string{}
	for _, tree := range s.Result.Config.Trees {
		add := func(paths ...address.Path) {
			s.refactors[tree.Path+fmt.Sprint(compare.Each(paths, address.Path.String))] = compare.Each(paths, func(path address.Path) string {
				path = slices.DeleteFunc(slices.Clone(path), func(step address.Step) bool { return step.Kind != address.Attr })
				return strings.TrimPrefix(tree.Path+"."+path.Address(), ".")
			})
		}
		for _, move := range tree.Moves {
			add(move.From, move.To)
		}
		for _, removal := range tree.Removals {
			add(removal.From)
		}
		for _, block := range tree.Imports {
			add(block.To)
		}
	}
	return s.refactors
}

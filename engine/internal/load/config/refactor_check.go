package config

import (
	"cmp"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// IsWhole reports whether the move takes every instance of a block, which it does if neither address ends in a key.
func (m Move) IsWhole() bool { return !isKey(m.From[len(m.From)-1]) && !isKey(m.To[len(m.To)-1]) }

// checkMoves reports the moves that contradict each other.
func checkMoves(moves []Move, diags reporter) {
	type place struct {
		address string
		whole   bool
	}
	// otherEnd leads from the first place of a chain of moves to its last, and back.
	origin, destination, otherEnd := map[place]place{}, map[place]place{}, map[place]place{}
	for _, move := range moves {
		from, to := place{move.From.Address(), move.IsWhole()}, place{move.To.Address(), move.IsWhole()}
		start, end := cmp.Or(otherEnd[from], from), cmp.Or(otherEnd[to], to)
		switch {
		case from == to:
			diags.errorf(move.Range, "Redundant move statement", "from and to are the same.")
		case destination[from] == to:
		case destination[from] != place{}:
			diags.errorf(move.Range, "Ambiguous move statements", "%s is already moved to %s.", from.address, destination[from].address)
		case origin[to] != place{}:
			diags.errorf(move.Range, "Ambiguous move statements", "%s is already moved to %s, and only one thing can be.", origin[to].address, to.address)
		case end == from:
			diags.errorf(move.Range, "Cyclic dependency in move statements", "Other moves lead from %s back to %s.", to.address, from.address)
		default:
			origin[to], destination[from], otherEnd[start], otherEnd[end] = from, to, end, start
		}
	}
}

// declared finds what an address names. It is not sure if the way leads through a module that is not wholly read.
func (t *Tree) declared(path address.Path) (decl *Decl, sure bool) {
	end, _ := EndpointOf(path) // it was checked when it was read
	for _, key := range end.Calls {
		call := t.Decl(key)
		if call == nil {
			return nil, !t.HasSyntaxError
		}
		if t = t.Children[call]; t == nil {
			return nil, false
		}
	}
	return t.Decl(end.Key), !t.HasSyntaxError
}

// checkRefactoring compares a module's removed and import blocks with what is declared.
func (l *loader) checkRefactoring(tree *Tree) {
	for _, removal := range tree.Removals {
		if decl, _ := tree.declared(removal.From); decl != nil {
			summary := "Removed module still exists"
			if decl.IsResource() {
				summary = "Removed resource still exists"
			}
			l.errorf(decl.Range, summary, "The removed block at %s says that %s is gone.", syntax.PlaceOf(removal.Range), decl.Key)
		}
	}
	if tree.Parent != nil { // Terraform 1.15 passes over a child's imports
		return
	}
	first := map[string]*Import{}
	for _, block := range tree.Imports {
		end, _ := EndpointOf(block.To)
		to := block.To.Address()
		if decl, sure := tree.declared(block.To); decl == nil && sure {
			l.errorf(block.ToRange, "Configuration for import target does not exist",
				"There is no resource block for %s. Write one, or plan with -generate-config-out.", end.Key)
		}
		if other := first[to]; other != nil && len(block.Keys) == 0 && block.Loop == nil {
			l.errorf(block.ToRange, `Duplicate import configuration for "`+to+`"`, "It is already imported at %s.", syntax.PlaceOf(other.Range))
		} else if block.Loop == nil {
			first[to] = block
		}
	}
}

package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// checkMoves reports a move from what the configuration still has.
func (m *Module) checkMoves() {
	for _, move := range m.Moves {
		if cell := m.stillHas(move.From, move.IsWhole()); cell != nil && move.From.Address() != move.To.Address() {
			m.Result.report(nil, "", hcl.Diagnostics{syntax.Errorf(move.Range, "Moved object still exists",
				"%s is moved to %s, and is still declared at %s.", move.From.Address(), move.To.Address(), syntax.PlaceOf(cell.Range))})
		}
	}
}

// stillHas gives the cell at an address, if the whole block is asked for or it surely has that instance.
func (m *Module) stillHas(path address.Path, whole bool) *Cell {
	names := 2
	if path[0].Name == "data" && len(path) > names {
		names++
	}
	cell, rest := m.Cell(path[:names].Address()), path[names:]
	if cell == nil || !cell.IsResource() && cell.Kind != model.BlockModule {
		return nil
	}
	if whole && len(rest) == 0 {
		return cell
	}
	var instance *Instance
	switch keyed := len(rest) > 0 && rest[0].Kind != address.Attr; {
	case keyed && (rest[0].Kind == address.Index) == (cell.Repetition == model.Count):
		instance, rest = cell.Instance(rest[0]), rest[1:]
	case !keyed && cell.Loop == nil && len(cell.Instances) == 1:
		instance = cell.Instances[0]
	}
	switch {
	case instance != nil && len(rest) == 0:
		return cell
	case instance != nil && instance.Child != nil:
		return instance.Child.stillHas(rest, whole)
	}
	return nil
}

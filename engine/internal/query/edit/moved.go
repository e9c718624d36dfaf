package edit

import (
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// Move is a moved block, and the file that it goes at the end of.
type Move struct{ File, From, To string }

// Text gives the block, after a blank line.
func (m Move) Text() string { return "\nmoved {\n  from = " + m.From + "\n  to   = " + m.To + "\n}\n" }

// MoveFor gives the block that saves a re-keyed instance. It is for that instance alone, and in the root, unless general
// is set. Then it is in the innermost local module that has both addresses, and names only what differs between them:
// module.a.disk.old["x"] to module.a.disk.new["x"] is disk.old to disk.new, in module a.
func MoveFor(q *query.Query, effect model.Effect, general bool) Move {
	from, _ := address.Parse(effect.MoveFrom) // the engine spelled both
	to, _ := address.Parse(effect.Address)
	module := q.Result.Root
	for general && callLength(to) > 0 && callLength(to) == callLength(from) && to[:callLength(to)].String() == from[:callLength(to)].String() {
		call, _ := query.Locate(q.Result, module.Qualify(to[:callLength(to)].Address()), q.Show.Policy)
		if call.Instance == nil || call.Instance.Child == nil || !strings.HasPrefix(call.Instance.Child.Source, ".") {
			break
		}
		module, from, to = call.Instance.Child, from[callLength(to):], to[callLength(to):]
	}
	cell := module.Cell(to[:2].Address())
	switch inFrom, inTo := callLength(from), callLength(to); {
	case !general:
	case inFrom > 0 && inTo > 0 && from[inFrom:].String() == to[inTo:].String():
		from, to = withoutSameKey(from[:inFrom], to[:inTo])
	default:
		from, to = withoutSameKey(from, to)
	}
	move := Move{File: cell.Range.Filename, From: from.Address(), To: to.Address()}
	if own := path.Join(path.Dir(move.File), "moved.tf"); q.Show.Unmasked(own) != nil {
		move.File = own
	}
	return move
}

// callLength counts the steps of the module instance that an address starts with.
func callLength(path address.Path) int {
	switch {
	case len(path) < 4 || path[0].Name != "module":
		return 0
	case path[2].Kind == address.Attr:
		return 2
	}
	return 3
}

func withoutSameKey(from, to address.Path) (address.Path, address.Path) {
	if key := to[len(to)-1]; key.Kind != address.Attr && key.String() == from[len(from)-1].String() {
		return slices.Clip(from[:len(from)-1]), slices.Clip(to[:len(to)-1])
	}
	return from, to
}

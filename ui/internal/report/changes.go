package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// planChanges keeps what a plan would show, and module calls that come or go. The
// variables, locals and inputs in between would say the same thing again.
func planChanges(changes []model.Change) []model.Change {
	// A call that is not loaded has only its inputs to show.
	loaded := map[string]bool{}
	for _, change := range changes {
		if at := strings.LastIndex(change.Address, ".var."); change.Block == model.BlockVariable && at > 0 {
			loaded[change.Address[:at]] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool {
		switch change.Block {
		case model.BlockVariable, model.BlockLocal:
			return true
		case model.BlockOutput:
			return !strings.HasPrefix(change.Address, "output.")
		case model.BlockModule:
			return change.Kind == model.Changed && loaded[change.Address]
		}
		return false
	})
}

func changeTally(changes []model.Change) []string {
	counts := map[model.ChangeKind]int{}
	for _, change := range changes {
		counts[change.Kind]++
	}
	var parts []string
	for _, kind := range []model.ChangeKind{model.Added, model.Changed, model.Moved, model.Removed} {
		if counts[kind] > 0 {
			parts = append(parts, strconv.Itoa(counts[kind])+" "+string(kind))
		}
	}
	return parts
}

func changeHeading(change model.Change) draw.Line {
	heading := draw.ChangeSign(change.Kind).Add(draw.Plain, " "+change.Address)
	if change.Kind == model.Moved {
		heading = heading.Add(draw.Dim, "  has the values of "+change.From)
	}
	return heading
}

func leafChangeRow(leaf model.LeafChange) row {
	return row{plain(strings.TrimPrefix(leaf.Path, ".")), valueOrAbsent(leaf.Before), dim(draw.SignTo), valueOrAbsent(leaf.After)}
}

func valueOrAbsent(v model.Value) draw.Line {
	if v.Kind() == model.KindAbsent {
		return dim("(absent)")
	}
	return briefValue(v)
}

type changeJSON struct {
	Kind    model.ChangeKind `json:"kind"`
	Block   model.BlockKind  `json:"block"`
	Address string           `json:"address"`
	From    string           `json:"from,omitempty"`
	Leaves  []leafChangeJSON `json:"leaves,omitempty"`
}

type leafChangeJSON struct {
	Kind    model.ChangeKind `json:"kind"`
	Address string           `json:"address"`
	Before  *sideJSON        `json:"before,omitempty"`
	After   *sideJSON        `json:"after,omitempty"`
}

type sideJSON struct {
	valueJSON
	Origins []originJSON `json:"origins,omitempty"`
}

func toChangeJSON(change model.Change) changeJSON { return tracedChangeJSON(change, nil, nil) }

// tracedChangeJSON adds the origins on each side, which are by leaf address.
func tracedChangeJSON(change model.Change, before, after map[string][]model.Origin) changeJSON {
	leaves := each(change.Leaves(), func(leaf model.LeafChange) leafChangeJSON {
		address := change.Address + leaf.Path
		return leafChangeJSON{leaf.Kind, address, toSideJSON(leaf.Before, before[address]), toSideJSON(leaf.After, after[address])}
	})
	return changeJSON{change.Kind, change.Block, change.Address, change.From, leaves}
}

func toSideJSON(v model.Value, origins []model.Origin) *sideJSON {
	if v.Kind() == model.KindAbsent {
		return nil
	}
	return &sideJSON{toValueJSON(v), each(origins, toOriginJSON)}
}

package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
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

// shownChanges is planChanges, or the root's locals where the later snapshot has nothing else to show.
func shownChanges(after *engine.Snapshot, changes []model.Change) []model.Change {
	if planned := planChanges(changes); len(planned) > 0 || !hasOnlyLocals(after) {
		return planned
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool { return !strings.HasPrefix(change.Address, "local.") })
}

func hasOnlyLocals(snapshot *engine.Snapshot) bool {
	return !slices.ContainsFunc(snapshot.Root.Blocks, func(b *model.Block) bool {
		return b.Kind != model.BlockLocal && b.Kind != model.BlockVariable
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
	remark := func(applies bool, text string) {
		if applies {
			heading = heading.Add(draw.Dim, "  "+text)
		}
	}
	remark(change.Kept, "moved from "+change.From)
	remark(change.Kind == model.Moved && !change.Kept, "has the values of "+change.From)
	remark(change.Forgotten, "forgotten, not destroyed")
	remark(change.Protected, "prevent_destroy forbids this")
	remark(change.Ignored, "ignore_changes hides this")
	return heading
}

func leafChangeRow(leaf model.LeafChange) row {
	before, after := leaf.Briefs(valueLimit)
	return row{plain(strings.TrimPrefix(leaf.Path, ".")), sideText(leaf.Before, before), dim(draw.SignTo), sideText(leaf.After, after)}
}

func sideText(v model.Value, text string) draw.Line {
	if v.Kind() == model.KindAbsent {
		return dim("(absent)")
	}
	return draw.Text(draw.ValueStyle(v), text)
}

type changeJSON struct {
	Kind      model.ChangeKind `json:"kind"`
	Block     model.BlockKind  `json:"block"`
	Address   string           `json:"address"`
	From      string           `json:"from,omitempty"`
	Leaves    []leafChangeJSON `json:"leaves,omitempty"`
	Kept      bool             `json:"kept,omitempty"`
	Forgotten bool             `json:"forgotten,omitempty"`
	Protected bool             `json:"protected,omitempty"`
	Ignored   bool             `json:"ignored,omitempty"`
}

type leafChangeJSON struct {
	Kind    model.ChangeKind `json:"kind"`
	Address string           `json:"address"`
	Before  *sideJSON        `json:"before,omitempty"`
	After   *sideJSON        `json:"after,omitempty"`
}

type sideJSON struct {
	valueJSON
	// Partial is what an unknown waits for, with the text around it.
	Partial string       `json:"partial,omitempty"`
	Origins []originJSON `json:"origins,omitempty"`
}

func toChangeJSON(change model.Change) changeJSON { return tracedChangeJSON(change, nil, nil) }

// tracedChangeJSON adds the origins on each side, which are by leaf address.
func tracedChangeJSON(change model.Change, before, after map[string][]model.Origin) changeJSON {
	leaves := each(change.Leaves(), func(leaf model.LeafChange) leafChangeJSON {
		address, old := change.Address+leaf.Path, before[change.Address+cmp.Or(leaf.From, leaf.Path)]
		return leafChangeJSON{leaf.Kind, address, toSideJSON(leaf.Before, old), toSideJSON(leaf.After, after[address])}
	})
	return changeJSON{
		change.Kind, change.Block, change.Address, change.From, leaves, change.Kept, change.Forgotten, change.Protected, change.Ignored,
	}
}

func toSideJSON(v model.Value, origins []model.Origin) *sideJSON {
	if v.Kind() == model.KindAbsent {
		return nil
	}
	side := &sideJSON{valueJSON: toValueJSON(v), Origins: each(origins, toOriginJSON)}
	if v.Identity() != "" {
		side.Partial = v.String()
	}
	return side
}

package report

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// shownChanges is present.Outcomes, without the root's variables, and with its locals only where it has nothing else.
func shownChanges(after *engine.Snapshot, changes []model.Change) (shown []*model.Change) {
	for _, change := range present.Outcomes(changes) {
		if change.Block != model.BlockVariable && (change.Block != model.BlockLocal || hasOnlyLocals(after)) {
			shown = append(shown, change)
		}
	}
	return shown
}

func hasOnlyLocals(snapshot *engine.Snapshot) bool {
	return !slices.ContainsFunc(snapshot.Root.Blocks, func(b *model.Block) bool {
		return b.Kind != model.BlockLocal && b.Kind != model.BlockVariable
	})
}

type changeJSON struct {
	Kind       model.ChangeKind `json:"kind"`
	Block      model.BlockKind  `json:"block"`
	Address    string           `json:"address"`
	From       string           `json:"from,omitempty"`
	Leaves     []leafChangeJSON `json:"leaves,omitempty"`
	Kept       bool             `json:"kept,omitempty"`
	Forgotten  bool             `json:"forgotten,omitempty"`
	Protected  bool             `json:"protected,omitempty"`
	Ignored    bool             `json:"ignored,omitempty"`
	Action     model.Action     `json:"action,omitempty"`
	Possible   bool             `json:"possible,omitempty"`
	MayReplace bool             `json:"may_replace,omitempty"`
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
	effect := cmp.Or(change.Effect, &model.Effect{})
	return changeJSON{
		change.Kind, change.Block, change.Address, change.From, leaves, change.Kept,
		effect.Action == model.ActionForget, effect.Protected, change.Ignored, effect.Action, effect.Possible, effect.MayReplace,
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

package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

var layerReplacesValue = rule{
	code: "layer-replaces-value", severity: model.Warning,
	description: "A later layer replaces a whole map, and keys of an earlier one are lost.",
	help:        "Terraform never merges the values of one variable. Repeat the keys, or give each layer its own variable and merge them.",
	run:         (*check).findReplacingLayers,
}

// loss is the keys of one earlier layer that a later one lacks.
type loss struct {
	earlier layers.Placed
	keys    []address.Path
}

func (c *check) findReplacingLayers() {
	for i := range c.Result.Root.Cells {
		cell := &c.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable {
			continue
		}
		history := cell.History()
		for n, later := range history {
			if losses := lossesTo(later, history[:n], history[len(history)-1]); len(losses) > 0 {
				c.suspect(suspect{
					at: later.Range, kind: strconv.Itoa(later.Index), anchor: anchor{cell: cell}, proof: byReference,
					describe: func() model.Diagnostic { return c.describeReplacingLayer(cell, later, losses) },
				})
			}
		}
	}
}

// lossesTo leaves out the keys that the winning layer brings back.
func lossesTo(later layers.Placed, earlier []layers.Placed, winner layers.Placed) (losses []loss) {
	told := map[string]bool{}
	for _, placed := range slices.Backward(earlier) {
		keys := slices.DeleteFunc(lostKeys(placed.Value, later.Value, nil, nil), func(path address.Path) bool {
			_, back := address.Follow(winner.Value, path)
			again := told[pathKey(path)]
			told[pathKey(path)] = true
			return back || again
		})
		if len(keys) > 0 {
			losses = append(losses, loss{placed, keys})
		}
	}
	return losses
}

func (c *check) describeReplacingLayer(cell *eval.Cell, later layers.Placed, losses []loss) model.Diagnostic {
	laterName := model.Printable(later.Layer.Name)
	related := []model.Related{c.related(later.Range, "%s sets all of %s", laterName, cell.Key)}
	related[0].Layer = later.Index
	var names, files []string
	total := 0
	for _, l := range losses {
		old := part{node: c.Constant(l.earlier.Expr)}
		files, total = append(files, model.Printable(l.earlier.Layer.Name)), total+len(l.keys)
		for _, keys := range l.keys[:min(len(l.keys), shownKeys-len(names))] {
			name := c.showKeys(old, keys)
			place := c.written(old.then(keys...).then(keyOf), "%s is lost", name)
			place.Layer = l.earlier.Index
			names, related = append(names, name), append(related, place)
		}
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s replaces all of %s, and loses %s", laterName, cell.Key, listed(names, total)),
		Detail: fmt.Sprintf("Terraform never merges the values of a variable. %s was set by %s, and %s sets it again without %s.",
			cell.Key, listed(files, len(files)), laterName, listed(names, total)),
		Mend:     "Repeat those keys in the later layer, or give each layer a variable of its own and merge them in a local.",
		Related:  related,
		Affected: []string{cell.Address()},
	}
}

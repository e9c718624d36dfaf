package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

var layerReplacesValue = &Rule{
	Code: "layer-replaces-value", Severity: model.Warning,
	Description: "A later layer replaces a whole map, and keys of an earlier one are lost.",
	Help:        "Terraform never merges the values of one variable. Repeat the keys, or give each layer its own variable and merge them.",
	Run:         findReplacingLayers,
}

// loss is the keys of one earlier layer that a later one lacks.
type loss struct {
	earlier layers.Placed
	keys    []address.Path
}

func findReplacingLayers(p *Pass) {
	for i := range p.Result.Root.Cells {
		cell := &p.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable || p.Show.Sealed() && cell.Value.ContainsMarked() {
			continue
		}
		history, keepsAll := cell.History(), true
		for n, later := range history {
			// While each layer has the keys of the one before, it has those of all.
			if keepsAll = keepsAll && (n == 0 || hasKeysOf(later.Value, history[n-1].Value)); keepsAll {
				continue
			}
			if losses := lossesTo(later, history[:n], history[len(history)-1]); len(losses) > 0 {
				p.Propose(candidate{
					at: later.Range, kind: strconv.Itoa(later.Index), variable: cell, confirmBy: byReference,
					describe: func() model.Diagnostic { return describeReplacingLayer(p, cell, later, losses) },
				})
			}
		}
	}
}

// hasKeysOf reports whether a value has every key of an earlier one, at any depth, even those that hold null.
func hasKeysOf(later, earlier cty.Value) bool {
	if !isMap(earlier) || !isMap(later) {
		return !isMap(earlier)
	}
	for step, before := range children(earlier) {
		if after, kept := child(later, step); !kept || !hasKeysOf(after, before) {
			return false
		}
	}
	return true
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

func describeReplacingLayer(p *Pass, cell *eval.Cell, later layers.Placed, losses []loss) model.Diagnostic {
	laterName := model.Printable(later.Layer.Name)
	related := []model.Related{inLayer(later.Index, p.related(later.Range, "%s sets all of %s", laterName, cell.Key))}
	var names, files []string
	total := 0
	for _, l := range losses {
		old := part{node: p.Trace.Constant(l.earlier.Expr)}
		files, total = append(files, model.Printable(l.earlier.Layer.Name)), total+len(l.keys)
		for _, keys := range l.keys[:min(len(l.keys), shownKeys-len(names))] {
			name := p.showKeys(old, keys)
			place := p.written(old.then(keys...).then(keyOf), "%s is lost", name)
			names, related = append(names, name), append(related, inLayer(l.earlier.Index, place))
		}
	}
	rule := "Terraform never merges the values of a variable."
	mend := "Repeat those keys in the later layer, or give each layer a variable of its own and merge them in a local."
	if later.Layer.Kind == model.LayerTerragrunt && losses[0].earlier.Layer.Kind == model.LayerTerragrunt {
		rule = "Terragrunt's default merge replaces an input whole."
		mend = `Set merge_strategy = "deep" in the include block, or repeat those keys.`
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s replaces all of %s, and loses %s", laterName, cell.Key, listed(names, total)),
		Detail: fmt.Sprintf("%s %s was set by %s, and %s sets it again without %s.",
			rule, cell.Key, listed(files, len(files)), laterName, listed(names, total)),
		Mend:     mend,
		Related:  related,
		Affected: []string{cell.Address()},
	}
}

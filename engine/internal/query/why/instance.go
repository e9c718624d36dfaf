package why

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Presence says why an instance exists, and what it reads.
func Presence(q *query.Query, instance *eval.Instance) *model.Presence {
	presence, seen := &model.Presence{}, map[string]bool{instance.Address: true}
	add := func(address string) {
		if !seen[address] {
			seen[address], presence.Reads = true, append(presence.Reads, address)
		}
	}
	// A secret may pick an instance, whose key would then give it away.
	reads := func(isSecret bool) trace.Query {
		return trace.Query{SelectedBy: true, Observe: func(v trace.Visit) bool {
			switch {
			case v.Instance != nil && isSecret:
				add(v.Instance.Cell.Address())
			case v.Instance != nil:
				add(v.Instance.Address)
			case v.Cell != nil && v.Cell.Kind == model.BlockVariable && v.Cell.Module.Instance == nil:
				add(v.Cell.Address())
			}
			return v.Instance == nil
		}}
	}
	for made := instance; made != nil; made = made.Cell.Module.Instance {
		cell := made.Cell
		if cell.Repeat == nil {
			continue
		}
		value, path, ask := cell.Value, address.Path(nil), q.NodeTraceFunc(q.Trace.In(cell.Module, cell.Repeat))
		if cell.Repetition == model.ForEach {
			value, path = made.Key, query.KeyPath(made)
		}
		presence.Reasons = append(presence.Reasons, Provenance(q, string(cell.Repetition)+" of "+cell.Address(), value, path, ask))
		ask(path, reads(q.Show.MasksAny(cell.Value)))
	}
	q.Show.EachLeaf(instance.Written, nil, func(path address.Path, leaf cty.Value) {
		q.Trace.Written(instance, path, reads(leaf.IsMarked() || !leaf.IsKnown() && q.Show.MasksAny(instance.Written)))
	})
	for _, ref := range instance.Cell.DependsOn {
		add(instance.Cell.Module.Qualify(ref.Name))
	}
	slices.Sort(presence.Reads)
	return presence
}

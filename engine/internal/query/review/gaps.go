package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// gaps lists what could not be compared.
func (p *predictor) gaps() (gaps []model.Gap) {
	all := maps.Clone(p.base.unexpanded)
	maps.Copy(all, p.head.unexpanded)
	for _, at := range slices.Sorted(maps.Keys(all)) {
		old, now := p.base.unexpanded[at], p.head.unexpanded[at]
		gap := model.Gap{Address: cmp.Or(at, "the root module"), Edited: old == nil || now == nil || p.blockDiffers(old, now)}
		switch cell := all[at]; {
		case cell == nil:
			gap.Reason = "a file has a syntax error"
		case cell.State == model.Waiting:
			gap.Reason = "its " + string(cell.Repetition) + " is not known offline"
		case cell.State == model.Failed:
			gap.Reason = "an error keeps it from being expanded"
		default:
			gap.Reason = "the module is not loaded"
			if gap.Edited && old != nil && now != nil {
				gap.Causes = p.inputCauses(old, now)
			}
		}
		if _, inHead := p.head.unexpanded[at]; !inHead {
			gap.Reason = "in the base, " + gap.Reason
		}
		gaps = append(gaps, gap)
	}
	for _, instance := range p.head.managed {
		if p.prior[instance.Address] == nil && isImported(instance) {
			gaps = append(gaps, model.Gap{Address: instance.Address, Reason: "it is imported, and what exists is not known", Edited: true})
		}
	}
	return append(gaps, p.providerGaps()...)
}

// inputCauses gives the edits to the source and the inputs of a call that is not loaded.
func (p *predictor) inputCauses(old, now *eval.Cell) (causes []model.Cause) {
	if p.base.source(old) != p.head.source(now) {
		causes = p.sourceEdits(p.head, now.Decl)
	}
	for i, instance := range now.Instances[:min(len(now.Instances), len(old.Instances))] {
		if o := (&outcome{old: old.Instances[i], now: instance}); o.old.Address == instance.Address && o.old.Child == nil {
			comparison{p, o, false}.compare(part{value: p.base.value(o.old)}, part{value: p.head.value(instance)})
			for _, d := range o.differences {
				causes = append(causes, p.differenceCauses(o, d)...)
			}
		}
	}
	return sortedCauses(causes)
}

func (p *predictor) blockDiffers(old, now *eval.Cell) bool {
	given := p.head.namer.Block(now.Module, now.Decl)
	return p.base.namer.Block(old.Module, old.Decl).Digest() != given.Digest() || p.base.source(old) != p.head.source(now) ||
		treesDiffer(old.Module.Children[old.Decl], now.Module.Children[now.Decl]) ||
		slices.ContainsFunc(given.Waits, func(wait trace.Source) bool { return p.renews(wait) == surely && wait.Instance != nil })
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

// providerGaps names the providers that are configured otherwise: a region or default tags reach resources in ways of their own.
func (p *predictor) providerGaps() (gaps []model.Gap) {
	if p.base.q == nil || p.head.q == nil {
		return nil
	}
	configured := func(s *side) map[string]string {
		all := map[string]string{}
		s.q.EachCell(func(cell *eval.Cell) {
			for _, instance := range cell.Instances {
				if cell.Kind == model.BlockProvider {
					all[instance.Address] = fingerprint(s.value(instance))
				}
			}
		})
		return all
	}
	before, after := configured(p.base), configured(p.head)
	for _, at := range slices.Sorted(maps.Keys(after)) {
		if old, both := before[at]; both && old != after[at] {
			gaps = append(gaps, model.Gap{Address: at, Reason: "its settings change, which may reach any of its resources", Edited: true})
		}
	}
	return gaps
}

// isImported reports whether an import block may name the instance.
func isImported(instance *eval.Instance) bool {
	imports := instance.Cell.Module.Result.Root.Imports
	if len(imports) == 0 {
		return false
	}
	path := instance.LocalPath().Under(instance.Cell.Module.Path()...)
	return slices.ContainsFunc(imports, func(block *config.Import) bool {
		for i, step := range block.To {
			if len(block.To) != len(path) || block.Keys[i] == nil && step.Text() != path[i].Text() {
				return false
			}
		}
		return len(block.To) > 0
	})
}

package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// gaps lists what could not be compared.
func (p *predictor) gaps() (gaps []model.Gap) {
	all := maps.Clone(p.base.Unexpanded)
	maps.Copy(all, p.head.Unexpanded)
	for _, at := range slices.Sorted(maps.Keys(all)) {
		old, now := p.base.Unexpanded[at], p.head.Unexpanded[at]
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
			if gap.Edited && p.citesEdits {
				gap.Causes = p.callCauses(at, old, now)
			}
		}
		if _, inHead := p.head.Unexpanded[at]; !inHead {
			gap.Reason = "in the base, " + gap.Reason
		}
		gaps = append(gaps, gap)
	}
	for _, instance := range p.head.Managed {
		if p.Prior[instance.Address] == nil && p.isImported(instance) {
			gaps = append(gaps, model.Gap{Address: instance.Address, Reason: "it is imported, and what exists is not known", Edited: true})
		}
	}
	return append(gaps, p.providerGaps()...)
}

// callCauses explains a call that is not loaded on one side or both. The other may have it loaded, or with no instance.
func (p *predictor) callCauses(at string, old, now *eval.Cell) []model.Cause {
	old, now = cmp.Or(old, p.base.Calls[at]), cmp.Or(now, p.head.Calls[at])
	switch {
	case old == nil || len(old.Instances) == 0:
		return p.presenceCauses(p.head, p.base, now.Instances[0])
	case now == nil || len(now.Instances) == 0:
		return p.presenceCauses(p.base, p.head, old.Instances[0])
	}
	return p.inputCauses(old, now)
}

// inputCauses gives the edits to the source and the inputs of a call that is not loaded.
func (p *predictor) inputCauses(old, now *eval.Cell) (causes []model.Cause) {
	if p.base.Source(old) != p.head.Source(now) {
		causes = p.sourceEdits(p.head, now.Decl)
	}
	for i, instance := range now.Instances[:min(len(now.Instances), len(old.Instances))] {
		if o := (&outcome{old: old.Instances[i], now: instance}); o.old.Address == instance.Address && o.old.Child == nil && instance.Child == nil {
			comparison{p, o, false}.compareInstance()
			for _, d := range o.differences {
				causes = append(causes, p.differenceCauses(o, d)...)
			}
		}
	}
	return sortedCauses(causes)
}

func (p *predictor) blockDiffers(old, now *eval.Cell) bool {
	given := p.head.Namer.Block(now.Module, now.Decl)
	return p.base.Namer.Block(old.Module, old.Decl).Digest() != given.Digest() || p.base.Source(old) != p.head.Source(now) ||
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
	if p.base.Query == nil || p.head.Query == nil {
		return nil
	}
	configured := func(s *side) map[string]string {
		all := map[string]string{}
		s.EachCell(func(cell *eval.Cell) {
			for _, instance := range cell.Instances {
				if cell.Kind == model.BlockProvider {
					all[instance.Address] = fingerprint(s.Value(instance))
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

// findImports lists the addresses that import blocks name. A key that is not known is anyKey.
func (s *side) findImports() (all []address.Path) {
	root, tracer := s.Result.Root, s.Trace
	for _, block := range root.Imports {
		scopes := []expr.Scope{tracer.Run.Scope(root)}
		if block.Loop != nil {
			each, outer := tracer.Unmarked(tracer.In(root, block.Loop.Collection)), scopes[0]
			scopes = []expr.Scope{nil}
			if each.IsKnown() && !each.IsNull() && each.CanIterateElements() {
				scopes = nil
				for key, element := range each.Elements() {
					scopes = append(scopes, block.Loop.Bind(outer, key, element))
				}
			}
		}
		for _, scope := range scopes {
			path := slices.Clone(block.To)
			for i, e := range block.Keys {
				if path[i] = anyKey; scope == nil {
					continue
				}
				if key := tracer.Unmarked(trace.Node{Expr: e, Scope: scope}); key.IsKnown() && !key.IsNull() && key.Type().IsPrimitiveType() {
					path[i] = address.FromKey(key)
				}
			}
			all = append(all, path)
		}
	}
	return all
}

var anyKey = address.Step{Kind: address.Shape}

// isImported reports whether an import block may name one of the head's instances.
func (p *predictor) isImported(instance *eval.Instance) bool {
	if len(p.imports) == 0 {
		return false
	}
	path := instance.LocalPath().Under(instance.Cell.Module.Path()...)
	return slices.ContainsFunc(p.imports, func(to address.Path) bool {
		return slices.EqualFunc(to, path, func(a, b address.Step) bool { return a.Kind == anyKey.Kind || a.Text() == b.Text() })
	})
}

package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// gaps lists what could not be compared, and the calls that are destroyed without being loaded.
func (p *predictor) gaps() (gaps []model.Gap, destroyed []model.Effect) {
	hidden := p.pairHidden()
	gaps, destroyed = p.hiddenGaps(hidden)
	for _, instance := range p.head.Managed {
		if p.Prior[instance.Address] == nil && p.isImported(instance) {
			gaps = append(gaps, model.Gap{Address: instance.Address, Reason: "it is imported, and what exists is not known", Edited: true})
		}
	}
	if p.base.Query != nil && p.head.Query != nil {
		gaps = slices.Concat(gaps, p.providerGaps(hidden), p.suppliedGaps(), p.copyGaps())
	}
	return gaps, destroyed
}

// hiddenGaps gives one gap for each block that has hidden parts.
func (p *predictor) hiddenGaps(hidden []hiddenPair) (gaps []model.Gap, destroyed []model.Effect) {
	worst := map[string]doubt{}
	for _, pair := range hidden {
		at, level := cmp.Or(pair.now, pair.old).block, p.doubtAbout(pair, hidden)
		if level == isDeleted && p.citesEdits {
			effect := p.gone(pair.old.instance).Effect
			effect.Note, level = "the module is not loaded, so this stands for everything in it", harmless
			destroyed = append(destroyed, effect)
		}
		worst[at] = max(worst[at], level)
	}
	for _, at := range slices.Sorted(maps.Keys(worst)) {
		old, now := p.base.Unexpanded[at], p.head.Unexpanded[at]
		gap := model.Gap{Address: cmp.Or(at, "the root module"), Edited: worst[at] != unedited, Harmless: worst[at] == harmless}
		switch cell := cmp.Or(now, old); {
		case cell == nil:
			gap.Reason = "a file has a syntax error"
		case cell.State == model.Waiting:
			gap.Reason, gap.Mend = "its "+string(cell.Repetition)+" is not known offline", "tfpeel unknowns lists what to assume"
		case cell.State == model.Failed:
			gap.Reason = "an error keeps it from being expanded"
		default:
			gap.Reason, gap.Mend = "the module is not loaded", loadAdvice
			if gap.Edited && p.citesEdits {
				gap.Causes = p.callCauses(at, old, now)
			}
		}
		if _, inHead := p.head.Unexpanded[at]; !inHead {
			gap.Reason = "in the base, " + gap.Reason
		}
		gaps = append(gaps, gap)
	}
	return gaps, destroyed
}

const loadAdvice = "run tfpeel get on both sides, or pass --module SOURCE=DIR"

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

// suppliedGaps names the data sources whose result is assumed or from a state, but that are now asked something else.
func (p *predictor) suppliedGaps() (gaps []model.Gap) {
	inputs := p.base.Result.Inputs
	if len(inputs.State)+len(inputs.Assumptions) == 0 {
		return nil
	}
	asked := map[string]string{}
	p.base.eachInstance(model.BlockData, func(old *eval.Instance) {
		if len(old.Assumptions()) > 0 || len(inputs.State) > 0 && old.IsSupplied() {
			asked[old.Address] = fingerprint(p.base.Value(old))
		}
	})
	p.head.eachInstance(model.BlockData, func(now *eval.Instance) {
		if old, both := asked[now.Address]; both && old != fingerprint(p.head.Value(now)) {
			reason := "its arguments change, so the result that is assumed or in the state may not hold"
			gaps = append(gaps, model.Gap{Address: now.Address, Reason: reason, Edited: true})
		}
	})
	return gaps
}

func (s *side) eachInstance(kind model.BlockKind, visit func(*eval.Instance)) {
	s.EachCell(func(cell *eval.Cell) {
		for i := 0; cell.Kind == kind && i < len(cell.Instances); i++ {
			visit(cell.Instances[i])
		}
	})
}

// copyGaps names the remote modules whose source or version changes while one local copy stands for both.
func (p *predictor) copyGaps() (gaps []model.Gap) {
	name := func(remote *config.Remote) string {
		if remote.Call == nil {
			return unitModule
		}
		return strings.TrimPrefix(remote.Parent.Path+"."+remote.Call.Key, ".")
	}
	before := map[string]*config.Remote{}
	for _, old := range p.base.Result.Config.Remotes {
		before[name(old)] = old
	}
	for _, now := range p.head.Result.Config.Remotes {
		if old := before[name(now)]; old != nil && now.Dir != "" && old.Dir == now.Dir && old.Source+old.Version != now.Source+now.Version {
			reason := "its source or version changes, but both sides read one copy"
			gaps = append(gaps, model.Gap{Address: name(now), Reason: reason, Mend: "use tfpeel get in place of the copy", Edited: true})
		}
	}
	return gaps
}

// changedOutputs gives nothing for a root that is new, whose outputs nothing can have read.
func (p *predictor) changedOutputs() []string {
	if p.base.Query == nil || p.head.Query == nil {
		return nil
	}
	values := func(s *side) map[string]string {
		all, root := map[string]string{}, s.Result.Root
		for _, decl := range root.Decls[root.FirstOutput:] {
			if decl.Kind != model.BlockOutput || decl.Expr == nil {
				continue
			}
			value := s.Namer.Of(s.Trace.In(root, decl.Expr))
			if all[decl.Name] = value.Digest(); s.isHead && p.waitsForNew(value) {
				all[decl.Name] = "new"
			}
		}
		return all
	}
	return differingKeys(values(p.base), values(p.head))
}

// differingKeys lists in order the keys that one map lacks, or has another value for.
func differingKeys(old, now map[string]string) []string {
	both := maps.Clone(old)
	maps.Copy(both, now)
	maps.DeleteFunc(both, func(key, _ string) bool {
		before, was := old[key]
		after, is := now[key]
		return was && is && before == after
	})
	return slices.Sorted(maps.Keys(both))
}

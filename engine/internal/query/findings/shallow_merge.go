package findings

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var shallowMerge = &Rule{
	Code: "shallow-merge", Severity: model.Note,
	Description: "merge replaces a nested map, and some of its keys are lost.",
	Help:        "merge goes only one level deep. Merge the nested level too.",
	Run:         func(p *Pass) { p.Inspect(mayOverlap, findReplacedMaps) },
}

func findReplacedMaps(p *Pass, n occurrence) {
	for _, o := range p.overlaps(n.Node) {
		winner := len(o.holders) - 1
		if isCleared(p, o.part(winner)) {
			continue
		}
		isUnset := func(path address.Path) bool {
			_, found := unsetOptional(p, o.part(winner).then(path...))
			return found
		}
		for loser := winner - 1; loser >= 0; loser-- {
			lost := lostKeys(o.value(loser), o.value(winner), nil, isUnset)
			if lost = withoutDeliberate(p, lost, o.part(loser), o.part(winner)); len(lost) == 0 {
				continue
			}
			if !areGenerated(p, o, loser, winner) {
				p.Propose(candidate{
					in: n, path: address.Path{o.key}, isWrong: isValue,
					describe: func() model.Diagnostic { return describeReplacedMap(p, n, o, loser, lost) },
				})
			}
			break
		}
	}
}

// isCleared picks a {} that is written out, to empty a map on purpose.
func isCleared(p *Pass, whole part) bool {
	value := p.valueOf(whole)
	return isMap(value) && ctyval.Len(value) == 0 &&
		!slices.ContainsFunc(p.originsOf(whole), func(s trace.Source) bool { return s.Kind == model.FromDefault })
}

// withoutDeliberate drops the keys lost from a map that its replacement was made
// from, as by a for: to leave keys out is then the very purpose.
func withoutDeliberate(p *Pass, lost []address.Path, old, replacement part) []address.Path {
	made := map[string]bool{}
	return slices.DeleteFunc(lost, func(keys address.Path) bool {
		for depth := range keys {
			holder := pathKey(keys[:depth])
			if _, asked := made[holder]; !asked {
				made[holder] = isMadeFrom(p, replacement.then(keys[:depth]...), old.then(keys[:depth]...))
			}
			if made[holder] {
				return true
			}
		}
		return false
	})
}

// isMadeFrom also holds if an entry of the old map lives on under another key.
func isMadeFrom(p *Pass, replacement, old part) bool {
	sources := map[hcl.Range]bool{}
	for _, source := range mapOrigins(p, old, replacement) {
		sources[source.Range] = true
	}
	return slices.ContainsFunc(mapOrigins(p, replacement, old), func(s trace.Source) bool { return sources[s.Range] })
}

// mapOrigins gives where a map is written, and each map in it under a key that the
// other lacks.
func mapOrigins(p *Pass, whole, other part) []trace.Source {
	sources, others := p.originsOf(whole.then(shape)), p.valueOf(other)
	for step, entry := range children(p.valueOf(whole)) {
		if _, shared := child(others, step); !shared && isMap(entry) {
			sources = append(sources, p.originsOf(whole.then(step, shape))...)
		}
	}
	return sources
}

func describeReplacedMap(p *Pass, n occurrence, o overlap, loser int, lost []address.Path) model.Diagnostic {
	old, replacement := o.part(loser), o.part(len(o.holders)-1)
	key := p.showKeys(partOf(o.holders[loser]), address.Path{o.key})
	var shown []string
	related := []model.Related{p.written(replacement, "this takes the place of all of %s", key)}
	for _, keys := range lost[:min(len(lost), shownKeys)] {
		name := p.showKeys(old, keys)
		shown, related = append(shown, name), append(related, p.written(old.then(keys...), "%s is lost", name))
	}
	names := listed(shown, len(lost))
	return model.Diagnostic{
		Summary: fmt.Sprintf("merge replaces %s as a whole, and loses %s", key, names),
		Detail: fmt.Sprintf("merge goes only one level deep. Two of its arguments have %s, "+
			"and the later one lacks %s, so %s gone from the result.", key, names, plural(len(lost), "that key is", "those keys are")),
		Mend:      fmt.Sprintf("Merge that level too, in a last argument: { %s = merge(EARLIER[%[1]s], LATER[%[1]s]) }.", key),
		Iteration: p.loopKeys(n.Node),
		Related:   related,
	}
}

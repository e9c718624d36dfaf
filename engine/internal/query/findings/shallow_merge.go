package findings

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var shallowMerge = rule{
	code: "shallow-merge", severity: model.Note,
	description: "merge replaces a nested map, and some of its keys are lost.",
	help:        "merge goes only one level deep. Merge the nested level too.",
	concerns:    func(_ *check, e expr.Expr) bool { return mayOverlap(e) },
	inspect:     (*check).findReplacedMaps,
}

func (c *check) findReplacedMaps(n trace.Node) {
	for _, o := range c.overlaps(n) {
		winner := len(o.holders) - 1
		if c.isCleared(o.part(winner)) {
			continue
		}
		isUnset := func(path address.Path) bool {
			_, found := c.unsetOptional(o.part(winner).then(path...))
			return found
		}
		for loser := winner - 1; loser >= 0; loser-- {
			lost := lostKeys(o.value(loser), o.value(winner), nil, isUnset)
			if lost = c.withoutDeliberate(lost, o.part(loser), o.part(winner)); len(lost) == 0 {
				continue
			}
			if !c.areGenerated(o, loser, winner) {
				c.suspect(suspect{
					at: n.Expr.Range(), anchor: anchor{node: n}, path: address.Path{o.key}, spoils: isValue,
					describe: func() model.Diagnostic { return c.describeReplacedMap(n, o, loser, lost) },
				})
			}
			break
		}
	}
}

// isCleared picks a {} that is written out, to empty a map on purpose.
func (c *check) isCleared(p part) bool {
	value := c.valueOf(p)
	return isMap(value) && size(value) == 0 &&
		!slices.ContainsFunc(c.originsOf(p), func(s trace.Source) bool { return s.Kind == model.FromDefault })
}

// withoutDeliberate drops the keys lost from a map that its replacement was made
// from, as by a for: to leave keys out is then the very purpose.
func (c *check) withoutDeliberate(lost []address.Path, old, replacement part) []address.Path {
	made := map[string]bool{}
	return slices.DeleteFunc(lost, func(keys address.Path) bool {
		for depth := range keys {
			holder := pathKey(keys[:depth])
			if _, asked := made[holder]; !asked {
				made[holder] = c.isMadeFrom(replacement.then(keys[:depth]...), old.then(keys[:depth]...))
			}
			if made[holder] {
				return true
			}
		}
		return false
	})
}

// isMadeFrom also holds if an entry of the old map lives on under another key.
func (c *check) isMadeFrom(replacement, old part) bool {
	sources := map[hcl.Range]bool{}
	for _, source := range c.outlines(old, replacement) {
		sources[source.Range] = true
	}
	return slices.ContainsFunc(c.outlines(replacement, old), func(s trace.Source) bool { return sources[s.Range] })
}

// outlines gives where a map is written, and each map in it under a key that the
// other lacks.
func (c *check) outlines(p, other part) []trace.Source {
	sources, others := c.originsOf(p.then(shape)), c.valueOf(other)
	address.Children(plain(c.valueOf(p)), func(step address.Step, entry cty.Value) bool {
		if _, shared := child(others, step); !shared && isMap(entry) {
			sources = append(sources, c.originsOf(p.then(step, shape))...)
		}
		return true
	})
	return sources
}

func (c *check) describeReplacedMap(n trace.Node, o overlap, loser int, lost []address.Path) model.Diagnostic {
	old, replacement := o.part(loser), o.part(len(o.holders)-1)
	key, names := c.showKeys(partOf(o.holders[loser]), address.Path{o.key}), c.showKeyList(old, lost)
	related := []model.Related{c.written(replacement, "this takes the place of all of %s", key)}
	for _, keys := range lost[:min(len(lost), shownKeys)] {
		related = append(related, c.written(old.then(keys...), "%s is lost", c.showKeys(old, keys)))
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("merge replaces %s as a whole, and loses %s", key, names),
		Detail: fmt.Sprintf("merge goes only one level deep. Two of its arguments have %s, and the later one lacks %s, so %s gone from the result.",
			key, names, plural(len(lost), "that key is", "those keys are")),
		Mend:      fmt.Sprintf("Merge that level too, in a last argument: { %s = merge(EARLIER[%[1]s], LATER[%[1]s]) }.", key),
		Iteration: c.loopKeys(n),
		Related:   related,
	}
}

package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

var nullOverwrites = &Rule{
	Code: "null-overwrites", Severity: model.Warning,
	Description: "The null of an unset optional attribute replaces a value in merge.",
	Help:        "An optional attribute that is left out is null, not absent. Filter out the nulls before merging.",
	Run: func(p *Pass) {
		if hasBareOptional(p) {
			p.Inspect(mayOverlap, findNullWinners)
		}
	},
}

func findNullWinners(p *Pass, n occurrence) {
	for _, o := range p.overlaps(n.Node) {
		winner, loser := len(o.holders)-1, len(o.holders)-2
		if !o.value(winner).IsNull() {
			continue
		}
		for loser >= 0 && o.value(loser).IsNull() {
			loser--
		}
		if loser < 0 {
			continue
		}
		// The null that first took the value's place must be an unset one too.
		null, isUnset := unsetOptional(p, o.part(winner))
		if isUnset && loser+1 < winner {
			_, isUnset = unsetOptional(p, o.part(loser+1))
		}
		if isUnset {
			p.Propose(candidate{
				in: n, path: address.Path{o.key}, isWrong: isExact,
				describe: func() model.Diagnostic { return describeNullWinner(p, n, o, loser, null) },
			})
		}
	}
}

func describeNullWinner(p *Pass, n occurrence, o overlap, loser int, null unset) model.Diagnostic {
	key, lost := p.showKeys(partOf(o.holders[loser]), address.Path{o.key}), p.show(o.part(loser))
	patch := "PATCH"
	if winner := o.holders[len(o.holders)-1]; winner.Under == nil && len(p.nameOf(winner.Node.Expr)) < nameLength {
		patch = p.nameOf(winner.Node.Expr)
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("A null replaces %s in merge", key),
		Detail: fmt.Sprintf("%s is optional and not set, so it is null. merge lets that null win, and %s is lost.",
			upperFirst(nameOfUnset(p, null)), lost),
		Mend:      fmt.Sprintf("Drop the nulls before merging: { for k, v in %s : k => v if v != null }.", patch),
		Iteration: p.loopKeys(n.Node),
		Related:   append(placesOfUnset(p, null), p.written(o.part(loser), "%s is lost", lost)),
	}
}

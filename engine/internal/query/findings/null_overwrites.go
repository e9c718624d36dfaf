package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var nullOverwrites = rule{
	code: "null-overwrites", severity: model.Warning,
	description: "The null of an unset optional attribute replaces a value in merge.",
	help:        "An optional attribute that is left out is null, not absent. Filter out the nulls before merging.",
	concerns:    func(c *check, e expr.Expr) bool { return c.hasBareOptional && mayOverlap(e) },
	inspect:     (*check).findNullWinners,
}

func (c *check) findNullWinners(n trace.Node) {
	for _, o := range c.overlaps(n) {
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
		null, isUnset := c.unsetOptional(o.part(winner))
		if isUnset && loser+1 < winner {
			_, isUnset = c.unsetOptional(o.part(loser + 1))
		}
		if isUnset {
			c.suspect(suspect{
				at: n.Expr.Range(), anchor: anchor{node: n}, path: address.Path{o.key}, spoils: isExact,
				describe: func() model.Diagnostic { return c.describeNullWinner(n, o, loser, null) },
			})
		}
	}
}

func (c *check) describeNullWinner(n trace.Node, o overlap, loser int, null unset) model.Diagnostic {
	key, lost := c.showKeys(partOf(o.holders[loser]), address.Path{o.key}), c.show(o.part(loser))
	patch := "PATCH"
	if winner := o.holders[len(o.holders)-1]; winner.Under == nil && len(c.nameOf(winner.Node.Expr)) < nameLength {
		patch = c.nameOf(winner.Node.Expr)
	}
	return model.Diagnostic{
		Summary:   fmt.Sprintf("A null replaces %s in merge", key),
		Detail:    fmt.Sprintf("%s is optional and not set, so it is null. merge lets that null win, and %s is lost.", upperFirst(c.nameOfUnset(null)), lost),
		Mend:      fmt.Sprintf("Drop the nulls before merging: { for k, v in %s : k => v if v != null }.", patch),
		Iteration: c.loopKeys(n),
		Related:   append(c.placesOfUnset(null), c.written(o.part(loser), "%s is lost", lost)),
	}
}

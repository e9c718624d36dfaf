package findings

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var keyCollision = rule{
	code: "key-collision", severity: model.Warning,
	description: "A generated key comes up twice, and one value is lost.",
	help:        "A map holds each key once, and the last value wins. Use a list of objects, or a key that tells the two apart.",
	concerns: func(_ *check, e expr.Expr) bool {
		call := callTo(e, "merge", "zipmap")
		return call != nil && (call.Function == "zipmap" || call.ExpandFinal)
	},
	inspect: func(c *check, n trace.Node) {
		if call := callTo(n.Expr, "zipmap"); call != nil {
			c.findZipmapCollisions(n, call)
		} else {
			c.findMergeCollisions(n)
		}
	},
}

// collision is one key with two values.
type collision struct {
	key           address.Step
	loser, winner part
	// showKey is called only for the collision that is described.
	showKey func() string
	mend    string
}

func (c *check) findMergeCollisions(n trace.Node) {
	for _, o := range c.overlaps(n) {
		winner := len(o.holders) - 1
		for loser := winner - 1; loser >= 0; loser-- {
			if c.areDifferent(o.part(loser), o.part(winner)) && c.areGenerated(o, loser, winner) {
				c.collide(n, collision{
					key: o.key, loser: o.part(loser), winner: o.part(winner),
					showKey: func() string { return c.showKeys(partOf(o.holders[winner]), address.Path{o.key}) },
					mend:    "Put into the key whatever tells the two apart, joined by a character that the names cannot hold, such as /.",
				})
				break
			}
		}
	}
}

// areGenerated reports whether two holders are elements of merge(list...), and
// a for made the key in each.
func (c *check) areGenerated(o overlap, holders ...int) bool {
	return !slices.ContainsFunc(holders, func(i int) bool { return o.holders[i].Under == nil || !c.isGenerated(o.part(i)) })
}

func (c *check) isGenerated(entry part) (generated bool) {
	c.Node(entry.node, entry.path.Then(keyOf), trace.Query{Observe: func(v trace.Visit) bool {
		if len(v.Path) != 2 {
			return !generated
		}
		switch e := v.Node.Expr.(type) {
		case *expr.For:
			generated = generated || e.KeyExpr != nil && !onlyFilters(e)
		case *hclsyntax.ObjectConsExpr:
			for _, i := range c.ItemsFor(v.Node, e, v.Path[0].Text()) {
				generated = generated || len(expr.LoopRefs(e.Items[i].KeyExpr)) > 0
			}
		}
		return !generated
	}})
	return generated
}

// onlyFilters picks { for k, v in m : k => v if … }, which makes no key of its
// own. Merging such maps is the usual way to lay settings over each other.
func onlyFilters(e *expr.For) bool {
	return isVariable(e.KeyExpr, e.KeyVar) && isVariable(e.ValExpr, e.ValVar)
}

func isVariable(e expr.Expr, name string) bool {
	ref, ok := expr.Unwrap(e).(*expr.Ref)
	return ok && ref.Kind == expr.RefLoop && ref.Name == name && len(ref.Rest) == 0
}

func (c *check) findZipmapCollisions(n trace.Node, call *expr.Call) {
	args := c.Arguments(n, call)
	if len(args) != 2 || !isList(args[0].Value) || !isList(args[1].Value) || size(args[0].Value) != size(args[1].Value) {
		return
	}
	var repeated []string
	holders := c.Holders(n, call)
	for name, positions := range holders {
		if len(positions) > 1 {
			repeated = append(repeated, name)
		}
	}
	slices.Sort(repeated)
	for _, name := range repeated {
		positions := holders[name]
		last := address.At(positions[len(positions)-1])
		winner := partOf(args[1]).then(last)
		for _, position := range positions[:len(positions)-1] {
			if loser := partOf(args[1]).then(address.At(position)); c.areDifferent(loser, winner) {
				c.collide(n, collision{
					key: address.Name(name, cty.EmptyObject), loser: loser, winner: winner,
					showKey: func() string { return c.show(partOf(args[0]).then(last)) },
					mend:    "Pair the lists in a list, which can repeat a key: [for i, key in KEYS : { key = key, value = VALUES[i] }].",
				})
				break
			}
		}
	}
}

// areDifferent also tells unknowns apart, if they are those of different resources.
func (c *check) areDifferent(a, b part) bool {
	x, y := c.valueOf(a), c.valueOf(b)
	if differ(x, y) {
		return true
	}
	if x.IsWhollyKnown() || y.IsWhollyKnown() {
		return false
	}
	first, second := c.resourcesBehind(a), c.resourcesBehind(b)
	return len(first) > 0 && len(second) > 0 && !slices.Equal(first, second)
}

func (c *check) resourcesBehind(p part) (instances []*eval.Instance) {
	for _, source := range c.Node(p.node, p.path, trace.Query{HolesOnly: true}).Origins {
		if source.Hole == trace.Computed {
			instances = append(instances, source.Instance)
		}
	}
	return instances
}

func (c *check) collide(n trace.Node, found collision) {
	c.suspect(suspect{
		at: n.Expr.Range(), anchor: anchor{node: n}, path: address.Path{found.key}, losesEntry: true,
		// Where only the key or what the two agree on is read, nothing is lost.
		spoils: func(below address.Path) bool {
			loser := found.loser.then(below.Parts()...)
			_, held := address.Follow(c.Value(loser.node), loser.path)
			return isValue(below) && (!held || c.areDifferent(loser, found.winner.then(below.Parts()...)))
		},
		describe: func() model.Diagnostic {
			function, key := callTo(n.Expr, "merge", "zipmap").Function, found.showKey()
			lost, kept := c.show(found.loser), c.show(found.winner)
			loser, winner := c.firstDifference(found.loser, found.winner)
			return model.Diagnostic{
				Summary:   fmt.Sprintf("%s meets the key %s twice", function, key),
				Detail:    fmt.Sprintf("A map holds each key once. For %s, %s keeps %s and drops %s without a word.", key, function, kept, lost),
				Mend:      found.mend,
				Iteration: c.loopKeys(n),
				Related:   []model.Related{c.written(loser, "%s is dropped", c.show(loser)), c.written(winner, "%s is kept", c.show(winner))},
			}
		},
	})
}

// firstDifference narrows two objects down to an attribute, since objects that
// one for made are written in the same place.
func (c *check) firstDifference(a, b part) (part, part) {
	x, y := plain(c.valueOf(a)), plain(c.valueOf(b))
	if isMap(x) && isMap(y) {
		address.Children(x, func(step address.Step, before cty.Value) bool {
			after, both := child(y, step)
			if both = both && differ(before, after); both {
				a, b = c.firstDifference(a.then(step), b.then(step))
			}
			return !both
		})
	}
	return a, b
}

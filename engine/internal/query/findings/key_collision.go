package findings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var keyCollision = &Rule{
	Code: "key-collision", Severity: model.Warning,
	Description: "A key comes up twice, and one value is lost.",
	Help:        "A map holds each key once, and the last value wins. Use a list of objects, or a key that tells the two apart.",
	Run: func(p *Pass) {
		p.Inspect(func(e expr.Expr) bool { return callOf(e, funcs.Zips) != nil }, findZipmapCollisions)
		p.Inspect(func(e expr.Expr) bool { return mayOverlap(e) && callOf(e, funcs.Merges).ExpandFinal }, findMergeCollisions)
		findWrittenCollisions(p)
	},
}

func findMergeCollisions(p *Pass, n occurrence) {
	for _, o := range p.overlaps(n.Node) {
		winner := len(o.holders) - 1
		for loser := winner - 1; loser >= 0; loser-- {
			if areDifferent(p, o.part(loser), o.part(winner)) && areGenerated(p, o, loser, winner) {
				showKey := func() string { return p.showKeys(partOf(o.holders[winner]), address.Path{o.key}) }
				proposeCollision(p, n, o.key, showKey, o.part(winner).then(keyOf), o.part(loser), o.part(winner))
				break
			}
		}
	}
}

// areGenerated reports whether two holders are elements of merge(list...), and
// a for made the key in each.
func areGenerated(p *Pass, o overlap, holders ...int) bool {
	return !slices.ContainsFunc(holders, func(i int) bool { return o.holders[i].Under == nil || !isGenerated(p, o.part(i)) })
}

func isGenerated(p *Pass, entry part) (generated bool) {
	p.Trace.Node(entry.node, entry.path.Then(keyOf), trace.Query{Observe: func(v trace.Visit) bool {
		if len(v.Path) != 2 {
			return !generated
		}
		switch e := v.Node.Expr.(type) {
		case *expr.For:
			generated = generated || e.KeyExpr != nil && !onlyFilters(e)
		case *hclsyntax.ObjectConsExpr:
			for _, i := range p.Trace.ItemsFor(v.Node, e, v.Path[0].Text()) {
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

func findZipmapCollisions(p *Pass, n occurrence) {
	call := callOf(n.Expr, funcs.Zips)
	args := p.Trace.Arguments(n.Node, call)
	if len(args) != 2 || !isList(args[0].Value) || !isList(args[1].Value) || p.fails(n.Node) {
		return
	}
	holders := p.Trace.KeyPositions(n.Node, call)
	repeated := slices.DeleteFunc(slices.Collect(maps.Keys(holders)), func(name string) bool { return len(holders[name]) < 2 })
	slices.Sort(repeated)
	for _, name := range repeated {
		positions := holders[name]
		last := address.At(positions[len(positions)-1])
		winner := partOf(args[1]).then(last)
		for _, position := range positions[:len(positions)-1] {
			if loser := partOf(args[1]).then(address.At(position)); areDifferent(p, loser, winner) {
				showKey := func() string { return p.show(partOf(args[0]).then(last)) }
				proposeCollision(p, n, address.Name(name, cty.EmptyObject), showKey, partOf(args[0]).then(last), loser, winner)
				break
			}
		}
	}
}

// areDifferent also tells unknowns apart, if they are those of different resources.
func areDifferent(p *Pass, a, b part) bool {
	x, y := p.valueOf(a), p.valueOf(b)
	if differ(x, y) {
		return true
	}
	if x.IsWhollyKnown() || y.IsWhollyKnown() {
		return false
	}
	first, second := resourcesBehind(p, a), resourcesBehind(p, b)
	return len(first) > 0 && len(second) > 0 && !slices.Equal(first, second)
}

func resourcesBehind(p *Pass, entry part) (instances []*eval.Instance) {
	for _, source := range p.Trace.Node(entry.node, entry.path, trace.Query{HolesOnly: true}).Origins {
		if source.Hole == trace.Computed {
			instances = append(instances, source.Instance)
		}
	}
	return instances
}

var collisionMends = map[funcs.Flow]string{
	funcs.Merges: "Put into the key whatever tells the two apart, joined by a character that the names cannot hold, such as /.",
	funcs.Zips:   "Pair the lists in a list, which can repeat a key: [for i, key in KEYS : { key = key, value = VALUES[i] }].",
}

func proposeCollision(p *Pass, n occurrence, key address.Step, showKey func() string, writtenKey, loser, winner part) {
	// Where only the key or what the two agree on is read, nothing is lost.
	isWrong := func(below address.Path) bool {
		lost := loser.then(below.Parts()...)
		_, held := address.Follow(p.Trace.Value(lost.node), lost.path)
		return isValue(below) && (!held || areDifferent(p, lost, winner.then(below.Parts()...)))
	}
	p.Propose(candidate{in: n, path: address.Path{key}, losesEntry: true, isWrong: isWrong, describe: func() model.Diagnostic {
		function, name := n.Expr.(*expr.Call).Function, showKey()
		lost, kept := firstDifference(p, loser, winner)
		related := []model.Related{p.written(lost, "%s is dropped", p.show(lost)), p.written(kept, "%s is kept", p.show(kept))}
		if at := p.written(writtenKey, "the key comes from here"); !at.Place.IsZero() && at.Place.File != n.Expr.Range().Filename &&
			!slices.ContainsFunc(related, func(r model.Related) bool { return r.Place.File == at.Place.File }) {
			related = append(related, at)
		}
		return model.Diagnostic{
			Summary: fmt.Sprintf("%s meets the key %s twice", function, name),
			Detail: fmt.Sprintf("A map holds each key once. For %s, %s keeps %s and drops %s without a word.",
				name, function, p.show(winner), p.show(loser)),
			Mend: collisionMends[functionOf(n.Expr).Flow], Iteration: p.loopKeys(n.Node), Related: related,
		}
	}})
}

// firstDifference narrows two objects down to an attribute, since objects that
// one for made are written in the same place.
func firstDifference(p *Pass, a, b part) (part, part) {
	x, y := p.valueOf(a), p.valueOf(b)
	for step, before := range children(x) {
		if after, both := child(y, step); both && isMap(x) && isMap(y) && differ(before, after) {
			return firstDifference(p, a.then(step), b.then(step))
		}
	}
	return a, b
}

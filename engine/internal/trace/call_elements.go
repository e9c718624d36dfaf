package trace

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/model"
)

// The rules here are for functions that move elements about. Each gets the step
// to an element of the result, and the path beyond it.

// KeyPositions maps each key of a merge to the arguments that have it, and each key
// of a zipmap to its positions. The last one wins.
func (t *Tracer) KeyPositions(n Node, e *expr.Call) map[string][]int {
	return t.holders.get(n, func() map[string][]int {
		args, holders := t.Arguments(n, e), map[string][]int{}
		zips := e.Traits.Flow == funcs.Zips
		if zips {
			args = args[:1]
		}
		for i, arg := range args {
			if address.IsLeaf(arg.Value) {
				continue
			}
			t.Run.Spend(arg.Value.LengthInt())
			for step, element := range address.Elements(arg.Value) {
				element, _ = element.Unmark()
				if !zips {
					holders[step.Text()] = append(holders[step.Text()], i)
				} else if element.IsKnown() && !element.IsNull() {
					holders[expr.Text(element)] = append(holders[expr.Text(element)], step.Index)
				}
			}
		}
		return holders
	})
}

// mergeHolders lists the arguments that have a key. Asking a few is cheaper than building KeyPositions.
func (v invocation) mergeHolders(step address.Step) (holders []int) {
	if len(v.args) > 8 {
		return v.KeyPositions(v.node, v.e)[step.Text()]
	}
	for i, arg := range v.args {
		if _, _, ok := address.Pick(arg.Value, step); ok {
			holders = append(holders, i)
		}
	}
	return holders
}

func (v invocation) merge(step address.Step, rest address.Path) {
	holders, path := v.mergeHolders(step), rest.Under(step)
	for _, i := range v.mergeHolders(address.Step{Name: model.RestKey}) { // such an argument may have the name too
		if len(holders) == 0 || i > holders[len(holders)-1] && open.Is(v.args[i].Value) {
			holders = append(slices.Clip(holders), i)
		}
	}
	if len(holders) == 0 {
		return
	}
	winner := holders[len(holders)-1]
	noun := "argument"
	if v.e.ExpandFinal {
		noun = "map"
	}
	if len(holders) > 1 {
		v.note("%s %d wins", noun, winner+1)
	} else {
		v.note("from %s %d", noun, winner+1)
	}
	v.argument(v.args[winner], path)
	for _, i := range slices.Backward(holders[:len(holders)-1]) {
		v.replaced(v.args[i].Node, path.Under(v.args[i].Under...))
	}
}

func (v invocation) zipmap(step address.Step, rest address.Path) {
	positions := v.KeyPositions(v.node, v.e)[step.Text()]
	if len(positions) == 0 {
		return
	}
	keys, values, winner := v.args[0], v.args[1], positions[len(positions)-1]
	v.note("position %d", winner)
	if isKeyOf(rest) {
		v.argument(keys, address.Path{address.At(winner)})
		return
	}
	v.argument(values, rest.Under(address.At(winner)))
	for _, i := range slices.Backward(positions[:len(positions)-1]) {
		v.replaced(values.Node, rest.Under(address.At(i)).Under(values.Under...))
	}
}

// fromPositions follows a list of where each element of the result came from. Its
// paths begin with the argument: [1][0] is the first element of the second.
func (v invocation) fromPositions(step address.Step, rest address.Path) {
	sources := v.sources.get(v.node, v.sourcePaths)
	v.note("")
	if step.Index < len(sources) {
		pick := sources[step.Index]
		if len(pick.Parts()) < len(pick) {
			rest = nil
		}
		v.argument(v.args[pick[0].Index], rest.Under(pick[1:]...))
	}
}

func (v invocation) sourcePaths() (sources []address.Path) {
	var gather func(value cty.Value, under address.Path)
	gather = func(value cty.Value, under address.Path) {
		for step, element := range address.Elements(value) {
			v.Run.Spend(1)
			element, _ = element.Unmark()
			switch {
			case v.function.Flow == funcs.Flattens && ctyval.IsListOrSet(element.Type()) && element.IsKnown() && !element.IsNull():
				gather(element, under.Then(step))
			case v.function.Flow == funcs.ListsKeys:
				sources = append(sources, under.Then(step, keyOf))
			default:
				sources = append(sources, under.Then(step))
			}
		}
	}
	switch v.function.Flow {
	case funcs.Selects:
		return v.sourcePathsByValue()
	case funcs.MatchesKeys:
		wanted := &sequence{elements: v.args[2].Value.AsValueSlice()}
		for i, key := range v.args[1].Value.AsValueSlice() {
			if len(wanted.positions(key)) > 0 {
				sources = append(sources, address.Path{address.At(0), address.At(i)})
			}
		}
	default:
		for i, arg := range v.args {
			gather(arg.Value, address.Path{address.At(i)})
		}
	}
	return sources
}

// sourcePathsByValue finds each element of the result in the argument. Equal ones keep
// their order, and distinct therefore keeps the first.
func (v invocation) sourcePathsByValue() (sources []address.Path) {
	source, used := &sequence{elements: v.args[0].Value.AsValueSlice()}, map[int]int{}
	for _, element := range v.result.AsValueSlice() {
		position := 0
		if equal := source.positions(element); len(equal) > 0 {
			position = equal[min(used[equal[0]], len(equal)-1)]
			used[equal[0]]++
		}
		sources = append(sources, address.Path{address.At(0), address.At(position)})
	}
	return sources
}

func (v invocation) slice(step address.Step, rest address.Path) {
	start, _ := v.number(1) // the call succeeded
	v.note("")
	v.argument(v.args[0], rest.Under(address.At(start+step.Index)))
	v.chosenBy(v.args[1:]...)
}

func (v invocation) reverse(step address.Step, rest address.Path) {
	v.note("")
	v.argument(v.args[0], rest.Under(address.At(v.result.LengthInt()-1-step.Index)))
}

func (v invocation) chunklist(step address.Step, rest address.Path) {
	v.note("")
	if rest.Whole() {
		v.computed().argument(v.args[0], address.Path{shape})
		return
	}
	size, _ := v.number(1) // the call succeeded
	v.argument(v.args[0], rest[1:].Under(address.At(step.Index*size+rest[0].Index)))
	v.chosenBy(v.args[1])
}

func (v invocation) setproduct(step address.Step, rest address.Path) {
	v.note("")
	if rest.Whole() {
		v.computed().argument(v.args[0], address.Path{shape})
		return
	}
	factor := rest[0].Index
	if step.Kind == address.Member {
		member, _, _ := address.Pick(step.Member, rest[0]) // the path was matched
		v.argument(v.args[factor], rest[1:].Under(address.Step{Kind: address.Member, Member: member}))
		return
	}
	position := step.Index
	for _, later := range v.args[factor+1:] {
		position /= later.Value.LengthInt()
	}
	v.argument(v.args[factor], rest[1:].Under(address.At(position%v.args[factor].Value.LengthInt())))
}

func (v invocation) setOperation(step address.Step, rest address.Path) {
	v.note("")
	for i, arg := range v.args {
		if v.function.Flow == funcs.SubtractsSets && i > 0 {
			break
		}
		key := sequenceKey{node: arg.Node, path: pathKey(arg.Under)}
		if len(v.sequence(key, arg.Value).positions(step.Member)) > 0 {
			v.argument(arg, rest.Under(step))
		}
	}
}

func (v invocation) transpose(step address.Step, rest address.Path) {
	v.note("")
	source := v.args[0]
	holders, _, _ := address.Pick(v.result, step) // the path was matched
	if !rest.Whole() {
		holder, _, _ := address.Pick(holders, rest[0])
		holder, _ = holder.Unmark()
		v.argument(source, address.Path{address.FromKey(holder), keyOf})
		return
	}
	holders, _ = holders.UnmarkDeep()
	for _, holder := range holders.AsValueSlice() {
		v.argument(source, address.Path{address.FromKey(holder), {Kind: address.Member, Member: cty.StringVal(step.Text())}})
	}
}

func (v invocation) formatlist(step address.Step, _ address.Path) {
	v.note("")
	for _, arg := range v.args {
		path := arg.Under
		if ctyval.IsListOrSet(arg.Value.Type()) && !arg.Value.IsNull() {
			path = path.Then(step)
		}
		v.indented().operand(arg.Node, path)
	}
}

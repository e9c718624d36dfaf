package steps

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// dynamicIterator steps a dynamic block.
type dynamicIterator struct {
	bindings
	loop  *Loop
	group *expr.Group
	block *expr.Block
	// secret is set for a sensitive collection. The number of blocks shows anyway.
	secret bool
	// places maps the name of each step to that of its block among the group's.
	places map[string]address.Step
}

// dynamicLoop takes the address of the body that holds the group.
func (ls *Loops) dynamicLoop(group *expr.Group, block *expr.Block, scope expr.Scope, holder string) *Loop {
	n := trace.Node{Expr: block.Loop.Collection, Scope: scope}
	return ls.cached(block.Body, n, func(l *Loop) {
		collection := ls.Trace.Value(n)
		it := &dynamicIterator{iterate(block.Loop, scope, collection), l, group, block, ls.Show.Masks(collection), nil}
		l.Expansion = model.Expansion{
			Kind: model.ExpandDynamic, Address: holder + "." + group.Name, Name: "dynamic " + model.Quote(group.Name),
			Place: syntax.PlaceOf(block.Loop.Range), Len: it.len(), Value: ls.Show.Value(collection),
		}
		l.Text, l.iterator, l.inputs, l.binder = l.Name+" for_each = "+ls.Show.Snippet(n.Expr.Range()), it, []trace.Node{n}, block.Loop
		if l.Len == 0 {
			_, _, diags := (&expr.Group{Blocks: []*expr.Block{block}}).Items(scope)
			l.Note, l.Problem = ls.whyEmpty(n), diagnose.First(ls.Query, diags, scope)
		}
	})
}

func (it *dynamicIterator) variables(i int) []expr.Variable {
	key, value := it.at(i)
	if it.secret {
		key, value = key.Mark(funcs.Sensitive), value.Mark(funcs.Sensitive)
	}
	return []expr.Variable{{Name: it.binder.ValVar + ".key", Value: key}, {Name: it.binder.ValVar + ".value", Value: value}}
}

// place finds a step's block in the value, where a provider's set has its own
// order and holds no block twice.
func (it *dynamicIterator) place(i int) (address.Step, bool) {
	if it.group.IsSingle() || it.group.Nesting == schema.List && it.group.Blocks[0] == it.block {
		return address.At(i), true
	}
	if it.places == nil {
		places := map[string]address.Step{}
		for at, item := range it.loop.q.Trace.Items(it.group, it.loop.node.Scope) {
			if item.Block == it.block {
				places[identify(item.Scope.Variables[it.binder.KeyVar])] = itemStep(it.group, item, at)
			}
		}
		it.places = places
	}
	step, ok := it.places[it.name(i)]
	return step, ok
}

func itemStep(group *expr.Group, item expr.Item, at int) address.Step {
	if group.Nesting == schema.Map {
		return address.Name(item.Label, cty.EmptyObject)
	}
	return address.At(at)
}

// address is that of the group itself for a block that is not in the value.
func (it *dynamicIterator) address(i int) string {
	if step, ok := it.place(i); ok && !it.group.IsSingle() && (!it.secret || !step.Named()) {
		return it.loop.Address + step.String()
	}
	return it.loop.Address
}

func (it *dynamicIterator) outcomeAt(i int) outcome {
	if _, ok := it.place(i); !ok && it.loop.q.Trace.Unmarked(it.loop.node).IsWhollyKnown() {
		return outcome{kind: model.ItemDuplicate}
	}
	return positional
}

func (it *dynamicIterator) finish(step *model.Iteration) {
	ls, scope := it.loop.loops, it.bind(step.Index)
	value, diags := it.block.Body.Value(scope)
	if it.secret {
		value = value.Mark(funcs.Sensitive)
	}
	step.Value, step.Problem = ls.Show.Value(value), diagnose.First(ls.Query, diags, scope)
	step.Place = syntax.PlaceOf(it.binder.Collection.Range())
	if arguments := it.block.Body.Arguments; len(arguments) > 0 {
		step.Place = endOf(it.block.Body, syntax.PlaceOf(arguments[0].Range))
	}
	if step.Outcome == model.ItemDuplicate {
		step.Note = "the provider keeps these blocks in a set, and has an equal one"
		return
	}
	step.Address = it.address(step.Index)
	if place, _ := it.place(step.Index); !place.Named() {
		step.Key = ls.Show.Value(cty.NumberIntVal(int64(place.Index)))
	} else if !it.secret {
		step.Key = ls.Show.Value(cty.StringVal(place.Name))
	}
}

func (it *dynamicIterator) inside(i int) []*Loop {
	if it.secret {
		return nil
	}
	return it.loop.loops.loopsInBody(nil, it.block.Body, it.scope(i), it.address(i), nil)
}

func (it *dynamicIterator) element(i int) (trace.Node, address.Path, bool) {
	return it.loop.node, it.path(i), !it.secret
}

// staticAddress gives the address of a nested block that is written out.
func (ls *Loops) staticAddress(group *expr.Group, block *expr.Block, scope expr.Scope, holder string) string {
	holder += "." + group.Name
	switch {
	case group.IsSingle():
		return holder
	case group.Nesting != schema.Map && len(group.Blocks) == 1:
		return holder + "[0]"
	}
	for at, item := range ls.Trace.Items(group, scope) {
		if item.Block == block {
			return holder + itemStep(group, item, at).String()
		}
	}
	return holder
}

package steps

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// dynamicLoop steps a dynamic block.
type dynamicLoop struct {
	iterations
	s     *Stage
	group *expr.Group
	block *expr.Block
	// secret is set for a sensitive collection. The number of blocks shows anyway.
	secret bool
	// places maps the name of each step to that of its block among the group's.
	places map[string]address.Step
}

// dynamicStage takes the address of the body that holds the group.
func (w *Walker) dynamicStage(group *expr.Group, block *expr.Block, scope expr.Scope, holder string) *Stage {
	n := trace.Node{Expr: block.Loop.Collection, Scope: scope}
	return w.stage(block.Body, n, func(s *Stage) {
		collection := w.Value(n)
		l := &dynamicLoop{iterations: iterate(block.Loop, scope, collection), s: s, group: group, block: block, secret: w.Masks(collection)}
		s.Expansion = model.Expansion{
			Kind: model.ExpandDynamic, Address: holder + "." + group.Name, Name: "dynamic " + model.Quote(group.Name),
			Place: syntax.PlaceOf(block.Loop.Range), Len: l.len(), Value: w.Show(collection),
		}
		s.Text, s.loop, s.inputs = s.Name+" for_each = "+w.Snippet(n.Expr.Range()), l, []trace.Node{n}
		if s.Len == 0 {
			_, _, diags := (&expr.Group{Blocks: []*expr.Block{block}}).Items(scope)
			s.Note, s.Problem = w.whyEmpty(n), w.Failure(diags, scope)
		}
	})
}

func (l *dynamicLoop) variables(i int) []expr.Variable {
	key, value := l.at(i)
	if l.secret {
		key, value = key.Mark(funcs.Sensitive), value.Mark(funcs.Sensitive)
	}
	return []expr.Variable{{Name: l.binder.ValVar + ".key", Value: key}, {Name: l.binder.ValVar + ".value", Value: value}}
}

// place finds a step's block in the value, where a provider's set has its own
// order and holds no block twice.
func (l *dynamicLoop) place(i int) (address.Step, bool) {
	if l.group.IsSingle() || l.group.Nesting == schema.List && l.group.Blocks[0] == l.block {
		return address.At(i), true
	}
	if l.places == nil {
		places := map[string]address.Step{}
		for at, item := range l.s.w.Items(l.group, l.s.node.Scope) {
			if item.Block == l.block {
				places[identify(item.Scope.Variables[l.binder.KeyVar])] = itemStep(l.group, item, at)
			}
		}
		l.places = places
	}
	step, ok := l.places[l.name(i)]
	return step, ok
}

func itemStep(group *expr.Group, item expr.Item, at int) address.Step {
	if group.Nesting == schema.Map {
		return address.Name(item.Label, cty.EmptyObject)
	}
	return address.At(at)
}

// address is that of the group itself for a block that is not in the value.
func (l *dynamicLoop) address(i int) string {
	if step, ok := l.place(i); ok && !l.group.IsSingle() && (!l.secret || !step.Named()) {
		return l.s.Address + step.String()
	}
	return l.s.Address
}

func (l *dynamicLoop) judge(i int) verdict {
	if _, ok := l.place(i); !ok && l.s.w.Plain(l.s.node).IsWhollyKnown() {
		return verdict{outcome: model.ItemDuplicate}
	}
	return verdict{outcome: model.ItemMade}
}

func (l *dynamicLoop) finish(step *model.Iteration) {
	w, scope := l.s.w, l.bind(step.Index)
	value, diags := l.block.Body.Value(scope)
	if l.secret {
		value = value.Mark(funcs.Sensitive)
	}
	step.Value, step.Problem, step.Place = w.Show(value), w.Failure(diags, scope), syntax.PlaceOf(l.binder.Collection.Range())
	if arguments := l.block.Body.Arguments; len(arguments) > 0 {
		step.Place = endOf(l.block.Body, syntax.PlaceOf(arguments[0].Range))
	}
	if step.Outcome == model.ItemDuplicate {
		step.Note = "the provider keeps these blocks in a set, and has an equal one"
		return
	}
	step.Address = l.address(step.Index)
	if place, _ := l.place(step.Index); !place.Named() {
		step.Key = w.Show(cty.NumberIntVal(int64(place.Index)))
	} else if !l.secret {
		step.Key = w.Show(cty.StringVal(place.Name))
	}
}

func (l *dynamicLoop) inside(i int) []*Stage {
	if l.secret {
		return nil
	}
	scope := l.scope(i)
	return l.s.w.stagesInBody(nil, l.block.Body, scope, l.address(i), nil)
}

func (l *dynamicLoop) element(i int) (trace.Node, address.Path, bool) {
	return l.s.node, l.path(i), !l.secret
}

// staticAddress gives the address of a nested block that is written out.
func (w *Walker) staticAddress(group *expr.Group, block *expr.Block, scope expr.Scope, holder string) string {
	holder += "." + group.Name
	switch {
	case group.IsSingle():
		return holder
	case group.Nesting != schema.Map && len(group.Blocks) == 1:
		return holder + "[0]"
	}
	items := w.Items(group, scope)
	if at := slices.IndexFunc(items, func(item expr.Item) bool { return item.Block == block }); at >= 0 {
		return holder + itemStep(group, items[at], at).String()
	}
	return holder
}

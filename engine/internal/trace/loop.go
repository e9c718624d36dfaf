package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// Loop is the iterations of a for expression or a splat.
type Loop struct {
	Iterations []Iteration
	// Made lists the iterations that gave an element, and ByKey those that gave
	// each key of an object.
	Made  []int
	ByKey map[string][]int
	// Undecided lists the iterations whose condition or key is unknown.
	Undecided []int

	loop   *expr.Loop
	parent expr.Scope
}

// Iteration is one element of a loop's collection.
type Iteration struct {
	Key, Element cty.Value
	scope        expr.Scope
}

// Scope gives the scope of an iteration, the same one each time.
func (l *Loop) Scope(i int) expr.Scope {
	iteration := &l.Iterations[i]
	if iteration.scope == nil {
		iteration.scope = l.loop.Bind(l.parent, iteration.Key, iteration.Element)
	}
	return iteration.scope
}

func (t *Tracer) newLoop(n Node, loop *expr.Loop) *Loop {
	collection := t.Value(n.With(loop.Collection))
	l := &Loop{loop: loop, parent: expr.Within(n.Scope, collection)}
	collection, _ = open.Listed(collection).Unmark()
	switch {
	case !collection.IsKnown() || collection.IsNull():
	case loop.Kind == expr.LoopSplat && !ctyval.IsListOrSet(collection.Type()):
		l.Iterations = []Iteration{{Key: cty.Zero, Element: collection}}
	case collection.CanIterateElements():
		t.Run.Spend(collection.LengthInt())
		l.Iterations = make([]Iteration, 0, collection.LengthInt())
		for it := collection.ElementIterator(); it.Next(); {
			key, element := it.Element()
			l.Iterations = append(l.Iterations, Iteration{Key: key, Element: element})
		}
	}
	return l
}

// Loop indexes a for expression: which iteration made which element.
func (t *Tracer) Loop(n Node, e *expr.For) *Loop {
	return t.loops.get(n, func() *Loop {
		l := t.newLoop(n, e.Loop)
		if e.KeyExpr != nil {
			l.ByKey = make(map[string][]int, len(l.Iterations))
		}
		for i := range l.Iterations {
			t.Run.Spend(1)
			if keep, known := t.makesElement(l, i, e); !known {
				l.Undecided = append(l.Undecided, i)
			} else if keep {
				l.Made = append(l.Made, i)
			}
		}
		return l
	})
}

func (t *Tracer) makesElement(l *Loop, i int, e *expr.For) (keep, known bool) {
	if e.CondExpr != nil {
		if keep, known = t.Truth(Node{e.CondExpr, l.Scope(i)}); !keep {
			return keep, known
		}
	}
	if e.KeyExpr != nil {
		key, known := t.text(Node{e.KeyExpr, l.Scope(i)})
		if !known {
			return false, false
		}
		l.ByKey[key] = append(l.ByKey[key], i)
	}
	return true, true
}

// maxUndecided bounds the iterations or arguments that are traced for a collection as a whole.
const maxUndecided = 50

func (c cursor) loop(n Node, e *expr.For, path address.Path) {
	l := c.Loop(n, e)
	header := TrailStep{Range: hcl.RangeBetween(e.OpenRange, e.CollExpr.Range())}
	if e.OpenRange.End.Byte == e.OpenRange.Start.Byte+1 { // a bracket, not a template's directive
		header.Range.Start = e.OpenRange.End
	}
	if path.Whole() || !c.Value(n).IsKnown() {
		c.via(header)
		c.wholeLoop(n, e, l)
		return
	}
	made, rest := l.ByKey[path[0].Text()], path[1:]
	if e.KeyExpr == nil {
		_, step, ok := address.Pick(c.Unmarked(n), path[0])
		if !ok || isKeyOf(rest) {
			return
		}
		made = l.Made[step.Index : step.Index+1]
	} else if e.Group && !rest.Whole() {
		group, _, _ := address.Pick(c.Unmarked(n), path[0]) // the path was matched
		_, step, _ := address.Pick(group, rest[0])
		made, rest = made[step.Index:step.Index+1], rest[1:]
		if isKeyOf(rest) {
			return
		}
	}
	for _, i := range made {
		scope := l.Scope(i)
		header.Bindings = c.bindings(scope, e.KeyVar, e.ValVar)
		c.via(header)
		if e.KeyExpr != nil && len(path) <= 2 && (isKeyOf(rest) || e.Group && len(rest) == len(path)-1) {
			c.visit(Node{e.KeyExpr, scope}, nil)
		} else {
			c.visit(Node{e.ValExpr, scope}, rest)
		}
		if e.CondExpr != nil {
			c.selectedBy(Node{e.CondExpr, scope})
		}
	}
}

func (c cursor) wholeLoop(n Node, e *expr.For, l *Loop) {
	collection := n.With(e.CollExpr)
	switch {
	case open.Is(c.Value(collection)):
		c.holesOf(collection)
	case len(l.Undecided) == 0:
		c.computed().visit(collection, address.Path{shape})
		if e.CondExpr != nil && len(l.Made) == 0 {
			for i := range min(len(l.Iterations), maxUndecided) {
				c.selectedBy(Node{e.CondExpr, l.Scope(i)})
			}
		}
	}
	for _, i := range l.Undecided[:min(len(l.Undecided), maxUndecided)] {
		deciding := Node{e.KeyExpr, l.Scope(i)}
		if e.CondExpr != nil {
			if _, known := c.Truth(deciding.With(e.CondExpr)); !known {
				deciding.Expr = e.CondExpr
			}
		}
		c.holesOf(deciding)
	}
}

func (c cursor) splat(n Node, e *expr.Splat, path address.Path) {
	if path.Whole() || !c.Value(n).IsKnown() {
		c.computed().visit(n.With(e.Source), address.Path{shape})
		return
	}
	l := c.loops.get(n, func() *Loop { return c.newLoop(n, e.Loop) })
	if _, step, ok := address.Pick(c.Unmarked(n), path[0]); ok && !isKeyOf(path[1:]) {
		c.via(TrailStep{Range: e.SrcRange})
		c.visit(Node{e.Each, l.Scope(step.Index)}, path[1:])
	}
}

// loopVariable follows a loop's variable to its collection.
func (c cursor) loopVariable(n Node, ref *expr.Ref, path address.Path) {
	key, parent := ref.Binding(n.Scope)
	loop := ref.Loop
	switch {
	case parent == nil:
		return
	case loop.Kind == expr.LoopSelf:
		if instance := n.Module().InstanceAt(key.AsString()); instance != nil {
			c.instance(instance, path)
		}
		return
	}
	isKey := ref.Name == loop.KeyVar
	if loop.Kind != expr.LoopSplat {
		step := TrailStep{Range: ref.SrcRange, Text: c.pathText(ref.Name, path)}
		keys := map[expr.LoopKind]string{expr.LoopForEach: "each.key", expr.LoopCount: "count.index", expr.LoopDynamic: ref.Name + ".key"}
		if name := keys[loop.Kind]; name != "" {
			step.Bindings = []Binding{{name, c.markKeyIfSecret(key, n.Scope)}}
		}
		c.via(step)
	}
	if loop.Kind == expr.LoopDynamic {
		if path.Whole() || isKeyOf(path[1:]) {
			return
		}
		isKey, path = path[0].Text() == "key", path[1:]
	}
	if expr.IsWithin(parent) { // the collection is outside the scope that expr.Within added
		parent = parent.Parent()
	}
	if loop.Kind != expr.LoopCount {
		c.element(Node{loop.Collection, parent}, loop, key, isKey, path)
	}
}

// element traces the key or the value of one element of a loop's collection.
func (c cursor) element(collection Node, loop *expr.Loop, key cty.Value, isKey bool, path address.Path) {
	switch ty := c.Value(collection).Type(); {
	case loop.Kind == expr.LoopSplat && !ctyval.IsListOrSet(ty):
		c.visit(collection, path)
	case ty.IsSetType():
		c.visit(collection, path.Under(address.Step{Kind: address.Member, Member: key}))
	case !key.IsKnown():
		c.computed().visit(collection, address.Path{shape})
	case isKey && ctyval.IsListOrSet(ty): // a position is written nowhere
	case isKey:
		c.visit(collection, address.Path{address.FromKey(key), keyOf})
	default:
		c.visit(collection, path.Under(address.FromKey(key)))
	}
}

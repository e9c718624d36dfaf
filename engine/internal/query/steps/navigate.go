package steps

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var shape = address.Step{Kind: address.Shape}

// longestChain bounds the loops that are listed behind one element.
const longestChain = 24

// Inside gives the loops in a step's body, each at its first step or its first error.
func (l *Loop) Inside(i int) (way []LoopAt) {
	if i < l.Len {
		for _, inner := range l.iterator.inside(i) {
			way = append(way, inner.start())
		}
	}
	return way
}

// Behind gives the steps that built the element that a step reads, the nearest
// first. Where there are none to trace, it gives the loop's Inputs.
func (l *Loop) Behind(i int) []LoopAt {
	if i >= l.Len {
		return l.Inputs()
	}
	n, path, ok := l.iterator.element(i)
	if !ok {
		return nil
	}
	chain := l.loops.chain(l.q.NodeTraceFunc(n), path, l.Address, true)
	chain = slices.DeleteFunc(chain, func(f LoopAt) bool { return f.Loop == l })
	if len(chain) > 0 {
		return chain
	}
	if l.Kind == model.ExpandLiteral {
		if maker := l.loops.maker(l.q.NodeTraceFunc(n), l.Address); maker != nil && !slices.Contains(l.iterator.inside(i), maker) {
			return []LoopAt{maker.start()}
		}
	}
	return l.Inputs()
}

// Inputs gives the loops that make the collections that the loop reads.
func (l *Loop) Inputs() (way []LoopAt) {
	for _, input := range l.inputs {
		if maker := l.loops.maker(l.q.NodeTraceFunc(input), l.Address); maker != nil {
			way = append(way, maker.start())
		}
	}
	return way
}

// start gives the first step that fails, or else the first.
func (l *Loop) start() LoopAt {
	if l.Len == 0 || len(l.q.Result.Problems) == 0 {
		return LoopAt{l, 0}
	}
	if block, ok := l.iterator.(*blockIterator); ok {
		return LoopAt{l, block.firstError()}
	}
	if _, diags := l.q.Trace.Evaluate(l.node); diags.HasErrors() || l.Kind == model.ExpandDynamic {
		for i := range l.Len {
			if l.Iteration(i).Outcome == model.ItemFailed {
				return LoopAt{l, i}
			}
		}
	}
	return LoopAt{l, 0}
}

// loopOf gives the loop of a node that makes a collection, or nil.
func (ls *Loops) loopOf(n trace.Node, owner string) *Loop {
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.For:
		return ls.forLoop(n, e, owner)
	case *expr.Splat:
		return ls.splatLoop(n, e, owner)
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		return ls.literalLoop(n, owner)
	case *expr.Call:
		function := e.Traits
		passesOn := function.Has(funcs.PassesThrough | funcs.ChoosesOne | funcs.PicksElement)
		if function.Has(funcs.Regroups|funcs.DropsDuplicates) || !passesOn && ls.Trace.Unmarked(n).CanIterateElements() {
			return ls.callLoop(n, e, owner)
		}
	}
	return nil
}

// follower names the loops that a walk passes while it follows one value.
type follower struct {
	loops *Loops
	owner string
	// last is the expression last seen. The walk sees it again without its wrappers.
	last expr.Expr
}

// passes reports whether the walk may go on, and gives the loop that it is at.
func (f *follower) passes(v trace.Visit, wanted bool) (_ *Loop, ok bool) {
	switch {
	case !v.Copied || v.Role != trace.InValue || v.Instance != nil:
		return nil, false
	case v.Cell == nil:
		if e := expr.Unwrap(v.Node.Expr); e != f.last && wanted {
			f.last = e
			return f.loops.loopOf(v.Node, f.owner), !f.loops.Show.MasksVisit(v)
		}
	case v.Cell.Loop != nil && wanted && (v.Cell.IsResource() || v.Path.Whole() || v.Path[1:].Whole()):
		return f.loops.blockLoop(v.Cell), false
	default:
		f.owner = v.Cell.Address()
	}
	return nil, !f.loops.Show.MasksVisit(v)
}

// chain lists the steps that an element passes through. Unless it goes on past
// loop variables, it ends with the loops that made the element.
func (ls *Loops) chain(ask query.TraceFunc, path address.Path, owner string, pastVariables bool) (way []LoopAt) {
	f := follower{loops: ls, owner: owner}
	ask(path.Then(shape), trace.Query{Observe: func(v trace.Visit) bool {
		if ref, ok := v.Node.Expr.(*expr.Ref); ok && ref.Kind == expr.RefLoop && !pastVariables || len(way) == longestChain {
			return false
		}
		loop, ok := f.passes(v, !v.Path.Whole())
		if loop != nil {
			if i, found := loop.stepOf(v.Path); found && !slices.Contains(way, LoopAt{loop, i}) {
				way = append(way, LoopAt{loop, i})
			}
		}
		return ok
	}})
	return way
}

// maker finds the loop that makes the whole of a value, or gives nil.
func (ls *Loops) maker(ask query.TraceFunc, owner string) (found *Loop) {
	f := follower{loops: ls, owner: owner}
	ask(address.Path{shape}, trace.Query{Observe: func(v trace.Visit) (ok bool) {
		if found != nil {
			return false
		}
		found, ok = f.passes(v, v.Path.Whole())
		// The tracer stops at an error, and that is just what is worth stepping.
		if ok && found == nil && v.Cell != nil && v.Cell.HasEvalError && v.Path.Whole() && !isBlock(v.Cell) {
			if n, defined := ls.Definition(v.Cell); defined {
				found = ls.maker(ls.NodeTraceFunc(n), v.Cell.Address())
			}
			return false
		}
		return ok && found == nil
	}})
	return found
}

// counted finds the list whose length a count is. It gives that one input, or none.
func (ls *Loops) counted(n trace.Node, count int) (found []trace.Node) {
	ls.Trace.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool {
		if found != nil || v.Instance != nil || ls.Show.MasksVisit(v) {
			return false
		}
		call, ok := v.Node.Expr.(*expr.Call)
		if !ok || call.Traits.Flow != funcs.Measures || len(call.Args) != 1 {
			return true
		}
		if list := v.Node.With(call.Args[0]); ctyval.IsList(ls.Trace.Value(list).Type()) && v.Value.RawEquals(cty.NumberIntVal(int64(count))) {
			found = []trace.Node{list}
		}
		return false
	}})
	return found
}

// loopsIn adds the outermost loops of an expression, and the functions that join collections.
func (ls *Loops) loopsIn(loops []*Loop, n trace.Node, owner string) []*Loop {
	visit := func(part trace.Part, owner string) (_ string, enter bool) {
		if part.Use == trace.Rendered && ls.Show.Masks(ls.Trace.Value(part.Parent.With(part.Parent.Expr.(*expr.Call).Args[0]))) {
			return owner, false
		}
		switch e := part.Node.Expr.(type) {
		case *expr.For:
			loops = append(loops, ls.forLoop(part.Node, e, owner))
			return owner, false
		case *expr.Conditional:
			return owner, !ls.Show.Masks(ls.Trace.Value(part.Node.With(e.Condition)))
		case *expr.Call:
			if e.Traits.Has(funcs.Regroups) {
				loops = append(loops, ls.callLoop(part.Node, e, owner))
			}
			return owner, !ls.Show.MasksCall(e)
		}
		return owner, true
	}
	trace.Forward[string]{Follow: trace.Evaluated | trace.Undecided | trace.Rendered, Visit: visit}.Walk(ls.Trace, n, owner)
	return loops
}

// loopsInBody is loopsIn for a block. The instance is nil for a nested one.
func (ls *Loops) loopsInBody(loops []*Loop, body *expr.Body, scope expr.Scope, holder string, instance *eval.Instance) []*Loop {
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			if block.Loop != nil {
				loops = append(loops, ls.dynamicLoop(group, block, scope, holder))
			} else {
				loops = ls.loopsInBody(loops, block.Body, scope, ls.staticAddress(group, block, scope, holder), nil)
			}
		}
	}
	for _, argument := range body.Arguments {
		if !ls.Show.MasksArgument(instance, argument) {
			loops = ls.loopsIn(loops, trace.Node{Expr: argument.Expr, Scope: scope}, holder+"."+argument.Name)
		}
	}
	return loops
}

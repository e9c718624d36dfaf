package steps

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var shape = address.Step{Kind: address.Shape}

// longestChain bounds the stages that are listed behind one element.
const longestChain = 24

// Inside gives the stages in a step's body, each at its first step or its failure.
func (s *Stage) Inside(i int) (frames []Frame) {
	if i < s.Len {
		for _, inner := range s.loop.inside(i) {
			frames = append(frames, inner.start())
		}
	}
	return frames
}

// Behind gives the steps that built the element that a step reads, the nearest
// first. Where there are none to trace, it gives the stage's Inputs.
func (s *Stage) Behind(i int) []Frame {
	if i >= s.Len {
		return s.Inputs()
	}
	n, path, ok := s.loop.element(i)
	if !ok {
		return nil
	}
	chain := s.w.chain(func(query trace.Query) { s.w.Node(n, path.Then(shape), query) }, s.Address, true)
	if chain = slices.DeleteFunc(chain, func(f Frame) bool { return f.Stage == s }); len(chain) > 0 {
		return chain
	}
	if s.Kind == model.ExpandLiteral {
		if maker := s.w.maker(n, s.Address); maker != nil && !slices.Contains(s.loop.inside(i), maker) {
			return []Frame{maker.start()}
		}
	}
	return s.Inputs()
}

// Inputs gives the stages that make the collections that the stage reads.
func (s *Stage) Inputs() (frames []Frame) {
	for _, input := range s.inputs {
		if maker := s.w.maker(input, s.Address); maker != nil {
			frames = append(frames, maker.start())
		}
	}
	return frames
}

// start gives the first step that fails, or else the first.
func (s *Stage) start() Frame {
	if s.Len == 0 || len(s.w.Result.Problems) == 0 {
		return Frame{s, 0}
	}
	if block, ok := s.loop.(*blockLoop); ok {
		return Frame{s, block.firstFailure()}
	}
	if _, diags := s.w.Evaluate(s.node); diags.HasErrors() || s.Kind == model.ExpandDynamic {
		for i := range s.Len {
			if s.Iteration(i).Outcome == model.ItemFailed {
				return Frame{s, i}
			}
		}
	}
	return Frame{s, 0}
}

// stageOf gives the stage of a node that makes a collection, or nil.
func (w *Walker) stageOf(n trace.Node, owner string) *Stage {
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.For:
		return w.forStage(n, e, owner)
	case *expr.Splat:
		return w.splatStage(n, e, owner)
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		return w.literalStage(n, owner)
	case *expr.Call:
		if joins(e.Function) || e.Function == "toset" || !passesOn(e.Function) && isCollection(w.Value(n).Type()) {
			return w.callStage(n, e, owner)
		}
	}
	return nil
}

// follower names the stages that a walk passes while it follows one value.
type follower struct {
	w     *Walker
	owner string
	// last is the expression last seen. The walk sees it again without its wrappers.
	last expr.Expr
}

// passes reports whether the walk may go on, and gives the stage that it is at.
func (f *follower) passes(v trace.Visit, wanted bool) (_ *Stage, ok bool) {
	switch {
	case !v.Copied || v.Role != trace.InValue || v.Instance != nil:
		return nil, false
	case v.Cell == nil:
		if e := expr.Unwrap(v.Node.Expr); e != f.last && wanted {
			f.last = e
			return f.w.stageOf(v.Node, f.owner), !f.w.MasksVisit(v)
		}
	case v.Cell.Loop != nil && wanted && (v.Cell.IsResource() || v.Path.Whole() || v.Path[1:].Whole()):
		return f.w.blockStage(v.Cell), false
	default:
		f.owner = v.Cell.Address()
	}
	return nil, !f.w.MasksVisit(v)
}

// chain lists the steps that an element passes through. Unless it goes on past
// loop variables, it ends with the loops that made the element.
func (w *Walker) chain(walk func(trace.Query), owner string, pastVariables bool) (frames []Frame) {
	f := follower{w: w, owner: owner}
	walk(trace.Query{Observe: func(v trace.Visit) bool {
		if ref, ok := v.Node.Expr.(*expr.Ref); ok && ref.Kind == expr.RefLoop && !pastVariables || len(frames) == longestChain {
			return false
		}
		stage, ok := f.passes(v, !v.Path.Whole())
		if stage != nil {
			if i, found := stage.stepOf(v.Path); found && !slices.Contains(frames, Frame{stage, i}) {
				frames = append(frames, Frame{stage, i})
			}
		}
		return ok
	}})
	return frames
}

// maker finds the stage that makes the whole of a node's value, or gives nil.
func (w *Walker) maker(n trace.Node, owner string) *Stage {
	return w.makerOn(func(query trace.Query) { w.Node(n, address.Path{shape}, query) }, owner)
}

func (w *Walker) makerOn(walk func(trace.Query), owner string) (found *Stage) {
	f := follower{w: w, owner: owner}
	walk(trace.Query{Observe: func(v trace.Visit) (ok bool) {
		if found != nil {
			return false
		}
		found, ok = f.passes(v, v.Path.Whole())
		// The tracer stops at an error, and that is just what is worth stepping.
		if ok && found == nil && v.Cell != nil && v.Cell.HasEvalError && v.Path.Whole() && !isBlock(v.Cell) {
			if n, defined := w.Definition(v.Cell); defined {
				found = w.maker(n, v.Cell.Address())
			}
			return false
		}
		return ok && found == nil
	}})
	return found
}

// counted finds the list whose length a count is.
func (w *Walker) counted(n trace.Node, count int) (list trace.Node, found bool) {
	if n.Expr == nil {
		return list, false
	}
	w.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool {
		if found || v.Instance != nil || w.MasksVisit(v) {
			return false
		}
		call, ok := v.Node.Expr.(*expr.Call)
		if !ok || call.Function != "length" || len(call.Args) != 1 {
			return true
		}
		list = v.Node.With(call.Args[0])
		found = isList(w.Value(list).Type()) && v.Value.RawEquals(cty.NumberIntVal(int64(count)))
		return false
	}})
	return list, found
}

// stagesIn adds the outermost loops of an expression, and the functions that join collections.
func (w *Walker) stagesIn(stages []*Stage, n trace.Node, owner string) []*Stage {
	w.Run.Spend(1)
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.For:
		return append(stages, w.forStage(n, e, owner))
	case *expr.Call:
		switch {
		case e.Function == "sensitive" && !w.Reveal:
			return stages
		case joins(e.Function):
			stages = append(stages, w.callStage(n, e, owner))
		case e.Function == "templatefile" || e.Function == "templatestring":
			if rendering := w.Rendering(n.With(e), e); rendering != nil && rendering.Body != nil && !w.Masks(w.Value(n.With(e.Args[0]))) {
				stages = w.stagesIn(stages, trace.Node{Expr: rendering.Body, Scope: rendering.Scope}, owner)
			}
		}
	}
	for _, operand := range w.Taken(n) {
		stages = w.stagesIn(stages, n.With(operand), owner)
	}
	return stages
}

// stagesInBody is stagesIn for a block. The instance is nil for a nested one.
func (w *Walker) stagesInBody(stages []*Stage, body *expr.Body, scope expr.Scope, holder string, instance *eval.Instance) []*Stage {
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			if block.Loop != nil {
				stages = append(stages, w.dynamicStage(group, block, scope, holder))
			} else {
				stages = w.stagesInBody(stages, block.Body, scope, w.staticAddress(group, block, scope, holder), nil)
			}
		}
	}
	for _, argument := range body.Arguments {
		if !w.Seals(instance, argument) {
			stages = w.stagesIn(stages, trace.Node{Expr: argument.Expr, Scope: scope}, holder+"."+argument.Name)
		}
	}
	return stages
}

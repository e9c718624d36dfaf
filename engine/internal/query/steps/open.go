package steps

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Root gives the stage of a block, or the one that makes a named value.
func (w *Walker) Root(cell *eval.Cell) *Stage {
	if isBlock(cell) {
		return w.blockStage(cell)
	}
	if maker := w.makerOn(func(query trace.Query) { w.Cell(cell, address.Path{shape}, query) }, cell.Address()); maker != nil {
		return maker
	}
	return w.onceStage(cell)
}

// Open gives the way from a declaration to the step that made a target. The
// declaration is the target's own or, if that has no loop, a call around it.
func (w *Walker) Open(target explain.Target) (*eval.Cell, []Frame) {
	root := w.Root(target.Cell)
	frames := []Frame{root.start()}
	if isBlock(target.Cell) {
		frames = w.intoBlock(root, target)
	} else if !target.Path.Whole() {
		if i, ok := root.stepOf(target.Path); ok {
			frames[0].Step = i
		}
	}
	if !target.Path.Whole() && !target.Unwritten {
		frames = w.intoValue(frames, target)
	}
	if len(frames) == 1 && (root.Kind == model.ExpandOnce || root.Kind == model.ExpandCall && target.Path.Whole()) {
		if loops := root.ownLoops(); len(loops) == 1 || len(loops) > 1 && root.Kind == model.ExpandCall {
			frames = append(frames, loops[0])
		}
	}
	if len(frames) > 1 || root.Kind != model.ExpandOnce || root.Note != "" || len(root.Inside(0)) > 0 {
		return target.Cell, frames
	}
	for call := target.Cell.Module.Instance; call != nil; call = call.Cell.Module.Instance {
		if call.Keyed() {
			return call.Cell, w.intoBlock(w.blockStage(call.Cell), explain.Target{Instance: call})
		}
	}
	return nil, nil
}

// ownLoops gives the loops that are written in a call, or in what does not repeat.
func (s *Stage) ownLoops() (loops []Frame) {
	switch s.Kind {
	case model.ExpandOnce:
		loops = s.Inside(0)
	case model.ExpandCall:
		for _, input := range s.inputs {
			for _, stage := range s.w.stagesIn(nil, input, s.Address) {
				loops = append(loops, stage.start())
			}
		}
	}
	return slices.DeleteFunc(loops, func(f Frame) bool { return f.Kind == model.ExpandCall })
}

func within(address, whole string) bool {
	rest, ok := strings.CutPrefix(address, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// intoBlock goes to a target's instance, and on through the dynamic blocks on its path.
func (w *Walker) intoBlock(root *Stage, target explain.Target) []Frame {
	if target.Instance == nil {
		return []Frame{root.start()}
	}
	frames := []Frame{{root, max(slices.Index(target.Instance.Cell.Instances, target.Instance), 0)}}
	for wanted := target.Base() + target.Path.String(); ; {
		next, ok := frames[len(frames)-1].dynamicFor(wanted)
		if !ok {
			return frames
		}
		frames = append(frames, next)
	}
}

func (f Frame) dynamicFor(wanted string) (Frame, bool) {
	for _, inner := range f.Inside(f.Step) {
		dynamic, ok := inner.loop.(*dynamicLoop)
		if !ok || !within(wanted, inner.Address) {
			continue
		}
		for i := range inner.Len {
			if _, placed := dynamic.place(i); placed && within(wanted, dynamic.address(i)) {
				return Frame{inner.Stage, i}, true
			}
		}
		if wanted == inner.Address {
			return inner, true
		}
	}
	return Frame{}, false
}

// intoValue goes on to the for expressions that made a target's part of a value.
func (w *Walker) intoValue(frames []Frame, target explain.Target) []Frame {
	last, base := frames[len(frames)-1], len(frames)
	inside := last.Inside(last.Step)
	for _, f := range w.chain(func(query trace.Query) { w.Asker(target)(target.Path.Then(shape), query) }, target.Base(), false) {
		// The tracer binds scopes of its own, so its stages are matched by place.
		at := slices.IndexFunc(inside, func(inner Frame) bool { return inner.Place == f.Place })
		switch {
		case f.Stage == frames[0].Stage:
		case len(frames) == base && at >= 0:
			frames = append(frames, Frame{inside[at].Stage, f.Step})
		case len(frames) > base || !isBlock(target.Cell):
			frames = append(frames, f)
		}
	}
	for len(frames) > base && frames[len(frames)-1].Kind != model.ExpandFor {
		frames = frames[:len(frames)-1]
	}
	if wanted := target.Base() + target.Path.String(); len(frames) == base && isBlock(target.Cell) {
		if at := slices.IndexFunc(inside, func(f Frame) bool { return f.Kind == model.ExpandFor && f.Address == wanted }); at >= 0 {
			frames = append(frames, inside[at])
		}
	}
	return frames
}

// Directive gives an iteration of a template's for directive.
func (w *Walker) Directive(n trace.Node, i int, owner string) Frame {
	s := w.stageOf(n, owner)
	return Frame{s, max(min(i, s.Len-1), 0)}
}

// Mark is a frame in terms that hold in another evaluation.
type Mark struct {
	place     model.Place
	text      string
	address   string
	step      string
	stepIndex int
}

// Mark describes the frame for Retrace.
func (f Frame) Mark() Mark {
	m := Mark{place: f.Place, text: f.Text, address: f.Address, stepIndex: f.Step}
	if f.Step < f.Len {
		m.step = f.loop.name(f.Step)
	}
	return m
}

// Retrace goes the way of some marks from a declaration, as far as it leads.
func (w *Walker) Retrace(cell *eval.Cell, marks []Mark) (frames []Frame) {
	stage := w.Root(cell)
	for n, mark := range marks {
		f := Frame{stage, stage.named(mark)}
		if frames = append(frames, f); n == len(marks)-1 {
			break
		}
		ways := slices.Concat(f.Inside(f.Step), f.Behind(f.Step), f.Inputs(), f.ownLoops())
		next, at := marks[n+1], -1
		// An edit moves a place, and a layer may set a variable somewhere else.
		for _, same := range []func(Frame) bool{
			func(way Frame) bool { return way.Place == next.place },
			func(way Frame) bool { return way.Text == next.text },
			func(way Frame) bool { return way.Address == next.address && way.Kind == model.ExpandLiteral },
		} {
			if at < 0 {
				at = slices.IndexFunc(ways, same)
			}
		}
		if at < 0 {
			break
		}
		stage = ways[at].Stage
	}
	return frames
}

// named finds the step of a mark, or else the nearest to its position.
func (s *Stage) named(mark Mark) int {
	near := max(min(mark.stepIndex, s.Len-1), 0)
	for n := range s.Len {
		s.w.Run.Spend(1)
		if i := (near + n) % s.Len; s.loop.name(i) == mark.step {
			return i
		}
	}
	return near
}

// List describes each declaration that repeats or holds a loop. It evaluates nothing.
func (w *Walker) List() (all []model.Expansion) {
	loops := map[*config.Decl]*model.Expansion{}
	w.EachCell(func(cell *eval.Cell) {
		if cell.Loop != nil {
			all = append(all, w.header(cell))
			return
		}
		if _, seen := loops[cell.Decl]; !seen {
			loops[cell.Decl] = w.firstLoop(cell.Decl)
		}
		if loops[cell.Decl] == nil || cell.Kind == model.BlockVariable {
			return
		}
		e := *loops[cell.Decl]
		if e.Address, e.Len = cell.Address(), len(cell.Instances); !isBlock(cell) {
			e.Value = w.Show(cell.Value)
			e.Len = e.Value.Len()
		}
		all = append(all, e)
	})
	return all
}

func (w *Walker) firstLoop(decl *config.Decl) (found *model.Expansion) {
	for _, root := range decl.Expressions() {
		expr.Walk(root, func(e expr.Expr) bool {
			if found != nil {
				return false
			}
			switch e := e.(type) {
			case *expr.For:
				found = &model.Expansion{Kind: model.ExpandFor, Name: "for", Text: w.Snippet(e.SrcRange), Place: syntax.PlaceOf(e.SrcRange)}
			case *expr.Call:
				if joins(e.Function) {
					found = &model.Expansion{Kind: model.ExpandCall, Name: e.Function, Text: w.Snippet(e.Range()), Place: syntax.PlaceOf(e.Range())}
				}
			case *expr.Body:
				for _, group := range e.Groups {
					if at := slices.IndexFunc(group.Blocks, func(b *expr.Block) bool { return b.Loop != nil }); at >= 0 && found == nil {
						name := "dynamic " + model.Quote(group.Name)
						found = &model.Expansion{Kind: model.ExpandDynamic, Name: name, Text: name, Place: syntax.PlaceOf(group.Blocks[at].Loop.Range)}
					}
				}
			}
			return found == nil
		})
	}
	return found
}

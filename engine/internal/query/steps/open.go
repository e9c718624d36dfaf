package steps

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/render"
	"github.com/tfpeel/tfpeel/model"
)

// rootLoop gives the loop of a block, or the one that makes a named value.
func (ls *Loops) rootLoop(cell *eval.Cell) *Loop {
	if isBlock(cell) {
		return ls.blockLoop(cell)
	}
	if maker := ls.maker(ls.TraceFunc(query.Target{Cell: cell}), cell.Address()); maker != nil {
		return maker
	}
	return ls.onceLoop(cell)
}

// Open gives the way from a declaration to the step that made a target. The
// declaration is the target's own or, if that has no loop, a call around it.
// The line, which may be nil, is the iteration of a template to go on to.
func (ls *Loops) Open(target query.Target, line *render.Iteration) (*eval.Cell, []LoopAt) {
	root := ls.rootLoop(target.Cell)
	way := []LoopAt{root.start()}
	if isBlock(target.Cell) {
		way = ls.intoBlock(root, target)
	} else if i, ok := root.stepOf(target.Path); ok {
		way[0].Step = i
	}
	if !target.Path.Whole() && !target.Unwritten {
		way = ls.intoValue(way, target)
	}
	if len(way) == 1 && (root.Kind == model.ExpandOnce || root.Kind == model.ExpandCall && target.Path.Whole()) {
		if loops := root.ownLoops(); len(loops) == 1 || len(loops) > 1 && root.Kind == model.ExpandCall {
			way = append(way, loops[0])
		}
	}
	if line != nil {
		return target.Cell, ls.intoDirectives(way, target, line)
	}
	if last := way[len(way)-1]; last.Len == 0 && len(ls.Result.Problems) > 0 {
		way = append(way, last.failingInput(longestChain)...)
	}
	if len(way) > 1 || root.Kind != model.ExpandOnce || root.Note != "" || len(root.Inside(0)) > 0 {
		return target.Cell, way
	}
	for call := target.Cell.Module.Instance; call != nil; call = call.Cell.Module.Instance {
		if call.Keyed() {
			return call.Cell, ls.intoBlock(ls.blockLoop(call.Cell), query.Target{Instance: call})
		}
	}
	return nil, nil
}

// failingInput gives the way to the step whose error left a loop with no steps, if there is one.
func (l *Loop) failingInput(depth int) []LoopAt {
	for _, input := range l.Inputs() {
		if input.Len > 0 && input.Iteration(input.Step).Outcome == model.ItemFailed {
			return []LoopAt{input}
		}
		if input.Len == 0 && depth > 0 {
			if way := input.failingInput(depth - 1); way != nil {
				return append([]LoopAt{input}, way...)
			}
		}
	}
	return nil
}

// ownLoops gives the loops that are written in a call, or in what does not repeat.
func (l *Loop) ownLoops() (loops []LoopAt) {
	switch l.Kind {
	case model.ExpandOnce:
		loops = l.Inside(0)
	case model.ExpandCall:
		for _, input := range l.inputs {
			for _, loop := range l.loops.loopsIn(nil, input, l.Address) {
				loops = append(loops, loop.start())
			}
		}
	}
	return slices.DeleteFunc(loops, func(f LoopAt) bool { return f.Kind == model.ExpandCall })
}

// intoBlock goes to a target's instance, and on through the dynamic blocks on its path.
func (ls *Loops) intoBlock(root *Loop, target query.Target) []LoopAt {
	if target.Instance == nil {
		return []LoopAt{root.start()}
	}
	at := LoopAt{root, max(slices.Index(target.Instance.Cell.Instances, target.Instance), 0)}
	return at.intoDynamics(target.Base() + target.Path.String())
}

// intoDynamics gives a step, and those of the dynamic blocks in it that hold an address.
func (f LoopAt) intoDynamics(wanted string) []LoopAt {
	for _, inner := range f.Inside(f.Step) {
		dynamic, ok := inner.iterator.(*dynamicIterator)
		if !ok || !model.Within(wanted, inner.Address) {
			continue
		}
		for i := range inner.Len {
			if _, placed := dynamic.place(i); placed && model.Within(wanted, dynamic.address(i)) {
				return append([]LoopAt{f}, LoopAt{inner.Loop, i}.intoDynamics(wanted)...)
			}
		}
		if wanted == inner.Address {
			return []LoopAt{f, inner}
		}
	}
	return []LoopAt{f}
}

// intoValue goes on to the for expressions that made a target's part of a value.
func (ls *Loops) intoValue(way []LoopAt, target query.Target) []LoopAt {
	last, base := way[len(way)-1], len(way)
	inside := last.Inside(last.Step)
	for _, f := range ls.chain(ls.TraceFunc(target), target.Path, target.Base(), false) {
		// The tracer binds scopes of its own, so its loops are matched by place.
		at := slices.IndexFunc(inside, func(inner LoopAt) bool { return inner.Place == f.Place })
		switch {
		case f.Loop == way[0].Loop:
		case len(way) == base && at >= 0:
			way = append(way, LoopAt{inside[at].Loop, f.Step})
		case len(way) > base || !isBlock(target.Cell):
			way = append(way, f)
		}
	}
	for len(way) > base && way[len(way)-1].Kind != model.ExpandFor {
		way = way[:len(way)-1]
	}
	wanted := target.Base() + target.Path.String()
	if len(way) == base && isBlock(target.Cell) {
		if at := slices.IndexFunc(inside, func(f LoopAt) bool { return f.Kind == model.ExpandFor && f.Address == wanted }); at >= 0 {
			way = append(way, inside[at])
		}
	}
	return way
}

// intoDirectives ends a way at the for directives around a line of a template's output.
func (ls *Loops) intoDirectives(way []LoopAt, target query.Target, iteration *render.Iteration) []LoopAt {
	if last := len(way) - 1; last > 0 && way[last].Kind == model.ExpandFor {
		way = way[:last]
	}
	for outermost := len(way); iteration != nil; iteration = iteration.Outer {
		l := ls.loopOf(iteration.Loop, target.Base()+target.Path.String())
		way = slices.Insert(way, outermost, LoopAt{l, max(min(iteration.Index, l.Len-1), 0)})
	}
	return way
}

// Bookmark is a LoopAt in terms that hold in another evaluation.
type Bookmark struct {
	model.Expansion
	step int
	name string
}

// Bookmark describes the step for Retrace.
func (f LoopAt) Bookmark() Bookmark {
	m := Bookmark{Expansion: f.Expansion, step: f.Step}
	if f.Step < f.Len {
		m.name = f.iterator.name(f.Step)
	}
	return m
}

// Retrace goes the way of some bookmarks from a declaration, as far as it leads.
func (ls *Loops) Retrace(cell *eval.Cell, bookmarks []Bookmark) (way []LoopAt) {
	loop := ls.rootLoop(cell)
	for n, bookmark := range bookmarks {
		f := LoopAt{loop, loop.named(bookmark)}
		way = append(way, f)
		if n == len(bookmarks)-1 {
			break
		}
		ways := slices.Concat(f.Inside(f.Step), f.Behind(f.Step), f.Inputs(), f.ownLoops())
		next := bookmarks[n+1]
		// An edit moves a place, and a layer may set a variable somewhere else.
		at := slices.IndexFunc(ways, func(to LoopAt) bool { return to.Place == next.Place })
		if at < 0 {
			at = slices.IndexFunc(ways, func(to LoopAt) bool { return to.Text == next.Text })
		}
		if at < 0 {
			at = slices.IndexFunc(ways, func(to LoopAt) bool { return to.Address == next.Address && to.Kind == model.ExpandLiteral })
		}
		if at < 0 {
			break
		}
		loop = ways[at].Loop
	}
	return way
}

// named finds the step of a bookmark, or else the nearest to its position.
func (l *Loop) named(bookmark Bookmark) int {
	near := max(min(bookmark.step, l.Len-1), 0)
	for n := range l.Len {
		l.q.Run.Spend(1)
		if i := (near + n) % l.Len; l.iterator.name(i) == bookmark.name {
			return i
		}
	}
	return near
}

// List describes each declaration that repeats or holds a loop. It evaluates nothing.
func (ls *Loops) List() (all []model.Expansion) {
	loops := map[*config.Decl]*model.Expansion{}
	ls.EachCell(func(cell *eval.Cell) {
		if cell.Loop != nil {
			all = append(all, ls.header(cell))
			return
		}
		if _, seen := loops[cell.Decl]; !seen {
			loops[cell.Decl] = ls.firstLoop(cell.Decl)
		}
		if loops[cell.Decl] == nil || cell.Kind == model.BlockVariable {
			return
		}
		e := *loops[cell.Decl]
		e.Address, e.Len = cell.Address(), len(cell.Instances)
		if !isBlock(cell) {
			e.Value = ls.Show.Value(cell.Value)
			e.Len = e.Value.Len()
		}
		all = append(all, e)
	})
	return all
}

func (ls *Loops) firstLoop(decl *config.Decl) (found *model.Expansion) {
	note := func(kind model.ExpansionKind, name, text string, at hcl.Range) {
		found = cmp.Or(found, &model.Expansion{Kind: kind, Name: name, Text: text, Place: syntax.PlaceOf(at)})
	}
	for _, root := range decl.Expressions() {
		expr.Walk(root, func(e expr.Expr) bool {
			switch e := e.(type) {
			case *expr.For:
				note(model.ExpandFor, "for", ls.Show.Snippet(e.SrcRange), e.SrcRange)
			case *expr.Call:
				if e.Traits.Has(funcs.Regroups) {
					note(model.ExpandCall, e.Function, ls.Show.Snippet(e.Range()), e.Range())
				}
			case *expr.Body:
				for _, group := range e.Groups {
					if at := slices.IndexFunc(group.Blocks, func(b *expr.Block) bool { return b.Loop != nil }); at >= 0 {
						name := "dynamic " + model.Quote(group.Name)
						note(model.ExpandDynamic, name, name, group.Blocks[at].Loop.Range)
					}
				}
			}
			return found == nil
		})
	}
	return found
}

package steps

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Root gives the loop of a block, or the one that makes a named value.
func (ls *Loops) Root(cell *eval.Cell) *Loop {
	if isBlock(cell) {
		return ls.blockLoop(cell)
	}
	if maker := ls.makerOn(func(query trace.Query) { ls.Trace.Cell(cell, address.Path{shape}, query) }, cell.Address()); maker != nil {
		return maker
	}
	return ls.onceLoop(cell)
}

// Open gives the way from a declaration to the step that made a target. The
// declaration is the target's own or, if that has no loop, a call around it.
func (ls *Loops) Open(target query.Target) (*eval.Cell, []LoopAt) {
	root := ls.Root(target.Cell)
	way := []LoopAt{root.start()}
	if isBlock(target.Cell) {
		way = ls.intoBlock(root, target)
	} else if !target.Path.Whole() {
		if i, ok := root.stepOf(target.Path); ok {
			way[0].Step = i
		}
	}
	if !target.Path.Whole() && !target.Unwritten {
		way = ls.intoValue(way, target)
	}
	if len(way) == 1 && (root.Kind == model.ExpandOnce || root.Kind == model.ExpandCall && target.Path.Whole()) {
		if loops := root.ownLoops(); len(loops) == 1 || len(loops) > 1 && root.Kind == model.ExpandCall {
			way = append(way, loops[0])
		}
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

func within(address, whole string) bool {
	rest, ok := strings.CutPrefix(address, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// intoBlock goes to a target's instance, and on through the dynamic blocks on its path.
func (ls *Loops) intoBlock(root *Loop, target query.Target) []LoopAt {
	if target.Instance == nil {
		return []LoopAt{root.start()}
	}
	way := []LoopAt{{root, max(slices.Index(target.Instance.Cell.Instances, target.Instance), 0)}}
	for wanted := target.Base() + target.Path.String(); ; {
		next, ok := way[len(way)-1].dynamicFor(wanted)
		if !ok {
			return way
		}
		way = append(way, next)
	}
}

func (f LoopAt) dynamicFor(wanted string) (LoopAt, bool) {
	for _, inner := range f.Inside(f.Step) {
		dynamic, ok := inner.iterator.(*dynamicIterator)
		if !ok || !within(wanted, inner.Address) {
			continue
		}
		for i := range inner.Len {
			if _, placed := dynamic.place(i); placed && within(wanted, dynamic.address(i)) {
				return LoopAt{inner.Loop, i}, true
			}
		}
		if wanted == inner.Address {
			return inner, true
		}
	}
	return LoopAt{}, false
}

// intoValue goes on to the for expressions that made a target's part of a value.
func (ls *Loops) intoValue(way []LoopAt, target query.Target) []LoopAt {
	last, base := way[len(way)-1], len(way)
	inside := last.Inside(last.Step)
	for _, f := range ls.chain(func(query trace.Query) { ls.Asker(target)(target.Path.Then(shape), query) }, target.Base(), false) {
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
	if wanted := target.Base() + target.Path.String(); len(way) == base && isBlock(target.Cell) {
		if at := slices.IndexFunc(inside, func(f LoopAt) bool { return f.Kind == model.ExpandFor && f.Address == wanted }); at >= 0 {
			way = append(way, inside[at])
		}
	}
	return way
}

// Directive gives an iteration of a template's for directive.
func (ls *Loops) Directive(n trace.Node, i int, owner string) LoopAt {
	l := ls.loopOf(n, owner)
	return LoopAt{l, max(min(i, l.Len-1), 0)}
}

// Bookmark is a LoopAt in terms that hold in another evaluation.
type Bookmark struct {
	place     model.Place
	text      string
	address   string
	step      string
	stepIndex int
}

// Bookmark describes the step for Retrace.
func (f LoopAt) Bookmark() Bookmark {
	m := Bookmark{place: f.Place, text: f.Text, address: f.Address, stepIndex: f.Step}
	if f.Step < f.Len {
		m.step = f.iterator.name(f.Step)
	}
	return m
}

// Retrace goes the way of some bookmarks from a declaration, as far as it leads.
func (ls *Loops) Retrace(cell *eval.Cell, bookmarks []Bookmark) (way []LoopAt) {
	loop := ls.Root(cell)
	for n, bookmark := range bookmarks {
		f := LoopAt{loop, loop.named(bookmark)}
		way = append(way, f)
		if n == len(bookmarks)-1 {
			break
		}
		ways := slices.Concat(f.Inside(f.Step), f.Behind(f.Step), f.Inputs(), f.ownLoops())
		next, at := bookmarks[n+1], -1
		// An edit moves a place, and a layer may set a variable somewhere else.
		for _, same := range []func(LoopAt) bool{
			func(way LoopAt) bool { return way.Place == next.place },
			func(way LoopAt) bool { return way.Text == next.text },
			func(way LoopAt) bool { return way.Address == next.address && way.Kind == model.ExpandLiteral },
		} {
			if at < 0 {
				at = slices.IndexFunc(ways, same)
			}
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
	near := max(min(bookmark.stepIndex, l.Len-1), 0)
	for n := range l.Len {
		l.q.Run.Spend(1)
		if i := (near + n) % l.Len; l.iterator.name(i) == bookmark.step {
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
	for _, root := range decl.Expressions() {
		expr.Walk(root, func(e expr.Expr) bool {
			if found != nil {
				return false
			}
			switch e := e.(type) {
			case *expr.For:
				found = &model.Expansion{Kind: model.ExpandFor, Name: "for", Text: ls.Show.Snippet(e.SrcRange), Place: syntax.PlaceOf(e.SrcRange)}
			case *expr.Call:
				if funcs.Lookup(e.Function).Has(funcs.Regroups) {
					found = &model.Expansion{Kind: model.ExpandCall, Name: e.Function, Text: ls.Show.Snippet(e.Range()), Place: syntax.PlaceOf(e.Range())}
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

package steps

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// blockIterator steps the instances of a resource or a module call.
type blockIterator struct {
	loop *Loop
	cell *eval.Cell
}

func isBlock(cell *eval.Cell) bool {
	return cell.IsResource() || cell.Kind == model.BlockModule || cell.Kind == model.BlockProvider
}

// header describes a block without evaluating anything.
func (ls *Loops) header(cell *eval.Cell) model.Expansion {
	e := model.Expansion{Kind: model.ExpandOnce, Address: cell.Address(), Name: cell.Name, Text: cell.Key, Len: len(cell.Instances)}
	e.Place = syntax.PlaceOf(cell.Range)
	if cell.Body != nil {
		e.Place = endOf(cell.Body, e.Place)
	}
	if cell.Repeat != nil {
		e.Kind, e.Name, e.Value = model.ExpandBlock, string(cell.Repetition), ls.Show.Value(cell.Value)
		e.Text = e.Name + " = " + ls.Show.Snippet(cell.Repeat.Range())
		e.Place = stretch(e.Place, cell.Repeat.Range())
	}
	return e
}

// endOf stretches a block's header to the last thing written in it.
func endOf(body *expr.Body, place model.Place) model.Place {
	for _, argument := range body.Arguments {
		place = stretch(place, argument.Range)
	}
	for _, group := range body.Groups {
		for _, block := range group.Blocks {
			place = endOf(block.Body, place)
		}
	}
	return place
}

func stretch(place model.Place, to hcl.Range) model.Place {
	if to.Filename == place.File && to.End.Line > place.End.Line {
		place.End = syntax.PlaceOf(to).End
	}
	return place
}

func (ls *Loops) blockLoop(cell *eval.Cell) *Loop {
	n := ls.Trace.In(cell.Module, cell.Repeat)
	if cell.Body == nil { // a syntax error left only its name
		return &Loop{loops: ls, q: ls.Query, node: n, Expansion: ls.header(cell)}
	}
	return ls.cached(cell.Body, n, func(l *Loop) {
		l.Expansion, l.iterator, l.binder = ls.header(cell), &blockIterator{l, cell}, cell.Loop
		if cell.Repetition == model.ForEach {
			l.inputs = []trace.Node{n}
		} else if cell.Repeat != nil {
			l.inputs = ls.counted(n, l.Len)
		}
		if l.Len > 0 {
			return
		}
		l.Note = why.Absence(ls.Query, cell).Text + "."
		at := slices.IndexFunc(ls.Result.Problems, func(p *eval.Problem) bool { return slices.Contains(p.Affected, l.Address) })
		if at >= 0 {
			l.Problem = diagnose.First(ls.Query, hcl.Diagnostics{ls.Result.Problems[at].Diagnostic}, n.Scope)
		}
	})
}

func (it *blockIterator) name(i int) string { return it.cell.Instances[i].Address }

func (it *blockIterator) variables(i int) []expr.Variable {
	instance := it.cell.Instances[i]
	if !instance.Keyed() {
		return nil
	}
	return []expr.Variable{{Name: it.cell.Loop.KeyVar, Value: instance.Key}, {Name: it.cell.Loop.ValVar, Value: instance.Each}}
}

func (it *blockIterator) outcomeAt(i int) outcome {
	if it.cell.Repetition == model.ForEach {
		return keyed(it.cell.Instances[i].Key)
	}
	return positional
}

func (it *blockIterator) finish(step *model.Iteration) {
	ls, instance := it.loop.loops, it.cell.Instances[step.Index]
	step.Address, step.Value = instance.Address, ls.Show.Value(instance.Planned())
	if it.cell.Repeat != nil {
		step.Place = syntax.PlaceOf(it.cell.Repeat.Range())
	}
	// An error leaves an unknown, so other instances need no second evaluation.
	if len(ls.Result.Problems) > 0 && !instance.Written.IsWhollyKnown() {
		scope := instance.Scope(ls.Run)
		_, diags := it.cell.Body.Value(scope)
		step.Problem = diagnose.First(ls.Query, diags, scope)
	}
}

func (it *blockIterator) inside(i int) []*Loop {
	ls, instance := it.loop.loops, it.cell.Instances[i]
	loops := ls.loopsInBody(nil, it.cell.Body, ls.Trace.Scope(instance), instance.Address, instance)
	if instance.Child != nil {
		for n := range instance.Child.Cells {
			if cell := &instance.Child.Cells[n]; cell.Loop != nil && len(cell.Instances) > 0 {
				loops = append(loops, ls.blockLoop(cell))
			}
		}
	}
	return loops
}

func (it *blockIterator) element(i int) (trace.Node, address.Path, bool) {
	if len(it.loop.inputs) == 0 {
		return trace.Node{}, nil, false
	}
	return it.loop.inputs[0], elementPath(it.cell.Value, i, it.cell.Instances[i].Key), true
}

func (it *blockIterator) scope(i int) expr.Scope { return it.loop.q.Trace.Scope(it.cell.Instances[i]) }

// firstError finds the first instance that an error was reported for.
func (it *blockIterator) firstError() int {
	first := len(it.cell.Instances)
	for _, problem := range it.loop.q.Result.Problems {
		for _, affected := range problem.Affected {
			if key, ok := strings.CutPrefix(affected, it.loop.Address+"["); ok {
				path, _ := address.Parse("key[" + key) // it is an instance's own address
				if i, found := it.loop.stepOf(path[min(1, len(path)):]); found && len(path) == 2 {
					first = min(first, i)
				}
				break
			}
		}
	}
	return first % len(it.cell.Instances)
}

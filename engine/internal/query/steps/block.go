package steps

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// blockLoop steps the instances of a resource or a module call.
type blockLoop struct {
	s    *Stage
	cell *eval.Cell
}

func isBlock(cell *eval.Cell) bool { return cell.IsResource() || cell.Kind == model.BlockModule }

// header describes a block without evaluating anything.
func (w *Walker) header(cell *eval.Cell) model.Expansion {
	e := model.Expansion{Kind: model.ExpandOnce, Address: cell.Address(), Name: cell.Name, Text: cell.Key, Place: syntax.PlaceOf(cell.Range), Len: len(cell.Instances)}
	if cell.Body != nil {
		e.Place = endOf(cell.Body, e.Place)
	}
	if cell.Repeat == nil {
		return e
	}
	e.Kind, e.Name, e.Value = model.ExpandBlock, string(cell.Repetition), w.Show(cell.Value)
	e.Text = e.Name + " = " + w.Snippet(cell.Repeat.Range())
	e.Place = stretch(e.Place, cell.Repeat.Range())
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

func (w *Walker) blockStage(cell *eval.Cell) *Stage {
	n := w.In(cell.Module, cell.Repeat)
	if cell.Body == nil { // a syntax error left only its name
		return &Stage{w: w, node: n, Expansion: w.header(cell)}
	}
	return w.stage(cell.Body, n, func(s *Stage) {
		s.Expansion, s.loop = w.header(cell), &blockLoop{s, cell}
		if cell.Repetition == model.ForEach {
			s.inputs = []trace.Node{n}
		} else if counted, ok := w.counted(n, s.Len); ok {
			s.inputs = []trace.Node{counted}
		}
		if s.Len > 0 {
			return
		}
		s.Note = w.WhyNot(cell).Text + "."
		if at := slices.IndexFunc(w.Result.Problems, func(p *eval.Problem) bool { return slices.Contains(p.Affected, s.Address) }); at >= 0 {
			s.Problem = w.Failure(hcl.Diagnostics{w.Result.Problems[at].Diagnostic}, n.Scope)
		}
	})
}

func (l *blockLoop) name(i int) string { return l.cell.Instances[i].Address }

func (l *blockLoop) variables(i int) []expr.Variable {
	instance := l.cell.Instances[i]
	if !instance.Keyed() {
		return nil
	}
	return []expr.Variable{{Name: l.cell.Loop.KeyVar, Value: instance.Key}, {Name: l.cell.Loop.ValVar, Value: instance.Each}}
}

func (l *blockLoop) judge(i int) verdict {
	if l.cell.Repetition == model.ForEach {
		return keyed(l.cell.Instances[i].Key)
	}
	return verdict{outcome: model.ItemMade}
}

func (l *blockLoop) finish(step *model.Iteration) {
	w, instance := l.s.w, l.cell.Instances[step.Index]
	step.Address, step.Value = instance.Address, w.Show(instance.Written)
	if l.cell.Repeat != nil {
		step.Place = syntax.PlaceOf(l.cell.Repeat.Range())
	}
	// An error leaves an unknown, so other instances need no second evaluation.
	if len(w.Result.Problems) > 0 && !instance.Written.IsWhollyKnown() {
		scope := instance.Scope(w.Run)
		_, diags := l.cell.Body.Value(scope)
		step.Problem = w.Failure(diags, scope)
	}
}

func (l *blockLoop) inside(i int) []*Stage {
	w, instance := l.s.w, l.cell.Instances[i]
	stages := w.stagesInBody(nil, l.cell.Body, w.Scope(instance), instance.Address, instance)
	if instance.Child != nil {
		for n := range instance.Child.Cells {
			if cell := &instance.Child.Cells[n]; cell.Loop != nil && len(cell.Instances) > 0 {
				stages = append(stages, w.blockStage(cell))
			}
		}
	}
	return stages
}

func (l *blockLoop) element(i int) (trace.Node, address.Path, bool) {
	if len(l.s.inputs) == 0 {
		return trace.Node{}, nil, false
	}
	step := address.FromKey(l.cell.Instances[i].Key)
	if l.cell.Value.Type().IsSetType() {
		step = address.Step{Kind: address.Member, Index: i, Member: l.cell.Instances[i].Key}
	}
	return l.s.inputs[0], address.Path{step}, true
}

func (l *blockLoop) scope(i int) expr.Scope { return l.s.w.Scope(l.cell.Instances[i]) }

func (l *blockLoop) innermost() *expr.Loop { return l.cell.Loop }

// firstFailure finds the first instance that an error was reported for.
func (l *blockLoop) firstFailure() int {
	first := len(l.cell.Instances)
	for _, problem := range l.s.w.Result.Problems {
		for _, affected := range problem.Affected {
			if key, ok := strings.CutPrefix(affected, l.s.Address+"["); ok {
				path, _ := address.Parse("key[" + key) // it is an instance's own address
				if i, found := l.s.stepOf(path[min(1, len(path)):]); found && len(path) == 2 {
					first = min(first, i)
				}
				break
			}
		}
	}
	return first % len(l.cell.Instances)
}

// onceLoop is the single step of a named value that is not made item by item.
type onceLoop struct {
	s     *Stage
	value cty.Value
}

func (w *Walker) onceStage(cell *eval.Cell) *Stage {
	s := &Stage{w: w, node: w.In(cell.Module, nil), Expansion: w.header(cell)}
	s.Value = w.Show(cell.Value)
	if w.Masks(cell.Value) {
		s.Note = hiddenNote
	} else if n, ok := w.Definition(cell); ok {
		s.node, s.Len, s.loop = n, 1, onceLoop{s, cell.Value}
	}
	return s
}

func (l onceLoop) name(int) string                              { return "" }
func (l onceLoop) variables(int) []expr.Variable                { return nil }
func (l onceLoop) judge(int) verdict                            { return verdict{outcome: model.ItemMade} }
func (l onceLoop) inside(int) []*Stage                          { return l.s.w.stagesIn(nil, l.s.node, l.s.Address) }
func (l onceLoop) element(int) (trace.Node, address.Path, bool) { return trace.Node{}, nil, false }
func (l onceLoop) scope(int) expr.Scope                         { return l.s.node.Scope }
func (l onceLoop) innermost() *expr.Loop                        { return nil }

func (l onceLoop) finish(step *model.Iteration) {
	_, diags := l.s.w.Evaluate(l.s.node)
	step.Address, step.Value, step.Problem = l.s.Address, l.s.w.Show(l.value), l.s.w.Failure(diags, l.s.node.Scope)
	step.Place = placeOf(l.s.node.Expr.Range(), l.s.node.Scope)
}

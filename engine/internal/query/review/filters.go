package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// filtering is a run of a for expression's condition.
type filtering struct {
	condition trace.Node
	// key is the element's own, if it is text, and texts are those that a dropped element would have made.
	key   string
	texts []string
}

// filters are the runs that a block's count or for_each passes on one side.
type filters struct {
	dropping []filtering
	// keeping is the trace of the first few conditions that hold.
	keeping *route
}

// filterCauses gives the edits to the conditions that keep an instance out of one side, or let it into the other's count.
func (p *predictor) filterCauses(present, absent *route, instance *eval.Instance, other *eval.Cell) []model.Cause {
	causes := p.editedLines(absent.side, absent.dropping(other, instance.Key).tokens...)
	if len(causes) > 0 || instance.Cell.Repetition != model.Count {
		return causes
	}
	return p.editedLines(present.side, present.filtersOf(instance.Cell).keeping.tokens...)
}

// dropping traces the conditions that drop a key itself, or else a part of it, or else the first few that drop anything.
func (r *route) dropping(cell *eval.Cell, key cty.Value) *route {
	const most = 20
	name, conditions := textOf(key), &route{side: r.side}
	for _, drops := range []func(filtering) bool{
		func(f filtering) bool { return name != "" && (f.key == name || slices.Contains(f.texts, name)) },
		func(f filtering) bool { return f.key != "" && strings.Contains(name, f.key) },
		func(filtering) bool { return true },
	} {
		found := 0
		for _, f := range r.filtersOf(cell).dropping {
			if found < most && drops(f) {
				conditions.follow(r.NodeTraceFunc(f.condition), nil)
				found++
			}
		}
		if found > 0 {
			break
		}
	}
	return conditions
}

func (r *route) filtersOf(cell *eval.Cell) *filters {
	if r.filters[cell] != nil {
		return r.filters[cell]
	}
	const mostKept = 200
	all, kept := &filters{keeping: &route{side: r.side}}, 0
	r.filters[cell] = all
	tracer, seen := r.Trace, map[trace.Node]bool{}
	walk := trace.Forward[bool]{Follow: trace.Evaluated, Visit: func(part trace.Part, _ bool) (_, enter bool) {
		e, isLoop := part.Node.Expr.(*expr.For)
		if !isLoop || seen[part.Node] {
			return false, !isLoop
		}
		seen[part.Node] = true
		if e.CondExpr == nil {
			return false, true
		}
		loop := tracer.Loop(part.Node, e)
		for i, iteration := range loop.Iterations {
			f := filtering{condition: trace.Node{Expr: e.CondExpr, Scope: loop.Scope(i)}, key: textOf(iteration.Key)}
			if _, made := slices.BinarySearch(loop.Made, i); made {
				if kept++; kept <= mostKept {
					all.keeping.follow(r.NodeTraceFunc(f.condition), nil)
				}
				continue
			}
			address.Leaves(tracer.Value(f.condition.With(cmp.Or(e.KeyExpr, e.ValExpr))), nil, func(_ address.Path, leaf cty.Value) {
				f.texts = append(f.texts, textOf(leaf))
			})
			all.dropping = append(all.dropping, f)
		}
		return false, true
	}}
	for _, loop := range r.loops {
		walk.Walk(tracer, loop, false)
	}
	return all
}

// textOf gives nothing for what is not a known string.
func textOf(v cty.Value) string {
	if v = ctyval.Unmarked(v); v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return ""
	}
	return v.AsString()
}

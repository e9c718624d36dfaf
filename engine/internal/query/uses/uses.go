// Package uses finds the results that a value, or a line of a file, reaches.
package uses

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// input is the thing whose uses are wanted. Each result is traced back to see if it meets it.
type input struct {
	// passes recognises it on the way, and holds, if set, by the place of an origin.
	passes func(trace.Visit) bool
	holds  func(hcl.Range) bool
	// upstream holds the outputs that it reaches in other roots.
	upstream map[*link.Root][]model.Use
}

// Of lists the results that a named value or an instance reaches.
func Of(q *query.Query, target query.Target) []model.Use {
	path := target.Path
	if target.Instance != nil && target.Instance.Keyed() {
		path = path.Under(address.FromKey(target.Instance.Key))
	}
	return find(q, input{passes: func(v trace.Visit) bool {
		if v.Cell != target.Cell || v.Instance != nil {
			return false
		}
		parts := v.Path.Parts()
		if len(parts) < len(path) && v.Value.IsKnown() {
			return false
		}
		return slices.EqualFunc(parts[:min(len(parts), len(path))], path[:min(len(parts), len(path))], func(a, b address.Step) bool {
			if a.Kind == address.Member && b.Kind == address.Member {
				return a.Member.RawEquals(b.Member)
			}
			return a.Text() == b.Text()
		})
	}})
}

// OfLine lists the results that what is written on a line reaches.
func OfLine(q *query.Query, file string, line int) []model.Use {
	return find(q, input{
		passes: func(v trace.Visit) bool {
			switch v.Node.Expr.(type) {
			case nil, *expr.Body:
				return false
			case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
				// A bracket that shares its line with a first element is not the whole.
				if parts := expr.Children(v.Node.Expr); len(parts) > 0 && parts[0].Range().Start.Line == line {
					return false
				}
			}
			return v.Node.Expr.Range().Filename == file && v.Node.Expr.Range().Start.Line == line
		},
		holds: func(at hcl.Range) bool { return at.Filename == file && at.Start.Line <= line && line <= at.End.Line },
	})
}

var roleNames = map[trace.Role]string{trace.InValue: "value", trace.Selects: "selects", trace.Overridden: "overridden"}

func find(q *query.Query, wanted input) (uses []model.Use) {
	q.EachCell(func(cell *eval.Cell) {
		if cell.Repeat == nil {
			return
		}
		ask := q.NodeTraceFunc(q.Trace.In(cell.Module, cell.Repeat))
		if role, ok := reaches(wanted, address.Path{{Kind: address.Shape}}, ask); ok && role != trace.Overridden {
			uses = append(uses, model.Use{Address: cell.Address(), Value: q.Show.Value(cell.Value), Role: roleNames[trace.Selects]})
			return
		}
		for _, instance := range cell.Instances {
			if cell.Repetition != model.ForEach {
				break
			}
			if role, ok := reaches(wanted, query.KeyPath(instance), ask); ok && role != trace.Overridden {
				uses = append(uses, model.Use{Address: instance.Address, Value: q.Show.Value(instance.Key), Role: roleNames[trace.Selects]})
			}
		}
	})
	selected := uses
	uses = nil
	q.EachResult(func(target query.Target) {
		q.Show.EachLeaf(target.Value, nil, func(path address.Path, leaf cty.Value) {
			if role, ok := reaches(wanted, path, q.TraceFunc(target)); ok {
				uses = append(uses, model.Use{Address: target.Base() + path.String(), Value: q.Show.Value(leaf), Role: roleNames[role]})
			}
		})
	})
	return append(uses, selected...)
}

// reaches gives the strongest role that the input plays for a leaf.
func reaches(wanted input, path address.Path, ask query.TraceFunc) (role trace.Role, found bool) {
	var played [3]bool
	trail := ask(path, trace.Query{Overridden: true, SelectedBy: true, Observe: func(v trace.Visit) bool {
		played[v.Role] = played[v.Role] || wanted.passes(v)
		return !played[trace.InValue]
	}})
	holds := func(s trace.Source) bool {
		return s.Hole == trace.NoHole && s.Value.Type().IsPrimitiveType() && wanted.holds(s.Range)
	}
	ends := [...][]trace.Source{trace.InValue: trail.Origins, trace.Overridden: trail.Overridden, trace.Selects: trail.SelectedBy}
	for here, sources := range ends {
		for _, source := range sources {
			if there, ok := wanted.roleUpstream(source); ok {
				played[cmp.Or(trace.Role(here), there)] = true
			}
		}
	}
	for _, role := range []trace.Role{trace.InValue, trace.Selects, trace.Overridden} {
		if played[role] || wanted.holds != nil && slices.ContainsFunc(ends[role], holds) {
			return role, true
		}
	}
	return role, false
}

package steps

import (
	"fmt"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// table steps a function or a literal, whose items are already evaluated.
type table struct {
	s    *Stage
	rows []row
}

// row is one item that goes into the result.
type row struct {
	verdict
	value cty.Value
	// argument is the number of the one that holds the item, from 1, or 0.
	argument int
	// from and path lead to the item.
	from trace.Node
	path address.Path
}

var positional = verdict{outcome: model.ItemMade}

// startTable gives false if there are no rows to list, because the value is secret.
func (s *Stage) startTable(kind model.ExpansionKind, name, owner string) bool {
	w, at := s.w, s.node.Expr.Range()
	value := w.Value(s.node)
	s.Expansion = model.Expansion{Kind: kind, Address: owner, Name: name, Text: w.Snippet(at), Place: placeOf(at, s.node.Scope)}
	if w.Masks(value) || w.Conceals(s.node.Scope) {
		s.Note = hiddenNote
		return false
	}
	s.Value = w.Show(value)
	return true
}

func (s *Stage) endTable(rows []row, onRepeat model.Outcome) {
	s.w.Run.Spend(len(rows))
	s.loop, s.Len, s.ledger.onRepeat = &table{s, rows}, len(rows), onRepeat
	if s.Len == 0 {
		s.Note = s.w.whyEmpty(s.node)
	}
}

// literalStage steps an object or a tuple in the order written.
func (w *Walker) literalStage(n trace.Node, owner string) *Stage {
	e := expr.Unwrap(n.Expr)
	return w.stage(e, n, func(s *Stage) {
		if !s.startTable(model.ExpandLiteral, "[…]", owner) {
			return
		}
		var rows []row
		switch e := e.(type) {
		case *hclsyntax.TupleConsExpr:
			for _, item := range e.Exprs {
				rows = append(rows, row{verdict: positional, value: w.Value(n.With(item)), from: n.With(item)})
			}
		case *hclsyntax.ObjectConsExpr:
			s.Name = "{…}"
			for _, item := range e.Items {
				rows = append(rows, row{verdict: w.keyOf(w.Value(n.With(item.KeyExpr))), value: w.Value(n.With(item.ValueExpr)), from: n.With(item.ValueExpr)})
			}
		}
		s.endTable(rows, model.ItemReplaces)
	})
}

func (w *Walker) keyOf(key cty.Value) verdict {
	plain, _ := key.Unmark()
	switch {
	case w.Masks(key):
		return verdict{outcome: model.ItemHidden}
	case !plain.IsKnown() || plain.IsNull() || !plain.Type().IsPrimitiveType():
		return verdict{outcome: model.ItemUnknown}
	}
	return keyed(cty.StringVal(expr.Text(plain)))
}

func (t *table) name(i int) string {
	if key := t.rows[i].identity; present(key) {
		return strconv.Itoa(t.rows[i].argument) + " " + identify(key)
	}
	return strconv.Itoa(i)
}

func (t *table) variables(i int) []expr.Variable {
	switch r := t.rows[i]; {
	case r.argument > 0:
		return []expr.Variable{{Name: "argument", Value: cty.NumberIntVal(int64(r.argument))}}
	case t.s.Name == "zipmap":
		return []expr.Variable{{Name: "position", Value: cty.NumberIntVal(int64(i))}}
	}
	return nil
}

func (t *table) judge(i int) verdict { return t.rows[i].verdict }

func (t *table) shown(r row) model.Value {
	if t.s.Kind == model.ExpandLiteral && address.IsLeaf(r.value) {
		return t.s.w.ValueAt(r.value, r.from.Expr.Range())
	}
	return t.s.w.Show(r.value)
}

// lostLength bounds the text of a replaced value in a note.
const lostLength = 60

func (t *table) finish(step *model.Iteration) {
	w, r := t.s.w, t.rows[step.Index]
	step.Value, step.Place = t.shown(r), placeOf(r.from.Expr.Range(), t.s.node.Scope)
	switch step.Outcome {
	case model.ItemReplaces:
		earlier := t.s.entry(step.Index).earlier
		step.Note = fmt.Sprintf("replaces %s from step %d", t.shown(t.rows[earlier]).Brief(lostLength), earlier+1)
	case model.ItemFiltered:
		step.Note = "it is empty"
	case model.ItemUnknown:
		step.Note = w.waitsFor(t.s.node)
	}
	if t.s.Kind == model.ExpandLiteral {
		_, diags := w.Evaluate(r.from)
		step.Problem = w.Failure(diags, r.from.Scope)
	}
}

func (t *table) inside(i int) []*Stage {
	if t.s.Kind != model.ExpandLiteral {
		return nil
	}
	return t.s.w.stagesIn(nil, t.rows[i].from, t.s.Address)
}

func (t *table) element(i int) (trace.Node, address.Path, bool) {
	return t.rows[i].from, t.rows[i].path, true
}

func (t *table) scope(int) expr.Scope { return t.s.node.Scope }

func (t *table) innermost() *expr.Loop { return nil }

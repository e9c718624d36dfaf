package findings

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// findWrittenCollisions is the part of key-collision that reads objects as they are written.
func findWrittenCollisions(p *Pass) {
	p.Inspect(func(e expr.Expr) bool { return len(repeatedKeys(e)) > 0 }, func(p *Pass, n occurrence) { reportRepeated(p, n.Node) })
	for i := range p.Result.Root.Cells {
		cell := &p.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable || p.Show.Sealed() && cell.Value.ContainsMarked() {
			continue
		}
		given, ok := p.Trace.Given(cell)
		if !ok || given.Expr == nil {
			continue
		}
		expr.Walk(given.Expr, func(e expr.Expr) bool {
			reportRepeated(p, given.With(e), cell.Address())
			switch e.(type) {
			case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr, *expr.Memo, *expr.Override:
				return true
			}
			return false
		})
	}
}

// repeatedKeys gives each item of an object whose key is written again, with the item that has it next.
func repeatedKeys(e expr.Expr) (pairs [][2]hclsyntax.ObjectConsItem) {
	object, ok := e.(*hclsyntax.ObjectConsExpr)
	if !ok || len(object.Items) < 2 {
		return nil
	}
	positions := map[string]int{}
	for i, item := range object.Items {
		name, literal := literalText(item.KeyExpr)
		if !literal || name == "//" {
			continue
		}
		if earlier, seen := positions[name]; seen {
			pairs = append(pairs, [2]hclsyntax.ObjectConsItem{object.Items[earlier], item})
		}
		positions[name] = i
	}
	return pairs
}

func reportRepeated(p *Pass, n trace.Node, affected ...string) {
	for _, pair := range repeatedKeys(n.Expr) {
		lost, kept := part{node: n.With(pair[0].ValueExpr)}, part{node: n.With(pair[1].ValueExpr)}
		if !areDifferent(p, lost, kept) {
			continue
		}
		p.Report(pair[1].KeyExpr.Range(), "written", func() model.Diagnostic {
			text, _ := literalText(pair[1].KeyExpr)
			name := p.showKeys(part{node: n}, address.Path{{Kind: address.Key, Name: text}})
			return model.Diagnostic{
				Summary: fmt.Sprintf("The key %s is written twice", name),
				Detail:  fmt.Sprintf("A map holds each key once. It keeps %s and drops %s without a word.", p.show(kept), p.show(lost)),
				Mend:    "Give one of the two another key, or remove it.",
				Related: []model.Related{p.related(pair[0].KeyExpr.Range(), "this entry is dropped")},
			}
		}, affected...)
	}
}

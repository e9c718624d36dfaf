package findings

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// findWrittenCollisions is the part of key-collision that reads objects as they are written.
func findWrittenCollisions(p *Pass) {
	p.Inspect(func(e expr.Expr) bool { return len(repeatedKeys(e)) > 0 }, func(p *Pass, n occurrence) { reportRepeated(p, n.Node) })
	texts, walked := decodedTexts{}, map[expr.Expr]bool{}
	p.Inspect(decodesText, func(p *Pass, n occurrence) { texts.report(p, n.Node) })
	for i := range p.Result.Root.Cells {
		cell := &p.Result.Root.Cells[i]
		if cell.Kind != model.BlockVariable || p.Show.Sealed() && cell.Value.ContainsMarked() {
			continue
		}
		given, ok := p.Trace.Given(cell)
		if !ok || given.Expr == nil {
			continue
		}
		if _, isInput := given.Expr.(*link.Term); isInput && !p.Show.Sealed() {
			link.Walk(given.Expr, walked, func(e expr.Expr) {
				if (decodesText(e) || len(repeatedKeys(e)) > 0) && len(expr.LoopRefs(e)) == 0 {
					reportRepeated(p, given.With(e))
					texts.report(p, given.With(e))
				}
			})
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

func decodesText(e expr.Expr) bool {
	call := callOf(e, funcs.Decodes)
	return call != nil && len(call.Args) == 1 && call.Traits.Format != funcs.CSV
}

// decodedTexts holds the texts that have been searched, since many instances may decode the same one.
type decodedTexts map[string]bool

// report finds the keys that are written twice in what a call of yamldecode or jsondecode is given.
func (searched decodedTexts) report(p *Pass, n trace.Node) {
	if !decodesText(n.Expr) {
		return
	}
	call := callOf(n.Expr, funcs.Decodes)
	given := part{node: n.With(call.Args[0])}
	text := p.valueOf(given)
	if text.IsMarked() || !ctyval.IsScalar(text) || searched[expr.Text(text)] {
		return
	}
	searched[expr.Text(text)] = true
	repeats := datafile.Repeats(call.Traits.Format, []byte(expr.Text(text)), "")
	if len(repeats) == 0 || p.fails(n) {
		return
	}
	file := "" // for text that is written in place or rendered
	for _, origin := range p.originsOf(given) {
		if src, _ := p.Run.Files.Cached(origin.Range.Filename); string(src) == expr.Text(text) {
			file = origin.Range.Filename
		}
	}
	for _, repeat := range repeats {
		repeat.Lost.Filename, repeat.Kept.Filename = file, file
		at, holder := repeat.Kept, len(repeat.Path)-1
		if file == "" {
			at = call.Range()
		}
		p.Report(at, repeat.Path.String(), func() model.Diagnostic {
			d := model.Diagnostic{
				Summary: fmt.Sprintf("The key %s is written twice", p.showKeys(part{n, repeat.Path[:holder]}, repeat.Path[holder:])),
				Detail: fmt.Sprintf("%s keeps the entry on line %d of the text, and drops that on line %d without a word.",
					call.Function, repeat.Kept.Start.Line, repeat.Lost.Start.Line),
				Mend: "Give one of the two another key, or remove it.",
			}
			if file != "" {
				d.Related = []model.Related{p.related(repeat.Lost, "this entry is dropped"), p.related(call.Range(), "the file is decoded here")}
			}
			return d
		})
	}
}

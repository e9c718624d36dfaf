package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var indexShift = rule{
	code: "index-shift", severity: model.Note,
	description: "A layer moves values to another count index.",
	help:        "count knows an instance only by its index, so Terraform changes or replaces those that were meant to stay. Use for_each.",
}

// ShiftingLayers lists the layers that may move the values of a block with count,
// so that only those and the ones before them need be evaluated.
func ShiftingLayers(result *eval.Result, ignored []string) (indexes []int) {
	if result.Last < 2 || slices.Contains(ignored, indexShift.code) {
		return nil
	}
	counted := map[vertex]bool{}
	for _, module := range result.Modules {
		for i := range module.Cells {
			if cell := &module.Cells[i]; mayShift(cell) {
				counted[vertex{tree: module.Tree, decl: cell.Decl}] = true
			}
		}
	}
	maps.DeleteFunc(counted, func(v vertex, _ bool) bool { return !readsIndex(v.decl.Body) })
	for layer := 2; layer <= result.Last; layer++ {
		if result.Stack[layer].Off {
			continue
		}
		reads := dependenceOnSettings(result, result.Stack[layer].Settings...)
		for v := range counted {
			if reads.ofBody(v.tree, v.decl) {
				indexes = append(indexes, layer)
				break
			}
		}
	}
	return indexes
}

// mayShift leaves out data sources, which are only read again.
func mayShift(cell *eval.Cell) bool {
	return cell.Repetition == model.Count && len(cell.Instances) > 0 && (cell.Kind == model.BlockResource || cell.Kind == model.BlockModule)
}

func readsIndex(e expr.Expr) bool {
	return slices.ContainsFunc(expr.LoopRefs(e), func(ref *expr.Ref) bool { return ref.Loop.Kind == expr.LoopCount })
}

func dependenceOnSettings(result *eval.Result, settings ...*layers.Setting) dependence {
	var seeds []vertex
	for _, setting := range settings {
		seeds = append(seeds, vertex{tree: result.Config.Root, decl: result.Config.Root.Decl("var." + setting.Name)})
	}
	return dependenceOn(seeds...)
}

// Shifts finds the values that are at one index in before, and at another in the
// evaluation of the next layer. It must be called inside before's Run.Do.
func Shifts(before *explain.Explainer, after *eval.Result) []model.Diagnostic {
	c := newCheck(before)
	c.rule = &indexShift
	modules := map[string]*eval.Module{}
	for _, module := range after.Modules {
		modules[module.Address] = module
	}
	c.EachCell(func(old *eval.Cell) {
		if module := modules[old.Module.Address]; module != nil && mayShift(old) {
			c.findMoves(old, &module.Cells[old.Index])
		}
	})
	return c.diagnostics()
}

// column is one attribute across the instances of a block.
type column struct {
	path address.Path
	// at gives the index of each value, or repeated.
	at     map[string]int
	isText bool
}

const repeated = -1

func columnsOf(cell *eval.Cell) (ordered []*column, byPath map[string]*column) {
	byPath = map[string]*column{}
	for i, instance := range cell.Instances {
		address.Leaves(instance.Written, nil, func(path address.Path, leaf cty.Value) {
			if leaf = plain(leaf); !isText(leaf) || leaf.Type() == cty.Bool {
				return
			}
			key, text := pathKey(path), expr.Text(leaf)
			if byPath[key] == nil {
				byPath[key] = &column{path: path, at: map[string]int{}, isText: leaf.Type() == cty.String}
				ordered = append(ordered, byPath[key])
			}
			if _, seen := byPath[key].at[text]; seen {
				byPath[key].at[text] = repeated
			} else {
				byPath[key].at[text] = i
			}
		})
	}
	return ordered, byPath
}

// move is a value that changes its index.
type move struct{ from, to int }

// moves is empty for a column that repeats a value, since that names no instance.
func (before *column) moves(after *column) (moves []move) {
	for text, from := range before.at {
		to, kept := after.at[text]
		if from == repeated || kept && to == repeated {
			return nil
		}
		if kept && to != from {
			moves = append(moves, move{from, to})
		}
	}
	slices.SortFunc(moves, func(a, b move) int { return a.from - b.from })
	return moves
}

func (c *check) findMoves(old, now *eval.Cell) {
	common := min(len(old.Instances), len(now.Instances))
	if slices.EqualFunc(old.Instances[:common], now.Instances[:common], func(a, b *eval.Instance) bool { return !differ(a.Written, b.Written) }) {
		return
	}
	before, _ := columnsOf(old)
	_, after := columnsOf(now)
	// Sizes and the like may trade places by chance, so where a string is picked by
	// index it alone says which instance is which.
	slices.SortStableFunc(before, func(a, b *column) int { return cmp.Compare(rank(a), rank(b)) })
	named := false
	for _, column := range before {
		later := after[pathKey(column.path)]
		if later == nil || named && !column.isText {
			continue
		}
		moves, from := column.moves(later), 0
		if len(moves) > 0 {
			from = moves[0].from
		}
		origins, picked := c.pickedByIndex(old.Instances[from], column.path)
		named = named || picked && column.isText && len(column.at) == len(old.Instances)
		// To replace a default is what a variable is for.
		if !picked || len(moves) == 0 || onlyDefaults(origins) {
			continue
		}
		describe := func() model.Diagnostic { return c.describeMoves(old, now, column.path, moves) }
		for _, m := range moves {
			c.report(old.Repeat.Range(), "", describe, now.Instances[m.to].Address+c.visiblePath(now.Instances[m.to].Written, column.path).String())
		}
		return
	}
}

func rank(c *column) int {
	if c.isText {
		return 0
	}
	return 1
}

// visiblePath stops at a secret, whose keys are secret too.
func (c *check) visiblePath(value cty.Value, path address.Path) address.Path {
	target, _ := explain.Part(value, path, c.Reveal) // the path was found in the value
	return target.Path
}

// pickedByIndex reports whether count.index picks an attribute's content out of a
// collection, and gives the origins of what it picks.
func (c *check) pickedByIndex(instance *eval.Instance, path address.Path) (origins []trace.Source, picked bool) {
	if _, written := address.Follow(instance.Written, path); !written {
		return nil, false
	}
	c.Written(instance, path, trace.Query{Observe: func(v trace.Visit) bool {
		index, picks := v.Node.Expr.(*expr.Index)
		picks = picks && readsIndex(index.Key)
		if call := callTo(v.Node.Expr, "element", "lookup"); call != nil && len(call.Args) > 1 {
			picks = readsIndex(call.Args[1])
		}
		if picks {
			origins, picked = append(origins, c.originsOf(part{v.Node, v.Path})...), true
		}
		return !picks && v.Instance == nil
	}})
	return origins, picked
}

func onlyDefaults(origins []trace.Source) bool {
	isDefault := func(s trace.Source) bool { return s.Kind == model.FromDefault }
	return slices.ContainsFunc(origins, isDefault) && !slices.ContainsFunc(origins, func(s trace.Source) bool { return s.Layer > 0 })
}

func (c *check) describeMoves(old, now *eval.Cell, path address.Path, moves []move) model.Diagnostic {
	after := now.Module.Result
	layer, first := after.Stack[after.Last], moves[0]
	moved := part{c.Body(old.Instances[first.from]), path}
	value, layerName := c.show(moved), model.Printable(layer.Name)
	if written, _ := address.Follow(old.Instances[first.from].Written, path); written.IsMarked() {
		value = c.Brief(written)
	}
	var related []model.Related
	for _, setting := range layer.Settings {
		if dependenceOnSettings(after, setting).ofBody(now.Module.Tree, now.Decl) && len(related) < shownKeys {
			related = append(related, c.related(setting.Range, "%s sets var.%s", layerName, setting.Name))
			related[len(related)-1].Layer = after.Last
		}
	}
	others := ""
	if n := len(moves) - 1; n > 0 {
		others = fmt.Sprintf(", and %d more %s too", n, plural(n, "moves", "move"))
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s moves from %s[%d] to [%d]", value, old.Key, first.from, first.to),
		Detail: fmt.Sprintf("With %s, the %s %s is at index %d and no longer at %d%s. count knows an instance only by its index, so Terraform would change or replace instances that were meant to stay.",
			layerName, c.visiblePath(old.Instances[first.from].Written, path).Address(), value, first.to, first.from, others),
		Mend:    "Use for_each, keyed by a name. With count, add and remove only at the end of the list.",
		Related: append(related, c.written(moved, "%s was at index %d", value, first.from)),
	}
}

// Merge adds the shifts of one more layer. A later shift in the same place stands
// for the earlier.
func Merge(all, shifts []model.Diagnostic) []model.Diagnostic {
	all = slices.DeleteFunc(all, func(d model.Diagnostic) bool {
		return slices.ContainsFunc(shifts, func(s model.Diagnostic) bool { return s.Code == d.Code && s.Place == d.Place })
	})
	return append(all, shifts...)
}

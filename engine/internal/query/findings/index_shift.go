package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var indexShift = &Rule{
	Code: "index-shift", Severity: model.Note,
	Description: "A layer moves values to another index, or disks to another place.",
	Help: "count knows an instance only by its index, so Terraform changes or replaces those that were meant to stay. " +
		"Use for_each, keyed by a name, and give each disk a fixed place.",
	Run: findShifts,
}

// ShiftingLayers lists the layers that may move the values of a block with count,
// so that only those and the ones before them need be evaluated.
func ShiftingLayers(result *eval.Result, ignored []string) (indexes []int) {
	if result.Last < 2 || slices.Contains(ignored, indexShift.Code) {
		return nil
	}
	counted := map[config.Site]bool{}
	for _, module := range result.Modules {
		for i := range module.Cells {
			if cell := &module.Cells[i]; mayShift(cell) || disks.MayShift(cell.Decl) {
				counted[config.Site{Tree: module.Tree, Decl: cell.Decl}] = true
			}
		}
	}
	blocks := slices.DeleteFunc(slices.Collect(maps.Keys(counted)), func(block config.Site) bool {
		return block.Decl.Repetition == model.Count && !readsIndex(block.Decl.Body) && !disks.MayShift(block.Decl)
	})
	for layer := 2; layer <= result.Last; layer++ {
		if !result.Stack[layer].Off && readsSettings(result.Config, blocks, result.Stack[layer].Settings...) {
			indexes = append(indexes, layer)
		}
	}
	return indexes
}

// mayShift leaves out data sources, which are only read again.
func mayShift(cell *eval.Cell) bool {
	return (cell.Kind == model.BlockResource || cell.Kind == model.BlockModule) && len(numbered(cell)) > 0
}

// numbered gives the instances of a count, or of a for_each whose keys are all numbers, in the order of those.
func numbered(cell *eval.Cell) []*eval.Instance {
	if cell.Repetition == model.Count {
		return cell.Instances
	}
	isNamed := func(i *eval.Instance) bool { return !numeral().MatchString(i.Key.AsString()) }
	if cell.Repetition != model.ForEach || slices.ContainsFunc(cell.Instances, isNamed) {
		return nil
	}
	byLength := func(a, b *eval.Instance) int { return len(a.Key.AsString()) - len(b.Key.AsString()) }
	return slices.SortedStableFunc(slices.Values(cell.Instances), byLength)
}

// keyedByPosition reports whether a for_each takes its keys from the positions in a list.
func keyedByPosition(p *Pass, cell *eval.Cell) (found bool) {
	path := address.Path{address.FromKey(cell.Instances[0].Key), keyOf}
	p.Trace.Node(p.Trace.In(cell.Module, cell.Repeat), path, trace.Query{Observe: func(v trace.Visit) bool {
		if ref, ok := v.Node.Expr.(*expr.Ref); ok && ref.Kind == expr.RefLoop && ref.Loop.Kind == expr.LoopFor && ref.Name == ref.Loop.KeyVar {
			_, outer := ref.Binding(v.Node.Scope)
			found = found || isList(p.Trace.Unmarked(trace.Node{Expr: ref.Loop.Collection, Scope: outer}))
		}
		return !found
	}})
	return found
}

func readsIndex(e expr.Expr) bool {
	return slices.ContainsFunc(expr.LoopRefs(e), func(ref *expr.Ref) bool { return ref.Loop.Kind == expr.LoopCount })
}

// readsSettings reports whether the body of any block may read what a layer sets.
func readsSettings(cfg *config.Config, blocks []config.Site, settings ...*layers.Setting) bool {
	var variables []config.Site
	for _, setting := range settings {
		variables = append(variables, config.Site{Tree: cfg.Root, Decl: cfg.Root.Decl("var." + setting.Name)})
	}
	readers := cfg.ReadersOf(variables...)
	return slices.ContainsFunc(blocks, func(block config.Site) bool {
		return readers.HasExpr(block.Tree, block.Decl.Body) || block.Decl.Repetition == model.ForEach && readers.HasExpr(block.Tree, block.Decl.Repeat)
	})
}

// Shifts adds to some findings the values that are at one index in a pass, and at
// another in its next layer. A shift replaces an earlier layer's in the same place. It must
// be called inside the pass's Run.Do.
func Shifts(earlier []model.Diagnostic, pass Pass) []model.Diagnostic {
	shifts := run(pass, indexShift)
	return append(slices.DeleteFunc(earlier, func(d model.Diagnostic) bool {
		return slices.ContainsFunc(shifts, func(s model.Diagnostic) bool { return s.Place == d.Place })
	}), shifts...)
}

func findShifts(p *Pass) {
	if p.NextLayer == nil {
		return
	}
	modules := map[string]*eval.Module{}
	for _, module := range p.NextLayer.Modules {
		modules[module.Address] = module
	}
	p.EachCell(func(old *eval.Cell) {
		if module := modules[old.Module.Address]; module != nil && mayShift(old) {
			now := module.Cell(old.Key)
			if now != nil && (old.Repetition == model.Count || keyedByPosition(p, old)) {
				findMoves(p, sequence{old, numbered(old)}, sequence{now, numbered(now)})
			}
		}
	})
	findDiskShifts(p)
}

// Awaited names what each unknown of a numbered instance waits for, so that an id can be seen to move.
type Awaited map[awaitedKey]string

type awaitedKey struct {
	instance *eval.Instance
	path     string
}

// FindAwaited must be called inside Run.Do. Past a limit, the rest has no names.
func FindAwaited(q *query.Query) Awaited {
	all := Awaited{}
	_ = q.Run.Limited(hcl.Range{}, func() {
		q.EachCell(func(cell *eval.Cell) {
			if !mayShift(cell) {
				return
			}
			for _, instance := range cell.Instances {
				ask := func(path address.Path, want trace.Query) *trace.Trail { return q.Trace.Written(instance, path, want) }
				address.Leaves(instance.Written, nil, func(path address.Path, leaf cty.Value) {
					if !leaf.IsKnown() && !leaf.IsMarked() {
						all[awaitedKey{instance, pathKey(path)}] = why.Awaited(q, path, ask)
					}
				})
			}
		})
	})
	return all
}

// sequence is a block with its instances in the order of their numbers.
type sequence struct {
	*eval.Cell
	Instances []*eval.Instance
}

// column is one attribute across the instances of a block.
type column struct {
	path address.Path
	// at gives the index of each value, or repeated.
	at     map[string]int
	isText bool
}

const repeated = -1

func columnsOf(p *Pass, cell sequence, awaited Awaited) (ordered []*column, byPath map[string]*column) {
	byPath = map[string]*column{}
	for i, instance := range cell.Instances {
		address.Leaves(instance.Written, nil, func(path address.Path, leaf cty.Value) {
			key := pathKey(path)
			text, isAwaited := awaited[awaitedKey{instance, key}]
			if !isAwaited && (!ctyval.IsScalar(leaf) || leaf.Type() == cty.Bool || p.Show.Sealed() && leaf.IsMarked()) {
				return
			}
			if !isAwaited {
				text = expr.Text(ctyval.Unmarked(leaf))
			}
			if byPath[key] == nil {
				byPath[key] = &column{path: path, at: map[string]int{}, isText: leaf.Type() == cty.String || isAwaited}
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

func findMoves(p *Pass, old, now sequence) {
	common := min(len(old.Instances), len(now.Instances))
	same := func(a, b *eval.Instance) bool { return a.Written.IsWhollyKnown() && !differ(a.Written, b.Written) }
	if slices.EqualFunc(old.Instances[:common], now.Instances[:common], same) {
		return
	}
	before, _ := columnsOf(p, old, p.Awaited)
	_, after := columnsOf(p, now, p.NextAwaited)
	// Sizes and the like may trade places by chance, so where a string is picked by
	// index it alone says which instance is which.
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(before, func(a, b *column) int { return rank[a.isText] - rank[b.isText] })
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
		origins, picked := pickedByIndex(p, old.Instances[from], column.path)
		_, isAwaited := p.Awaited[awaitedKey{old.Instances[from], pathKey(column.path)}]
		named = named || picked && column.isText && !isAwaited && len(column.at) == len(old.Instances)
		// To replace a default is what a variable is for.
		if !picked || len(moves) == 0 || onlyDefaults(origins) {
			continue
		}
		describe := func() model.Diagnostic { return describeMoves(p, old, now, column.path, moves) }
		for _, m := range moves {
			moved := now.Instances[m.to]
			p.Report(old.Repeat.Range(), "", describe, moved.Address+visiblePath(p, moved.Written, column.path).String())
		}
		return
	}
}

// visiblePath stops at a secret, whose keys are secret too.
func visiblePath(p *Pass, value cty.Value, path address.Path) address.Path {
	target, _ := query.Part(value, path, p.Show.Policy) // the path was found in the value
	return target.Path
}

// pickedByIndex reports whether count.index picks an attribute's content out of a
// collection, and gives the origins of what it picks.
func pickedByIndex(p *Pass, instance *eval.Instance, path address.Path) (origins []trace.Source, picked bool) {
	if _, written := address.Follow(instance.Written, path); !written {
		return nil, false
	}
	p.Trace.Written(instance, path, trace.Query{Observe: func(v trace.Visit) bool {
		index, picks := v.Node.Expr.(*expr.Index)
		picks = picks && isPosition(index.Key)
		if call := callOf(v.Node.Expr, funcs.PicksByIndex, funcs.PicksByKey); call != nil && len(call.Args) > 1 {
			picks = isPosition(call.Args[1])
		}
		if ref, ok := v.Node.Expr.(*expr.Ref); ok && instance.Cell.Repetition == model.ForEach && ref.Loop == instance.Cell.Loop {
			picks = ref.Name != ref.Loop.KeyVar
		}
		if picks {
			trail := p.Trace.Node(v.Node, v.Path, trace.Query{SelectedBy: !v.Value.IsKnown()}) // an id is written nowhere, but its key is
			origins, picked = slices.Concat(origins, trail.Origins, trail.SelectedBy), true
		}
		return !picks && v.Instance == nil
	}})
	return origins, picked
}

// isPosition leaves out a name that is made from count.index, as in "n${count.index}".
func isPosition(key expr.Expr) bool {
	_, isName := expr.Unwrap(key).(*expr.Template)
	return !isName && readsIndex(key)
}

func onlyDefaults(origins []trace.Source) bool {
	isDefault := func(s trace.Source) bool { return s.Kind == model.FromDefault }
	return slices.ContainsFunc(origins, isDefault) && !slices.ContainsFunc(origins, func(s trace.Source) bool { return s.Layer > 0 })
}

func describeMoves(p *Pass, old, now sequence, path address.Path, moves []move) model.Diagnostic {
	after := now.Module.Result
	layer, first := after.Stack[after.Last], moves[0]
	moved := part{p.Trace.Body(old.Instances[first.from]), path}
	value, layerName := p.show(moved), model.Printable(layer.Name)
	if written, _ := address.Follow(old.Instances[first.from].Written, path); p.Show.Masks(written) {
		value = p.Show.Brief(written)
	}
	value = cmp.Or(model.Printable(p.Awaited[awaitedKey{old.Instances[first.from], pathKey(path)}]), value)
	var related []model.Related
	for _, setting := range layer.Settings {
		if len(related) < shownKeys && readsSettings(after.Config, []config.Site{{Tree: now.Module.Tree, Decl: now.Decl}}, setting) {
			related = append(related, inLayer(after.Last, p.related(setting.Range, "%s sets var.%s", layerName, setting.Name)))
		}
	}
	others := ""
	if n := len(moves) - 1; n > 0 {
		others = fmt.Sprintf(", and %d more %s too", n, plural(n, "moves", "move"))
	}
	from, to := address.FromKey(old.Instances[first.from].Key), address.FromKey(now.Instances[first.to].Key)
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s moves from %s%s to %s", value, old.Key, from, to),
		Detail: fmt.Sprintf("With %s, the %s %s is at index %d and no longer at %d%s. "+
			"%s knows an instance only by its index, so Terraform would change or replace instances that were meant to stay.",
			layerName, visiblePath(p, old.Instances[first.from].Written, path).Address(), value, first.to, first.from, others, old.Repetition),
		Mend:    "Use for_each, keyed by a name. With count, add and remove only at the end of the list.",
		Related: append(related, p.written(moved, "%s was at index %d", value, first.from)),
	}
}

package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var parallelLists = &Rule{
	Code: "parallel-lists", Severity: model.Warning,
	Description: "Lists that are paired by index differ in length.",
	Help:        "The end of the longer list is never read. Make the lists equally long, or use one list of objects.",
	Run: func(p *Pass) {
		seen := indexings{byLoop: map[indexingKey]*indexing{}}
		p.Inspect(func(e expr.Expr) bool { return indexVariable(e) != nil }, seen.note)
		p.AfterWalk(func() { compareLengths(p, seen.all) })
	},
}

// indexings gathers, for each run of a loop, the lists that one variable indexes.
type indexings struct {
	all    []*indexing
	byLoop map[indexingKey]*indexing
}

type indexingKey struct {
	loop *expr.Loop
	// parent is the scope that the loop runs in, and variable is as written, such as rule.value.
	parent   expr.Scope
	variable string
}

type indexing struct {
	indexingKey
	lists []*indexedList
	// greatest is the greatest index that is read.
	greatest int
}

type indexedList struct {
	index *expr.Index
	// list is as the first iteration sees it, and reads holds each iteration's node.
	list   trace.Node
	length int
	reads  []occurrence
}

// indexVariable gives i for list[i], where the list is the same for each i.
func indexVariable(e expr.Expr) *expr.Ref {
	index, ok := e.(*expr.Index)
	if !ok {
		return nil
	}
	key := expr.Unwrap(index.Key)
	if call := callOf(key, funcs.Converts); call != nil && len(call.Args) == 1 {
		key = expr.Unwrap(call.Args[0])
	}
	variable, ok := key.(*expr.Ref)
	if !ok || variable.Kind != expr.RefLoop || variable.Loop.Collection == nil {
		return nil
	}
	for _, ref := range expr.LoopRefs(index.Collection) {
		if at := index.Collection.Range(); at.Filename == ref.Loop.Range.Filename && at.ContainsOffset(ref.Loop.Range.Start.Byte) {
			continue // the list's own loop
		}
		for loop := ref.Loop; loop != nil; loop = loop.Outer {
			if loop == variable.Loop {
				return nil
			}
		}
	}
	return variable
}

func (seen *indexings) note(p *Pass, n occurrence) {
	index := n.Expr.(*expr.Index)
	list, key := p.Trace.Unmarked(n.With(index.Collection)), p.Trace.Unmarked(n.With(index.Key))
	if !isList(list) || !ctyval.IsScalar(key) {
		return
	}
	position, err := strconv.Atoi(expr.Text(key))
	if err != nil {
		return
	}
	variable := indexVariable(index)
	_, parent := variable.Binding(n.Scope)
	id := indexingKey{variable.Loop, parent, variable.Name + address.FromTraversal(variable.Rest).String()}
	group := seen.byLoop[id]
	if group == nil {
		group = &indexing{indexingKey: id}
		seen.byLoop[id], seen.all = group, append(seen.all, group)
	}
	i := slices.IndexFunc(group.lists, func(l *indexedList) bool { return l.index == index })
	if i < 0 {
		i = len(group.lists)
		group.lists = append(group.lists, &indexedList{index: index, list: n.With(index.Collection), length: ctyval.Len(list)})
	}
	group.lists[i].reads, group.greatest = append(group.lists[i].reads, n), max(group.greatest, position)
}

func compareLengths(p *Pass, all []*indexing) {
	for _, group := range all {
		collection := trace.Node{Expr: group.loop.Collection, Scope: group.parent}
		iterations := iterationCount(p, group.loop, collection)
		// The shorter list is one that the loop reads to its end, or else its own collection.
		shorter := collection
		if i := slices.IndexFunc(group.lists, func(l *indexedList) bool { return l.length == iterations }); i >= 0 {
			shorter = group.lists[i].list
		} else if !group.walksList() || !isList(p.Trace.Unmarked(collection)) {
			continue
		}
		for _, longer := range group.lists {
			if longer.length > iterations && group.greatest < iterations && !mayHaveSpares(p, longer, iterations) {
				proposeLonger(p, group, shorter, longer, iterations)
			}
		}
	}
}

func iterationCount(p *Pass, loop *expr.Loop, collection trace.Node) int {
	value := p.Trace.Unmarked(collection)
	if loop.Kind != expr.LoopCount || !ctyval.IsScalar(value) {
		return ctyval.Len(value)
	}
	count, _ := strconv.Atoi(expr.Text(value)) // it has instances
	return count
}

// walksList reports whether the variable is the position in the loop's own
// collection, as in: for i, name in names.
func (group *indexing) walksList() bool {
	if callOf(expr.Unwrap(group.loop.Collection), funcs.Counts) != nil {
		return false
	}
	return group.loop.Kind == expr.LoopFor && group.variable == group.loop.KeyVar ||
		group.loop.Kind == expr.LoopDynamic && group.variable == group.loop.ValVar+".key"
}

// mayHaveSpares reports whether a list is one to take the first few from: what is left
// over are resources, which exist whether or not they are read, or what a
// function counted out.
func mayHaveSpares(p *Pass, l *indexedList, iterations int) (spares bool) {
	p.Trace.Node(l.list, address.Path{address.At(iterations)}, trace.Query{Observe: func(v trace.Visit) bool {
		spares = spares || v.Instance != nil || v.Cell != nil && v.Cell.Kind == model.BlockModule && v.Cell.Loop != nil ||
			functionOf(v.Node.Expr).Has(funcs.Enumerates)
		return !spares
	}})
	return spares
}

func proposeLonger(p *Pass, group *indexing, shorter trace.Node, longer *indexedList, iterations int) {
	describe := func() model.Diagnostic {
		long, short, spare := p.nameOf(longer.list.Expr), p.nameOf(shorter.Expr), longer.length-iterations
		var unread []string
		for i := range min(spare, shownKeys) {
			unread = append(unread, p.show(part{longer.list, address.Path{address.At(iterations + i)}}))
		}
		return model.Diagnostic{
			Summary: fmt.Sprintf("%s has %d elements, and %s has %d", long, longer.length, short, iterations),
			Detail: fmt.Sprintf("%s pairs the two lists by position and stops at the end of the shorter, so %s %s never read.",
				group.variable, listed(unread, spare), plural(spare, "is", "are")),
			Mend:      "Make the lists equally long. One list of objects cannot get out of step.",
			Iteration: p.loopKeys(longer.list),
			Related: []model.Related{
				p.written(part{longer.list, address.Path{address.At(iterations)}}, "%s is never read", unread[0]),
				p.written(part{node: shorter}, "%s has %d %s", short, iterations, plural(iterations, "element", "elements")),
				p.related(group.loop.Collection.Range(), "the loop runs %d %s", iterations, plural(iterations, "time", "times")),
			},
		}
	}
	// A list that one loop indexes in several places is still one cause.
	first := group.lists[slices.IndexFunc(group.lists, func(l *indexedList) bool {
		return l == longer || l.length == longer.length && p.nameOf(l.list.Expr) == p.nameOf(longer.list.Expr)
	})]
	for _, read := range longer.reads {
		p.Propose(candidate{at: first.index.Range(), in: read, describe: describe})
	}
}

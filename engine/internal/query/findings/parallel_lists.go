package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var parallelLists = rule{
	code: "parallel-lists", severity: model.Warning,
	description: "Lists that are paired by index differ in length.",
	help:        "The end of the longer list is never read. Make the lists equally long, or use one list of objects.",
	concerns:    func(_ *check, e expr.Expr) bool { return indexVariable(e) != nil },
	inspect:     (*check).noteIndexing,
	run:         (*check).compareLengths,
}

// indexings gathers, for each run of a loop, the lists that one variable indexes.
type indexings struct {
	all    []*indexing
	byLoop map[indexingKey]*indexing
}

type indexingKey struct {
	loop *expr.Loop
	// parent is the scope that the loop runs in, and variable is as in rule.value.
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
	reads  []trace.Node
	where  position
}

// indexVariable gives i for list[i], where the list is the same for each i.
func indexVariable(e expr.Expr) *expr.Ref {
	index, ok := e.(*expr.Index)
	if !ok {
		return nil
	}
	key := expr.Unwrap(index.Key)
	if call := callTo(key, "tonumber"); call != nil && len(call.Args) == 1 {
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

func (c *check) noteIndexing(n trace.Node) {
	index, _ := n.Expr.(*expr.Index) // indexVariable picked it
	list, key := c.Plain(n.With(index.Collection)), c.Plain(n.With(index.Key))
	if !isList(list) || !isText(key) {
		return
	}
	position, err := strconv.Atoi(expr.Text(key))
	if err != nil {
		return
	}
	variable := indexVariable(index)
	_, parent := variable.Binding(n.Scope)
	group := c.indexings.of(indexingKey{variable.Loop, parent, variable.Name + address.FromTraversal(variable.Rest).String()})
	i := slices.IndexFunc(group.lists, func(l *indexedList) bool { return l.index == index })
	if i < 0 {
		i, group.lists = len(group.lists), append(group.lists, &indexedList{index: index, list: n.With(index.Collection), length: size(list), where: c.here})
	}
	group.lists[i].reads, group.greatest = append(group.lists[i].reads, n), max(group.greatest, position)
}

func (all *indexings) of(key indexingKey) *indexing {
	if all.byLoop == nil {
		all.byLoop = map[indexingKey]*indexing{}
	}
	if all.byLoop[key] == nil {
		all.byLoop[key] = &indexing{indexingKey: key}
		all.all = append(all.all, all.byLoop[key])
	}
	return all.byLoop[key]
}

func (c *check) compareLengths() {
	for _, group := range c.indexings.all {
		collection := trace.Node{Expr: group.loop.Collection, Scope: group.parent}
		rounds := c.rounds(group.loop, collection)
		leader, led := leaderOf(group, rounds)
		if !led && group.walksList() && isList(c.Plain(collection)) {
			leader, led = collection, true
		}
		if !led || group.greatest >= rounds {
			continue
		}
		for _, longer := range group.lists {
			if longer.length > rounds && !c.isPool(longer, rounds) {
				c.suspectLonger(group, leader, longer, rounds)
			}
		}
	}
}

func (c *check) rounds(loop *expr.Loop, collection trace.Node) int {
	value := c.Plain(collection)
	if loop.Kind != expr.LoopCount || !isText(value) {
		return size(value)
	}
	count, _ := strconv.Atoi(expr.Text(value)) // it has instances
	return count
}

// leaderOf gives a list that the loop reads to its end.
func leaderOf(group *indexing, rounds int) (trace.Node, bool) {
	for _, l := range group.lists {
		if l.length == rounds {
			return l.list, true
		}
	}
	return trace.Node{}, false
}

// walksList reports whether the variable is the position in the loop's own
// collection, as in: for i, name in names.
func (group *indexing) walksList() bool {
	if callTo(expr.Unwrap(group.loop.Collection), "range") != nil {
		return false
	}
	return group.loop.Kind == expr.LoopFor && group.variable == group.loop.KeyVar ||
		group.loop.Kind == expr.LoopDynamic && group.variable == group.loop.ValVar+".key"
}

// isPool reports whether a list is one to take the first few from: what is left
// over are resources, which exist whether or not they are read, or what a
// function counted out.
func (c *check) isPool(l *indexedList, rounds int) (pool bool) {
	c.Node(l.list, address.Path{address.At(rounds)}, trace.Query{Observe: func(v trace.Visit) bool {
		pool = pool || v.Instance != nil || v.Cell != nil && v.Cell.Kind == model.BlockModule && v.Cell.Loop != nil ||
			callTo(v.Node.Expr, "range", "cidrsubnet", "cidrsubnets") != nil
		return !pool
	}})
	return pool
}

func (c *check) suspectLonger(group *indexing, leader trace.Node, longer *indexedList, rounds int) {
	describe := func() model.Diagnostic {
		long, short, spare := c.nameOf(longer.list.Expr), c.nameOf(leader.Expr), longer.length-rounds
		var unread []string
		for i := range min(spare, shownKeys) {
			unread = append(unread, c.show(part{longer.list, address.Path{address.At(rounds + i)}}))
		}
		return model.Diagnostic{
			Summary: fmt.Sprintf("%s has %d elements, and %s has %d", long, longer.length, short, rounds),
			Detail: fmt.Sprintf("%s pairs the two lists by position and stops at the end of the shorter, so %s %s never read.",
				group.variable, listed(unread, spare), plural(spare, "is", "are")),
			Mend:      "Make the lists equally long. One list of objects cannot get out of step.",
			Iteration: c.loopKeys(longer.list),
			Related: []model.Related{
				c.written(part{longer.list, address.Path{address.At(rounds)}}, "%s is never read", unread[0]),
				c.written(part{node: leader}, "%s has %d %s", short, rounds, plural(rounds, "element", "elements")),
				c.related(group.loop.Collection.Range(), "the loop runs %d %s", rounds, plural(rounds, "time", "times")),
			},
		}
	}
	// A list that one loop indexes in several places is still one cause.
	first := group.lists[slices.IndexFunc(group.lists, func(l *indexedList) bool {
		return l == longer || l.length == longer.length && c.nameOf(l.list.Expr) == c.nameOf(longer.list.Expr)
	})]
	c.here = longer.where
	for _, read := range longer.reads {
		c.suspect(suspect{at: first.index.Range(), anchor: anchor{node: read}, describe: describe})
	}
}

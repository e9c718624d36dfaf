package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// namedInCycle bounds the members and the edges that an error lists.
const namedInCycle = 12

// findCycles is Tarjan's search for strongly connected components.
func (g *graph) findCycles() (diags hcl.Diagnostics) {
	const finished = -1
	order := make([]int, g.trees[len(g.trees)-1].completion()+1)
	var stack []int
	var visit func(node int) (low int)
	visit = func(node int) int {
		stack = append(stack, node)
		position := len(stack)
		order[node] = position
		low, looped := position, false
		var few [8]int
		for _, next := range g.appendEdges(few[:0], node, cycleEdges) {
			looped = looped || next == node
			switch {
			case order[next] == 0:
				low = min(low, visit(next))
			case order[next] != finished:
				low = min(low, order[next])
			}
		}
		if low < position {
			return low
		}
		members := stack[position-1:]
		if len(members) > 1 || looped {
			diags = diags.Append(g.report(members))
		}
		for _, member := range members {
			order[member] = finished
		}
		stack = stack[:position-1]
		return low
	}
	for _, tree := range g.trees {
		for _, decl := range tree.Decls {
			if order[tree.node(decl)] == 0 {
				visit(tree.node(decl))
			}
		}
	}
	return diags
}

func (g *graph) name(node int) string {
	tree, decl := g.at(node)
	return strings.TrimPrefix(tree.Path+"."+decl.Key, ".")
}

func (g *graph) report(members []int) *hcl.Diagnostic {
	var names []string
	for _, member := range members {
		g.cyclic[member] = true
		if len(names) < namedInCycle {
			names = append(names, g.name(member))
		}
	}
	_, first := g.at(members[0])
	if i := slices.IndexFunc(first.needs, func(r *expr.Ref) bool { return r.Name == first.Key }); i >= 0 && len(members) == 1 {
		if first.IsResource() {
			return syntax.Errorf(first.needs[i].SrcRange, "Self-referential block",
				"%s cannot refer to itself, not even to another of its instances.", first.Key)
		}
		if first.Kind == model.BlockLocal {
			return syntax.Errorf(first.needs[i].SrcRange, "Self-referencing local value", "%s cannot use its own value.", first.Key)
		}
	}
	if len(members) > namedInCycle {
		names = append(names, "…")
	}
	detail, cycle := "Each of these waits for the next, so none can be worked out:", g.shortestCycle(members)
	for i, from := range cycle[:min(len(cycle), namedInCycle)] {
		detail += "\n- " + g.describeEdge(from, cycle[(i+1)%len(cycle)])
	}
	if len(cycle) > namedInCycle {
		detail += fmt.Sprintf("\n- and %d more", len(cycle)-namedInCycle)
	}
	return syntax.Errorf(first.Range, "Cycle: "+strings.Join(names, ", "), "%s", detail)
}

// shortestCycle gives the fewest nodes that lead from a component's first member back to it.
func (g *graph) shortestCycle(members []int) []int {
	const unseen = -1
	before := make(map[int]int, len(members))
	for _, member := range members {
		before[member] = unseen
	}
	start := members[0]
	for queue := []int{start}; before[start] == unseen; queue = queue[1:] {
		for _, next := range g.edges(queue[0], cycleEdges) {
			if before[next] == unseen {
				before[next], queue = queue[0], append(queue, next)
			}
		}
	}
	var cycle []int
	for node := before[start]; node != start; node = before[node] {
		cycle = append(cycle, node)
	}
	cycle = append(cycle, start)
	slices.Reverse(cycle)
	return cycle
}

func (g *graph) describeEdge(from, to int) string {
	tree, decl := g.at(from)
	_, target := g.at(to)
	scope, refs := tree, slices.Concat(decl.needs, decl.orderOnlyRefs)
	if decl.Kind == model.BlockVariable && tree.Parent != nil && !slices.Contains(tree.targets(nil, refs, cycleEdges), to) {
		scope, refs = tree.Parent, tree.Call.inputs[decl.Name]
	}
	for _, ref := range refs {
		if !slices.Contains(scope.targets(nil, []*expr.Ref{ref}, cycleEdges), to) {
			continue
		}
		edge := fmt.Sprintf("%s refers to %s at %s", g.name(from), g.name(to), syntax.PlaceOf(ref.SrcRange))
		if name, _ := OutputName(scope.Target(ref), ref.Rest); name == "" && target.Kind == model.BlockOutput {
			edge += ", since a whole module, or one of its instances by a computed key, stands for all of its outputs"
		}
		return edge
	}
	if target.Kind == model.BlockProvider {
		return fmt.Sprintf("%s uses %s, at %s", g.name(from), g.name(to), syntax.PlaceOf(target.Range))
	}
	return fmt.Sprintf("%s is inside %s, called at %s", g.name(from), g.name(to), syntax.PlaceOf(target.Range))
}

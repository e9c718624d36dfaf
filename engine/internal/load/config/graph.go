package config

import (
	"slices"
	"sort"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// graph is Terraform's order of work, between declarations and not instances.
// Each tree has a node for each declaration, and a last one for its completion.
// Edges are worked out on demand.
type graph struct {
	trees  []*Tree
	cyclic map[int]bool
	// hasProviderBlock spares the search for one where there is none.
	hasProviderBlock bool
}

func newGraph(trees []*Tree) *graph {
	return &graph{trees, map[int]bool{}, slices.ContainsFunc(trees, func(t *Tree) bool { return t.HasProviderBlock })}
}

func (t *Tree) node(decl *Decl) int { return t.firstNode + decl.Index }
func (t *Tree) completion() int     { return t.firstNode + len(t.Decls) }

// at gives a node's place. The declaration is nil for a completion.
func (g *graph) at(node int) (*Tree, *Decl) {
	tree := g.trees[sort.Search(len(g.trees), func(i int) bool { return g.trees[i].completion() >= node })]
	if node == tree.completion() {
		return tree, nil
	}
	return tree, tree.Decls[node-tree.firstNode]
}

// OutputName gives the one output that the steps after module.NAME pick, and the
// number of steps that this takes. It is empty if they need all outputs.
func OutputName(call *Decl, rest hcl.Traversal) (name string, steps int) {
	if call.Loop != nil {
		steps++ // the instance's key
	}
	if len(rest) > steps {
		if attr, ok := rest[steps].(hcl.TraverseAttr); ok {
			return attr.Name, steps + 1
		}
	}
	return "", 0
}

// edgeKind picks the edges to follow. Each kind includes those before it.
type edgeKind uint8

const (
	valueEdges edgeKind = iota // a value is read
	cycleEdges                 // Terraform surely waits, so a loop of these is an error
	orderEdges                 // Terraform may wait, as for a whole module
)

// edges lists what a node waits for. For valueEdges, see Readers.
func (g *graph) edges(node int, kind edgeKind) []int { return g.appendEdges(nil, node, kind) }

func (g *graph) appendEdges(to []int, node int, kind edgeKind) []int {
	tree, decl := g.at(node)
	if decl == nil {
		for _, decl := range tree.Decls {
			to = append(to, tree.node(decl))
			if child := tree.Children[decl]; child != nil {
				to = append(to, child.completion())
			}
		}
		return to
	}
	to = tree.targets(to, decl.needs, kind)
	if decl.IsResource() && g.hasProviderBlock {
		if owner, block := tree.ProviderBlock(decl.ProviderRef); block != nil {
			to = append(to, owner.node(block))
		}
	}
	if kind != valueEdges { // a validation or a provisioner may name its own block
		to = append(to, slices.DeleteFunc(tree.targets(nil, decl.orderOnlyRefs, kind), func(next int) bool { return next == node })...)
	}
	if kind == orderEdges && decl.Kind == model.BlockModule && tree.Children[decl] == nil {
		to = tree.targets(to, decl.refs(), kind)
	}
	if tree.Parent != nil {
		to = append(to, tree.Parent.node(tree.Call))
		if decl.Kind == model.BlockVariable {
			to = tree.Parent.targets(to, tree.Call.inputs[decl.Name], kind)
		}
	}
	return to
}

// targets adds the nodes that references lead to.
func (t *Tree) targets(to []int, refs []*expr.Ref, kind edgeKind) []int {
	for _, ref := range refs {
		target := t.Target(ref)
		if target == nil {
			continue
		}
		child, name := t.Children[target], ""
		if child != nil {
			name, _ = OutputName(target, ref.Rest)
		}
		if name == "" || kind != valueEdges {
			to = append(to, t.node(target))
		}
		switch {
		case child == nil:
		case name == "" && kind == orderEdges:
			to = append(to, child.completion())
		case name == "":
			to = child.outputs(to)
		case child.Decl("output."+name) != nil:
			to = append(to, child.node(child.Decl("output."+name)))
		}
	}
	return to
}

func (t *Tree) outputs(to []int) []int {
	for _, output := range t.Decls[t.FirstOutput:] {
		to = append(to, t.node(output))
	}
	return to
}

// InCycle reports whether a declaration depends on itself.
func (c *Config) InCycle(tree *Tree, decl *Decl) bool {
	return len(c.graph.cyclic) > 0 && c.graph.cyclic[tree.node(decl)]
}

// Waits reports whether Terraform finishes one declaration before it starts another.
func (c *Config) Waits(tree *Tree, decl *Decl, forTree *Tree, forDecl *Decl) bool {
	goal, seen := forTree.node(forDecl), map[int]bool{}
	for pending := []int{tree.node(decl)}; len(pending) > 0; pending = pending[1:] {
		for _, next := range c.graph.edges(pending[0], orderEdges) {
			if next == goal {
				return true
			}
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return false
}

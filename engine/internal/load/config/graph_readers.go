package config

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// Site is a declaration, or else one whole expression of a declaration, such as
// an argument or a nested block, without its wrappers. It stands for all instances.
type Site struct {
	Tree *Tree
	Decl *Decl
	Expr expr.Expr
}

// Readers tells, from syntax alone, what may read the value of some sites. It
// follows those edges of the graph that carry a value, so not depends_on.
type Readers struct {
	graph *graph
	known map[Site]bool
}

// ReadersOf counts the sites themselves among their readers.
func (c *Config) ReadersOf(sites ...Site) Readers {
	r := Readers{c.graph, map[Site]bool{}}
	for _, site := range sites {
		r.known[site] = true
	}
	return r
}

func (r Readers) remember(site Site, decide func() bool) bool {
	if _, decided := r.known[site]; !decided {
		r.known[site] = false // in case of a cycle
		r.known[site] = decide()
	}
	return r.known[site]
}

// HasExpr reports whether any of some whole expressions is a reader. They may be nil.
func (r Readers) HasExpr(tree *Tree, roots ...expr.Expr) bool {
	return slices.ContainsFunc(roots, func(root expr.Expr) bool {
		return root != nil && r.remember(Site{Tree: tree, Expr: expr.Unwrap(root)}, func() bool {
			return slices.ContainsFunc(expr.LoopRefs(root), func(ref *expr.Ref) bool {
				return (ref.Loop.Kind == expr.LoopForEach || ref.Loop.Kind == expr.LoopDynamic) && r.HasExpr(tree, ref.Loop.Collection)
			}) || slices.ContainsFunc(tree.targets(nil, expr.OuterRefs(root), valueEdges), r.hasNode)
		})
	})
}

func (r Readers) hasNode(node int) bool { return r.HasDecl(r.graph.at(node)) }

// HasDecl reports whether a declaration's value is a reader.
func (r Readers) HasDecl(tree *Tree, decl *Decl) bool {
	return r.remember(Site{Tree: tree, Decl: decl}, func() bool {
		if child := tree.Children[decl]; child != nil {
			return r.HasExpr(tree, decl.Repeat) || slices.ContainsFunc(child.outputs(nil), r.hasNode)
		}
		if decl.Kind == model.BlockVariable {
			return tree.Parent != nil && r.HasPart(tree.Parent, tree.Call.Body, decl.Name)
		}
		return r.HasExpr(tree, decl.Expr, decl.Repeat) || decl.Body != nil && r.HasExpr(tree, expr.Children(decl.Body)...)
	})
}

// HasPart reports whether a body's argument, or its nested blocks of that name, is a reader.
func (r Readers) HasPart(tree *Tree, body *expr.Body, name string) bool {
	if argument := body.Argument(name); argument != nil {
		return r.HasExpr(tree, argument.Expr)
	}
	group := body.Group(name)
	return group != nil && slices.ContainsFunc(group.Blocks, func(block *expr.Block) bool {
		return r.HasExpr(tree, block.Body) || block.Loop != nil && r.HasExpr(tree, block.Loop.Collection)
	})
}

package findings

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// vertex is a declaration, or one whole expression of a declaration: its value,
// its repetition, an argument or a nested block. It stands for all instances.
type vertex struct {
	tree *config.Tree
	decl *config.Decl
	root expr.Expr
}

// dependence tells, from syntax alone, which vertices may read any of some seeds.
type dependence map[vertex]bool

func dependenceOn(seeds ...vertex) dependence {
	d := dependence{}
	for _, seed := range seeds {
		d[seed] = true
	}
	return d
}

func (d dependence) settle(v vertex, decide func() bool) bool {
	reads, settled := d[v]
	if !settled {
		d[v] = false // in case of a cycle
		reads = decide()
		d[v] = reads
	}
	return reads
}

func (d dependence) ofExpression(tree *config.Tree, root expr.Expr) bool {
	return root != nil && d.settle(vertex{tree: tree, root: root}, func() (reads bool) {
		expr.Walk(root, func(e expr.Expr) bool {
			if ref, ok := e.(*expr.Ref); ok && !reads {
				reads = d.ofReference(tree, ref)
			}
			return !reads
		})
		return reads
	})
}

func (d dependence) ofReference(tree *config.Tree, ref *expr.Ref) bool {
	if ref.Kind == expr.RefLoop {
		return (ref.Loop.Kind == expr.LoopForEach || ref.Loop.Kind == expr.LoopDynamic) && d.ofExpression(tree, ref.Loop.Collection)
	}
	if ref.Kind != expr.RefDeclared {
		return false
	}
	decl := tree.Target(ref)
	child := tree.Children[decl]
	if child == nil {
		return d.ofDeclaration(tree, decl)
	}
	if name, _ := config.OutputName(decl, ref.Rest); name != "" {
		return d.ofDeclaration(child, child.Decl("output."+name))
	}
	return d.ofDeclaration(tree, decl)
}

// ofDeclaration is about what a reference to the declaration gives.
func (d dependence) ofDeclaration(tree *config.Tree, decl *config.Decl) bool {
	return decl != nil && d.settle(vertex{tree: tree, decl: decl}, func() bool {
		switch child := tree.Children[decl]; {
		case decl.Kind == model.BlockVariable && tree.Parent == nil:
			return false
		case decl.Kind == model.BlockVariable:
			argument := tree.Call.Body.Argument(decl.Name)
			return argument != nil && d.ofExpression(tree.Parent, argument.Expr)
		case child != nil:
			return d.ofExpression(tree, decl.Repeat) ||
				slices.ContainsFunc(child.Decls[child.FirstOutput:], func(output *config.Decl) bool { return d.ofDeclaration(child, output) })
		default:
			return d.ofExpression(tree, decl.Expr) || d.ofExpression(tree, decl.Repeat) || d.ofBody(tree, decl)
		}
	})
}

func (d dependence) ofBody(tree *config.Tree, decl *config.Decl) bool {
	return decl.Body != nil && slices.ContainsFunc(expr.Children(decl.Body), func(root expr.Expr) bool { return d.ofExpression(tree, root) })
}

// ofPart is about one argument of a block, or its nested blocks of one type.
func (d dependence) ofPart(tree *config.Tree, body *expr.Body, name string) bool {
	if argument := body.Argument(name); argument != nil {
		return d.ofExpression(tree, argument.Expr)
	}
	group := body.Group(name)
	return group != nil && slices.ContainsFunc(group.Blocks, func(block *expr.Block) bool {
		return d.ofExpression(tree, block.Body) || block.Loop != nil && d.ofExpression(tree, block.Loop.Collection)
	})
}

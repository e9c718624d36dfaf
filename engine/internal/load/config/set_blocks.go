package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// blocks describes an expression that gives a resource's instances or nested blocks. It is zero for any other.
type blocks struct {
	*schema.Block
	nesting  schema.Nesting
	provider string
}

func (b blocks) as(nesting schema.Nesting) blocks { return blocks{b.Block, nesting, b.provider} }

// then takes some steps. If one picks from a set, it gives the provider of that set.
func (b blocks) then(steps hcl.Traversal) (_ blocks, setOf string) {
	for _, step := range address.FromTraversal(steps) {
		switch {
		case b.Block == nil:
			return blocks{}, ""
		case b.nesting == schema.Set && step.Kind != address.Attr:
			return blocks{}, b.provider
		case b.nesting != schema.Single:
			b = b.as(schema.Single)
		case isSetOfObjects(b.Attributes[step.Name]): // some are written as blocks, as a security group's ingress is
			b = blocks{&schema.Block{}, schema.Set, b.provider}
		case b.Blocks[step.Name] == nil:
			return blocks{}, ""
		default:
			b = blocks{b.Blocks[step.Name].Block, b.Blocks[step.Name].Nesting, b.provider}
		}
	}
	return b, ""
}

func isSetOfObjects(attr *schema.Attribute) bool {
	return attr != nil && attr.Type.IsSetType() && attr.Type.ElementType().IsObjectType()
}

// setFinder marks the expressions that index a set of blocks, as [for g in aws_security_group.all : g.ingress[0]]
// does. Blocks are kept in a tuple, so that each has an address, and evaluation alone would let that pass.
type setFinder struct {
	*Module
	found map[expr.Expr]blocks
}

func (m *Module) markIndexedSets() {
	finder := setFinder{m, map[expr.Expr]blocks{}}
	for _, decl := range m.Decls {
		for _, root := range decl.Expressions() {
			expr.Walk(root, func(e expr.Expr) bool {
				finder.blocksOf(e)
				return true
			})
		}
	}
}

func (f setFinder) blocksOf(e expr.Expr) (b blocks) {
	switch e := expr.Unwrap(e).(type) {
	case *expr.Ref:
		b, e.SetOf = f.named(e).then(e.Rest)
	case *expr.Select:
		b, e.SetOf = f.blocksOf(e.Source).then(e.Traversal)
	case *expr.Index:
		if b = f.blocksOf(e.Collection); b.nesting == schema.Set {
			e.SetOf = b.provider
		}
		if b.nesting == schema.Set || b.nesting == schema.Single {
			return blocks{}
		}
		b = b.as(schema.Single)
	case *expr.Call:
		if len(e.Args) == 1 && e.Traits.Flow == funcs.ListsValues {
			if all := f.blocksOf(e.Args[0]); all.nesting == schema.Map {
				b = all.as(schema.List)
			}
		}
	}
	return b
}

// named describes what a reference names, before its steps.
func (f setFinder) named(ref *expr.Ref) blocks {
	if loop := ref.Loop; loop != nil {
		if loop.Kind == expr.LoopDynamic || loop.Collection == nil || ref.Name != loop.ValVar {
			return blocks{}
		}
		if all := f.once(loop.Collection); all.nesting != schema.Single || loop.Kind == expr.LoopSplat {
			return all.as(schema.Single)
		}
		return blocks{}
	}
	switch target := f.Target(ref); {
	case target == nil:
	case target.Kind == model.BlockLocal && target.Expr != nil:
		return f.once(target.Expr)
	case target.Repetition == model.Count:
		return blocks{target.Layout.Schema, schema.List, target.Provider}
	case target.Repetition == model.ForEach:
		return blocks{target.Layout.Schema, schema.Map, target.Provider}
	default:
		return blocks{target.Layout.Schema, schema.Single, target.Provider}
	}
	return blocks{}
}

// once is blocksOf for an expression that many read. It also ends a cycle.
func (f setFinder) once(e expr.Expr) blocks {
	if _, seen := f.found[e]; !seen {
		f.found[e] = blocks{}
		f.found[e] = f.blocksOf(e)
	}
	return f.found[e]
}

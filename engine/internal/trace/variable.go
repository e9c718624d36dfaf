package trace

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

// candidate is one of the values that a variable was offered.
type candidate struct {
	node          Node
	literalOrigin literalOrigin
}

// candidates lists the values that a variable was offered, each replacing the one before.
func (t *Tracer) candidates(cell *eval.Cell) (all []candidate) {
	if cell.Expr != nil {
		all = append(all, candidate{t.Constant(cell.Expr), defaultOrigin(cell.Module, "default of "+cell.Key)})
	}
	if call := cell.Module.Instance; call != nil {
		if argument := call.Cell.Body.Argument(cell.Name); argument != nil {
			all = append(all, candidate{Node{argument.Expr, t.Scope(call)}, literalOrigin{kind: model.FromFile, layer: model.NoLayer}})
		}
	} else {
		for _, placed := range cell.History() {
			all = append(all, candidate{t.remember(t.Constant(placed.Expr), placed.Value), layerOrigin(placed)})
		}
	}
	if cell.Origin == eval.FromNull && len(all) > 0 { // with nullable = false, the default replaces a null
		all = append(all[1:], all[0])
	}
	return all
}

// Given gives the expression that set a variable, and false if none did.
func (t *Tracer) Given(cell *eval.Cell) (Node, bool) {
	all := t.candidates(cell)
	if len(all) == 0 {
		return Node{}, false
	}
	return all[len(all)-1].node, true
}

func defaultOrigin(module *eval.Module, note string) literalOrigin {
	l := literalOrigin{kind: model.FromDefault, layer: model.NoLayer, note: note}
	if module != nil && module.Instance == nil {
		l.layer = 0
	}
	return l
}

func layerOrigin(placed layers.Placed) literalOrigin {
	l := literalOrigin{kind: model.FromFile, layer: placed.Index, note: "var." + placed.Name, setsParts: len(placed.Layer.Overrides()) > 0}
	switch placed.Layer.Kind {
	case model.LayerEnv:
		l.kind, l.name = model.FromEnv, "TF_VAR_"+placed.Name
	case model.LayerAssumed:
		l.kind, l.name, l.note = model.FromAssumed, "var."+placed.Name, "assumed"
	case model.LayerPlan:
		l.kind, l.name = model.FromPlan, placed.Layer.Name
	case model.LayerFlag, model.LayerScratch:
		l.kind, l.name = model.FromFlag, placed.Layer.Name
	}
	return l
}

func (c cursor) inputVariable(cell *eval.Cell, path address.Path) {
	source := Source{Range: cell.Range, Name: cell.Address()}
	switch {
	case cell.Origin == eval.SetByLaterLayer:
		source.Hole, source.Note = SetLater, fmt.Sprintf("set by layer %d", c.Result.Stack.History(cell.Name)[0].Index)
	case cell.Origin == eval.NotSet:
		source.Hole, source.Note = Unset, "required, and not set"
	case cell.HasEvalError && !cell.Value.IsKnown():
		source.Hole, source.Range, source.Note = LeftByError, cell.SetAt(), "an error leaves it unknown"
	}
	if source.Hole != NoHole {
		c.hole(source)
		return
	}
	all := c.candidates(cell)
	c.owner = cell.Module
	for i, offered := range slices.Backward(all) {
		c.literalOrigin = offered.literalOrigin
		if c.setsParts {
			c.earlier = all[:i]
		}
		if i < len(all)-1 {
			c.replaced(offered.node, path)
		} else {
			c.throughType(offered.node, cell.Constraint.Tree, path)
		}
	}
}

// throughType traces a value that a type was applied to, where optional() may have
// supplied the part.
func (c cursor) throughType(n Node, tree *config.TypeTree, path address.Path) {
	c.throughTypeFrom(n, c.Value(n), tree, path, 0)
}

// throughTypeFrom goes on from the part of the value that path[:from] leads to.
func (c cursor) throughTypeFrom(n Node, value cty.Value, tree *config.TypeTree, path address.Path, from int) {
	for i := from; i < len(path.Parts()); i++ {
		step := path[i]
		value, _ = value.Unmark()
		if tree = tree.Part(step); tree == nil || !value.IsKnown() || value.IsNull() {
			break
		}
		if step.Kind == address.Member && ctyval.IsListOrSet(value.Type()) {
			c.throughSetMember(n, value, tree, path, i)
			return
		}
		part, _, written := address.Pick(value, step)
		if tree.Optional != nil && (!written || part.IsNull() && tree.Default != nil) {
			c.optional(tree, step, path[i+1:])
			if written {
				c.replaced(n, path)
			}
			return
		}
		if !written {
			break
		}
		value = part
	}
	c.visit(n, path)
}

// throughSetMember finds a set's member by its value, which includes the defaults.
func (c cursor) throughSetMember(n Node, collection cty.Value, tree *config.TypeTree, path address.Path, i int) {
	key := sequenceKey{node: n, path: pathKey(path[:i])}
	given := c.sequence(key, collection).elements
	key.written = true
	completed := c.sequences.get(key, func() *sequence {
		elements := slices.Clone(given)
		for i, element := range elements {
			elements[i] = tree.Complete(element)
		}
		return &sequence{elements: elements}
	})
	for _, position := range completed.positions(path[i].Member) {
		matched := path.Then()
		matched[i] = address.At(position)
		if collection.Type().IsSetType() {
			matched[i].Kind, matched[i].Member = address.Member, given[position]
		}
		c.throughTypeFrom(n, given[position], tree, matched, i+1)
	}
}

func (c cursor) optional(tree *config.TypeTree, step address.Step, rest address.Path) {
	c.literalOrigin = defaultOrigin(c.owner, "default in optional()")
	switch {
	case isKeyOf(rest):
		c.origin(*tree.Optional, cty.StringVal(step.Text()))
	case tree.Default != nil:
		c.throughType(c.Constant(tree.Default), tree, rest)
	default:
		null := cty.NullVal(cty.DynamicPseudoType)
		c.cite(Source{Kind: c.kind, Range: *tree.Optional, Layer: c.layer, Note: "optional, and not set", Value: null, UnsetOptional: true})
	}
}

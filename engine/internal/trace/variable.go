package trace

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

// candidate is one of the values that a variable was offered.
type candidate struct {
	node  Node
	label label
}

// candidates lists a variable's default, and then each value that replaced it.
func (t *Tracer) candidates(cell *eval.Cell) (all []candidate) {
	if cell.Expr != nil {
		all = append(all, candidate{t.Constant(cell.Expr), defaultLabel(cell.Module, "default of "+cell.Key)})
	}
	if call := cell.Module.Instance; call != nil {
		if argument := call.Cell.Body.Argument(cell.Name); argument != nil {
			all = append(all, candidate{Node{argument.Expr, t.Scope(call)}, label{kind: model.FromFile, layer: model.NoLayer}})
		}
		return all
	}
	for _, placed := range cell.History() {
		all = append(all, candidate{t.remember(t.Constant(placed.Expr), placed.Value), layerLabel(placed)})
	}
	return all
}

// Given gives the expression that set a variable, and false if none did.
func (t *Tracer) Given(cell *eval.Cell) (Node, bool) {
	all := t.candidates(cell)
	switch {
	case len(all) == 0:
		return Node{}, false
	case cell.Origin == eval.FromNull:
		return all[0].node, true
	default:
		return all[len(all)-1].node, true
	}
}

func defaultLabel(module *eval.Module, note string) label {
	l := label{kind: model.FromDefault, layer: model.NoLayer, variable: note}
	if module != nil && module.Instance == nil {
		l.layer = 0
	}
	return l
}

func layerLabel(placed layers.Placed) label {
	l := label{kind: model.FromFile, layer: placed.Index, variable: "var." + placed.Name}
	switch placed.Layer.Kind {
	case model.LayerEnv:
		l.kind, l.name = model.FromEnv, "TF_VAR_"+placed.Name
	case model.LayerFlag, model.LayerScratch:
		l.kind, l.name = model.FromFlag, placed.Layer.Name
	}
	return l
}

func (c cursor) inputVariable(cell *eval.Cell, path address.Path) {
	source := Source{Range: cell.Range, Name: cell.Address()}
	switch {
	case cell.Origin == eval.Later:
		source.Hole, source.Note = SetLater, fmt.Sprintf("set by layer %d", c.Result.Stack.History(cell.Name)[0].Index)
	case cell.Origin == eval.Nowhere:
		source.Hole, source.Note = Unset, "required, and not set"
	case cell.HasEvalError && !cell.Value.IsKnown():
		source.Hole, source.Range, source.Note = LeftByError, cell.SetAt(), "an error leaves it unknown"
	}
	if source.Hole != NoHole {
		c.hole(source)
		return
	}
	all := c.candidates(cell)
	if cell.Origin == eval.FromNull {
		all = append(all[1:], all[0])
	}
	c.owner = cell.Module
	for i, offered := range slices.Backward(all) {
		c.label = offered.label
		if c.name == "scratch" {
			c.beneath = all[:i]
		}
		if i < len(all)-1 {
			c.replaced(offered.node, path)
		} else {
			c.typed(offered.node, cell.Constraint.Tree, path)
		}
	}
}

// typed traces a value that a type was applied to, where optional() may have
// supplied the part.
func (c cursor) typed(n Node, tree *config.TypeTree, path address.Path) {
	c.typedFrom(n, c.Value(n), tree, path, 0)
}

// typedFrom goes on from the part of the value that path[:from] leads to.
func (c cursor) typedFrom(n Node, value cty.Value, tree *config.TypeTree, path address.Path, from int) {
	for i := from; i < len(path.Parts()); i++ {
		step := path[i]
		value, _ = value.Unmark()
		if tree = tree.Part(step); tree == nil || !value.IsKnown() || value.IsNull() {
			break
		}
		if step.Kind == address.Member && isSequence(value.Type()) {
			c.typedMember(n, value, tree, path, i)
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
		if value = part; !written {
			break
		}
	}
	c.visit(n, path)
}

// typedMember finds a set's member by its value, which includes the defaults.
func (c cursor) typedMember(n Node, collection cty.Value, tree *config.TypeTree, path address.Path, i int) {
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
		fitted := path.Then()
		if fitted[i] = address.At(position); collection.Type().IsSetType() {
			fitted[i].Kind, fitted[i].Member = address.Member, given[position]
		}
		c.typedFrom(n, given[position], tree, fitted, i+1)
	}
}

func (c cursor) optional(tree *config.TypeTree, step address.Step, rest address.Path) {
	c.label = defaultLabel(c.owner, "default in optional()")
	switch {
	case isKeyOf(rest):
		c.origin(*tree.Optional, cty.StringVal(step.Text()))
	case tree.Default != nil:
		c.typed(c.Constant(tree.Default), tree, rest)
	default:
		c.cite(Source{Kind: c.kind, Range: *tree.Optional, Layer: c.layer, Note: "optional, and not set", Value: cty.NullVal(cty.DynamicPseudoType), UnsetOptional: true})
	}
}

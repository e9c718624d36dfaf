package trace

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/address"
	"github.com/tfpeel/tfpeel/engine/internal/config"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/layers"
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
		all = append(all, candidate{t.known(t.Constant(placed.Expr), placed.Value), layerLabel(placed)})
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
	case cell.Spoiled && !cell.Value.IsKnown():
		source.Hole, source.Range, source.Note = Spoiled, cell.SetAt(), "an error leaves it unknown"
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
			c.lost(offered.node, path)
		} else {
			c.typed(offered.node, cell.Constraint, cell.Constraint.Tree, path)
		}
	}
}

// typed traces a value that a type was applied to, where optional() may have
// supplied the part.
func (c cursor) typed(n Node, constraint config.Constraint, tree *config.TypeTree, path address.Path) {
	if tree == nil {
		c.visit(n, path)
		return
	}
	if constraint.Defaults == nil || !slices.ContainsFunc(path, func(s address.Step) bool { return s.Kind == address.Member }) {
		c.throughOptionals(n, tree, path)
		return
	}
	// A set's member is found by its value, which includes the defaults.
	completed := kept(c.completed, n, func() cty.Value { return constraint.Defaults.Apply(c.Value(n)) })
	_, ok := c.fit(sequenceKey{node: n, written: true}, completed, path, 0, func(c cursor, path address.Path, _ cty.Value) {
		c.throughOptionals(n, tree, path)
	})
	if !ok {
		c.throughOptionals(n, tree, path)
	}
}

func (c cursor) throughOptionals(n Node, tree *config.TypeTree, path address.Path) {
	value, inner := c.Value(n), tree
	for i, step := range path.Parts() {
		value, _ = value.Unmark()
		if inner = inner.Part(step); inner == nil || !value.IsKnown() || value.IsNull() {
			break
		}
		if step.Kind == address.Member && !value.Type().IsSetType() && isSequence(value.Type()) {
			for _, position := range c.sequence(sequenceKey{node: n, path: pathKey(path[:i])}, value).positions(step.Member) {
				fitted := path.Then()
				fitted[i] = address.At(position)
				c.throughOptionals(n, tree, fitted)
			}
			return
		}
		part, _, written := address.Pick(value, step)
		if inner.Optional != nil && (!written || part.IsNull() && inner.Default != nil) {
			c.optional(inner, step, path[i+1:])
			if written {
				c.lost(n, path)
			}
			return
		}
		if value = part; !written {
			break
		}
	}
	c.visit(n, path)
}

func (c cursor) optional(tree *config.TypeTree, step address.Step, rest address.Path) {
	c.label = defaultLabel(c.owner, "default in optional()")
	switch {
	case isKeyOf(rest):
		c.origin(*tree.Optional, cty.StringVal(step.Text()))
	case tree.Default != nil:
		c.throughOptionals(c.Constant(tree.Default), tree, rest)
	default:
		c.cite(Source{Kind: c.kind, Range: *tree.Optional, Layer: c.layer, Note: "optional, and not set", Value: cty.NullVal(cty.DynamicPseudoType), UnsetOptional: true})
	}
}

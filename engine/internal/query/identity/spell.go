package identity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// text gives the result of an operation that only writes its operands one after
// another, so that "${a}-b", format("%s-b", a) and join("-", [a, "b"]) are the same.
func (n *Namer) text(node trace.Node) (Unknown, bool) {
	all := known("")
	switch e := node.Expr.(type) {
	case *expr.Template:
		for _, part := range e.Parts {
			all.add(n.part(node.With(part), nil, n.q.Trace.Value(node.With(part))))
		}
		return all, true
	case *hclsyntax.TemplateJoinExpr:
		return n.joined(node.With(e.Tuple), "")
	case *expr.Call:
		if len(e.Args) > 0 && !e.ExpandFinal {
			return n.callText(node, e)
		}
	}
	return all, false
}

func (n *Namer) callText(node trace.Node, e *expr.Call) (Unknown, bool) {
	first := n.q.Trace.Value(node.With(e.Args[0]))
	switch {
	case e.Traits.Has(funcs.Encodes):
		// The notation is a hole, since the text is not the one that the function gives.
		all := Unknown{Parts: []string{"", e.Function, ""}}
		all.add(n.leaves(node.With(e.Args[0])))
		return all, true
	case first.Type() != cty.String || !first.IsKnown() || first.IsNull() || first.IsMarked():
	case e.Function == "join" && len(e.Args) == 2:
		return n.joined(node.With(e.Args[1]), first.AsString())
	case e.Function == "format" && strings.Count(first.AsString(), "%") == len(e.Args)-1:
		between := strings.Split(first.AsString(), "%s")
		all := known(between[0])
		for i, text := range between[1:] {
			arg := node.With(e.Args[i+1])
			all.add(n.part(arg, nil, n.q.Trace.Value(arg)))
			all.addText(text)
		}
		return all, len(between) == len(e.Args)
	}
	return Unknown{}, false
}

func (n *Namer) joined(list trace.Node, separator string) (Unknown, bool) {
	all := known("")
	value, marks := n.q.Trace.Value(list).Unmark()
	if address.IsLeaf(value) || value.Type().IsSetType() {
		return all, false
	}
	for step, element := range address.Elements(value) {
		if step.Index > 0 {
			all.addText(separator)
		}
		all.add(n.part(list, address.Path{step}, element.WithMarks(marks)))
	}
	return all, true
}

// part gives the text of a leaf of an expression's value.
func (n *Namer) part(node trace.Node, path address.Path, leaf cty.Value) Unknown {
	if !leaf.IsKnown() {
		return n.leaf(path, n.q.NodeTraceFunc(node))
	}
	return known(n.q.Show.Compared(leaf).Content())
}

// leaves writes each leaf of an expression's value after its path.
func (n *Namer) leaves(node trace.Node) Unknown { return n.leavesAt(node, nil, n.q.Trace.Value(node)) }

// leavesAt is leaves for the part of the value that is at a path.
func (n *Namer) leavesAt(node trace.Node, at address.Path, part cty.Value) Unknown {
	all := known("")
	var text strings.Builder
	address.Leaves(part, at, func(path address.Path, leaf cty.Value) {
		for _, step := range path {
			text.WriteString("." + step.Text())
		}
		if text.WriteByte('='); leaf.IsKnown() {
			text.WriteString(n.q.Show.Compared(leaf).String())
			return
		}
		all.addText(text.String())
		text.Reset()
		all.add(n.part(node, path, leaf))
	})
	all.addText(text.String())
	return all
}

// Of gives the identity of an expression's value, known or not.
func (n *Namer) Of(node trace.Node) Unknown { return n.leaves(node).sealed() }

// Block gives the identity of all that a block is given, which need not have been expanded.
func (n *Namer) Block(module *eval.Module, decl *config.Decl) Unknown {
	all := known("")
	if decl.Repeat != nil {
		all.add(n.leaves(n.q.Trace.In(module, decl.Repeat)))
	}
	if decl.Body != nil {
		all.add(n.spell(n.q.Trace.In(module, decl.Body), []*expr.Loop{decl.Loop}))
	}
	return all.sealed()
}

func (n *Namer) group(body trace.Node, group *expr.Group, loops []*expr.Loop) Unknown {
	all := known(group.Name)
	for _, block := range group.Blocks {
		inner := loops
		if block.Loop != nil {
			all.add(n.operand(body.With(block.Loop.Collection), loops))
			inner = append(slices.Clip(loops), block.Loop)
		}
		all.add(n.spell(body.With(block.Body), inner))
	}
	return all
}

// spell writes an operation and its operands.
func (n *Namer) spell(node trace.Node, loops []*expr.Loop) Unknown {
	all := known(fmt.Sprintf("%T", node.Expr))
	switch e := node.Expr.(type) {
	case *expr.Body:
		for _, argument := range slices.SortedFunc(slices.Values(e.Arguments), byName) {
			all.addText(argument.Name)
			all.add(n.operand(node.With(argument.Expr), loops))
		}
		for _, group := range e.Groups {
			all.add(n.group(node, group, loops))
		}
		return all
	case *expr.Call:
		all.addText(fmt.Sprint(e.Function, e.ExpandFinal))
		if e.Traits.Has(funcs.Impure) {
			all.Waits = []trace.Source{{Hole: trace.Impure, Name: e.Function + "()", Range: e.Range()}}
		}
		all.addText(n.fileText(node, e))
	case *expr.Binary:
		all.addText(fmt.Sprintf("%p", e.Op))
	case *hclsyntax.UnaryOpExpr:
		all.addText(e.Op.Type.FriendlyName())
	case *expr.Select:
		all.addText(address.FromTraversal(e.Traversal).String())
		if candidates, ok := n.candidates(node, e, loops); ok {
			all.add(candidates)
			return all
		}
	case *expr.Ref:
		all.addText(fmt.Sprint(slices.Index(loops, e.Loop), e.Name == e.Loop.KeyVar, address.FromTraversal(e.Rest)))
	case *expr.For:
		all.addText(fmt.Sprint(e.KeyExpr != nil, e.Group))
		if len(loops) == 0 && !n.q.Trace.Value(node.With(e.CollExpr)).IsMarked() && len(n.q.Trace.Loop(node, e).Undecided) > 0 {
			all.add(n.iterations(node, e))
			return all
		}
		loops = append(slices.Clip(loops), e.Loop)
	case *expr.Splat:
		loops = append(slices.Clip(loops), e.Loop)
	}
	for _, child := range expr.Children(node.Expr) {
		all.add(n.operand(node.With(child), loops))
	}
	return all
}

// iterations writes what each round of a loop over a known collection may make, so that the parts which it does not read do not count.
func (n *Namer) iterations(node trace.Node, e *expr.For) Unknown {
	all, loop := known(""), n.q.Trace.Loop(node, e)
	for _, i := range slices.Sorted(slices.Values(slices.Concat(loop.Made, loop.Undecided))) {
		for _, part := range expr.Children(e)[1:] {
			all.add(n.operand(trace.Node{Expr: part, Scope: loop.Scope(i)}, nil))
		}
	}
	return all
}

// candidates writes the key of servers[key].id and the id of each server, since their other attributes do not count.
func (n *Namer) candidates(node trace.Node, e *expr.Select, loops []*expr.Loop) (Unknown, bool) {
	index, isIndex := expr.Unwrap(e.Source).(*expr.Index)
	if !isIndex || readsAny(index.Collection, loops) {
		return Unknown{}, false
	}
	collection, steps := node.With(index.Collection), address.FromTraversal(e.Traversal)
	elements := n.q.Trace.Value(collection)
	if address.IsLeaf(elements) || elements.IsMarked() || open.MayHaveMore(elements) {
		return Unknown{}, false
	}
	all := n.operand(node.With(index.Key), loops)
	for step, element := range address.Elements(elements) {
		part, found := address.Follow(element, steps)
		if !found && !open.MayHaveMore(element) {
			return Unknown{}, false
		} else if !found {
			part = cty.DynamicVal
		}
		all.add(n.leavesAt(collection, steps.Under(step), part))
	}
	return all, true
}

func readsAny(e expr.Expr, loops []*expr.Loop) bool {
	return slices.ContainsFunc(expr.LoopRefs(e), func(r *expr.Ref) bool { return slices.Contains(loops, r.Loop) })
}

// fileText gives the content of the file that a call reads, so that an edit to a template tells even where its variables are unknown.
func (n *Namer) fileText(node trace.Node, e *expr.Call) string {
	if !e.Traits.Has(funcs.ReadsFile) || len(e.Args) == 0 || len(expr.LoopRefs(e.Args[0])) > 0 {
		return ""
	}
	name := n.q.Trace.Unmarked(node.With(e.Args[0]))
	if name.Type() != cty.String || !name.IsKnown() || name.IsNull() {
		return ""
	}
	content, _ := n.q.Run.Files.ReadFile(name.AsString()) // evaluation reports a file that cannot be read
	return string(content)
}

func byName(a, b *expr.Argument) int { return strings.Compare(a.Name, b.Name) }

// operand writes a value. One that reads a loop that was entered on the way has none, and is spelled in turn.
func (n *Namer) operand(node trace.Node, loops []*expr.Loop) Unknown {
	all := known("(")
	if readsAny(node.Expr, loops) {
		all.add(n.spell(node.With(expr.Unwrap(node.Expr)), loops))
	} else {
		all.add(n.leaves(node))
	}
	all.addText(")")
	return all
}

// Package identity tells unknowns apart. Two are the same if they wait for the
// same attributes, and work them into the same text in the same way. The locals,
// variables and outputs that a value only passes through do not count.
package identity

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// identified is the type of an unknown that has its identity. model.Value shows
// it as any other unknown, and compares it by that identity.
var identified = cty.Capsule("dynamic", reflect.TypeFor[string]())

// Namer gives identities. It keeps those that it has worked out.
type Namer struct {
	q *query.Query
	// hole names an attribute that is waited for.
	hole  func(trace.Source) string
	known map[trace.Node]string
}

// New gives a Namer. A nil hole names an attribute by its address.
func New(q *query.Query, hole func(trace.Source) string) *Namer {
	if hole == nil {
		hole = func(s trace.Source) string { return s.Name }
	}
	return &Namer{q, hole, map[trace.Node]string{}}
}

// Value gives a target's value with an identity in each unknown.
func (n *Namer) Value(target query.Target) cty.Value {
	return n.identify(target.Value, target.Path, n.q.TraceFunc(target))
}

func (n *Namer) identify(v cty.Value, path address.Path, ask query.TraceFunc) cty.Value {
	plain, marks := v.Unmark()
	switch {
	case plain.IsWhollyKnown():
		return v
	case !plain.IsKnown():
		return cty.CapsuleVal(identified, new(n.leaf(path, ask))).WithMarks(marks)
	}
	var list []cty.Value
	named := map[string]cty.Value{}
	for step, part := range address.Elements(plain) {
		list = append(list, n.identify(part, path.Then(step), ask))
		named[step.Name] = list[len(list)-1]
	}
	if ty := plain.Type(); ty.IsMapType() || ty.IsObjectType() {
		return cty.ObjectVal(named).WithMarks(marks)
	}
	return cty.TupleVal(list).WithMarks(marks)
}

// leaf follows an unknown back to the attribute that it is, or to the expression that made it.
func (n *Namer) leaf(path address.Path, ask query.TraceFunc) string {
	var last trace.Visit
	trail := ask(path, trace.Query{Observe: func(v trace.Visit) bool {
		if v.Copied {
			last = v
		}
		return v.Copied
	}})
	if _, isRef := last.Node.Expr.(*expr.Ref); last.Node.Expr != nil && !isRef {
		return n.made(last.Node) + last.Path.String()
	}
	var holes []string
	for _, source := range trail.Origins {
		holes = append(holes, n.hole(source))
	}
	if len(holes) == 0 && last.Cell != nil { // a block that cannot be expanded yet
		return last.Cell.Address() + last.Path.String()
	}
	return strings.Join(holes, ",")
}

// made is a digest, since the text could double at each local, and may hold secrets.
func (n *Namer) made(node trace.Node) string {
	digest, ok := n.known[node]
	if !ok {
		digest = fmt.Sprintf("%x", sha256.Sum256([]byte(n.spell(node, nil))))
		n.known[node] = digest
	}
	return digest
}

// spell writes an operation and its operands. An operand that reads one of the
// loops, which were entered on the way, has no value, and is spelled in turn.
func (n *Namer) spell(node trace.Node, loops []*expr.Loop) string {
	text := fmt.Sprintf("%T", node.Expr)
	switch e := node.Expr.(type) {
	case *expr.Call:
		text += fmt.Sprint(e.Function, e.ExpandFinal)
	case *expr.Binary:
		text += fmt.Sprintf("%p", e.Op)
	case *hclsyntax.UnaryOpExpr:
		text += e.Op.Type.FriendlyName()
	case *expr.Select:
		text += address.FromTraversal(e.Traversal).String()
	case *expr.Ref:
		text += fmt.Sprint(slices.Index(loops, e.Loop), e.Name == e.Loop.KeyVar, address.FromTraversal(e.Rest))
	case *expr.For:
		text, loops = text+fmt.Sprint(e.KeyExpr != nil, e.Group), append(slices.Clip(loops), e.Loop)
	case *expr.Splat:
		loops = append(slices.Clip(loops), e.Loop)
	}
	for _, child := range expr.Children(node.Expr) {
		operand := node.With(child)
		if slices.ContainsFunc(expr.LoopRefs(child), func(r *expr.Ref) bool { return slices.Contains(loops, r.Loop) }) {
			text += "(" + n.spell(operand, loops) + ")"
			continue
		}
		for path, leaf := range model.Reveal(n.identify(n.q.Trace.Value(operand), nil, n.q.NodeTraceFunc(operand))).Leaves() {
			text += path + "=" + leaf.String() + leaf.Identity()
		}
		text += ";"
	}
	return text
}

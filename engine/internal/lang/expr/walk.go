package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Children lists the operands of a compiled node.
func Children(e Expr) []Expr { return childrenIn(nil, e) }

// childrenIn is Children in an empty buffer, where the node has no list of its own.
func childrenIn(buffer []Expr, e Expr) []Expr {
	switch e := e.(type) {
	case *Memo:
		return append(buffer, e.Expression)
	case *Override:
		return append(buffer, e.Expression)
	case *hclsyntax.ParenthesesExpr:
		return append(buffer, e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return append(buffer, e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		return append(buffer, e.Tuple)
	case *hclsyntax.UnaryOpExpr:
		return append(buffer, e.Val)
	case *hclsyntax.TupleConsExpr:
		return e.Exprs
	case *hclsyntax.ObjectConsExpr:
		children := slices.Grow(buffer, 2*len(e.Items))
		for _, item := range e.Items {
			children = append(children, item.KeyExpr, item.ValueExpr)
		}
		return children
	case *Select:
		return append(buffer, e.Source)
	case *Index:
		return append(buffer, e.Collection, e.Key)
	case *Splat:
		return append(buffer, e.Source, e.Each)
	case *Call:
		return e.Operands()
	case *Conditional:
		return append(buffer, e.Condition, e.TrueResult, e.FalseResult)
	case *Binary:
		return append(buffer, e.LHS, e.RHS)
	case *Template:
		return e.Parts
	case *For:
		return slices.DeleteFunc(append(buffer, e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr), func(part Expr) bool { return part == nil })
	case *Body:
		return e.children()
	case Foreign:
		return e.Operands()
	}
	return nil
}

// Foreign is a node that Compiler.Foreign made.
type Foreign interface{ Operands() []Expr }

// Walk visits a compiled tree from the top. It skips the children of a node for
// which visit returns false.
func Walk(e Expr, visit func(Expr) bool) {
	if visit(e) {
		var few [8]Expr
		for _, child := range childrenIn(few[:0], e) {
			Walk(child, visit)
		}
	}
}

// Unwrap removes the nodes that only pass a value on.
func Unwrap(e Expr) Expr {
	switch e := e.(type) {
	case *Memo:
		return Unwrap(e.Expression)
	case *Override:
		return Unwrap(e.Expression)
	case *evaluatedExpr:
		return Unwrap(e.Expression)
	case *hclsyntax.ParenthesesExpr:
		return Unwrap(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Unwrap(e.Wrapped)
	}
	return e
}

// evaluation is the result of evaluating a node.
type evaluation struct {
	value cty.Value
	diags hcl.Diagnostics
}

func evaluate(e Expr, scope Scope) evaluation {
	value, diags := e.Value(scope)
	return evaluation{value, diags}
}

// plain reports whether the value is known, not null, unmarked and free of errors.
func (o evaluation) plain() bool {
	return len(o.diags) == 0 && !o.value.IsMarked() && o.value.IsKnown() && !o.value.IsNull()
}

// evaluatedExpr is an operand that is already evaluated, for handing to HCL's own node.
type evaluatedExpr struct {
	hclsyntax.Expression
	evaluation
}

func (f *evaluatedExpr) Value(Scope) (cty.Value, hcl.Diagnostics) { return f.value, f.diags }

// Memo is an expression that no loop variable around it affects. It is
// evaluated once for each frame.
type Memo struct{ hclsyntax.Expression }

type memoized struct {
	evaluation
	untried int
}

// Value implements hcl.Expression.
func (m *Memo) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	frame := FrameOf(scope)
	result, ok := frame.memos[m]
	if !ok {
		around := frame.Run.nest // the loops around it do not repeat it
		frame.Run.nest = loopNest{}
		result.evaluation, result.untried = frame.Run.evaluateApart(m.Expression, frame.Root)
		frame.Run.nest = around
		result.diags = slices.Clip(result.diags) // callers append
		frame.memos[m] = result
	}
	frame.Run.untried += min(result.untried, 1)
	return result.value, result.diags
}

// Override is an expression from an override file, with the one it replaced.
type Override struct {
	hclsyntax.Expression
	Replaced Expr
}

// OuterRefs lists an expression's references to its module.
func OuterRefs(e Expr) []*Ref { return refsOf(e, RefDeclared, RefBuiltin) }

// LoopRefs lists an expression's references to loop variables.
func LoopRefs(e Expr) []*Ref { return refsOf(e, RefLoop) }

func refsOf(e Expr, kinds ...RefKind) (refs []*Ref) {
	Walk(e, func(node Expr) bool {
		if ref, ok := node.(*Ref); ok && slices.Contains(kinds, ref.Kind) {
			refs = append(refs, ref)
		}
		return true
	})
	return refs
}

// Operand gives the compiled node that a diagnostic's expression stands for.
func Operand(e Expr) Expr {
	if operand, ok := e.(*evaluatedExpr); ok {
		return operand.Expression
	}
	return e
}

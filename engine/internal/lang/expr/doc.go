// Package expr prepares hclsyntax trees for evaluation and for tracing.
//
// Compile replaces nodes with wrappers that embed them. A wrapper evaluates its
// operands once, takes a fast path where the answer is certain, and otherwise
// hands the operands to HCL's own node. So the semantics and the errors stay
// HCL's, and the wrappers add references into a module, limits and cancellation.
//
// A scope is a plain hcl.EvalContext. Its root holds a Frame, and each loop adds
// one child, whose parent is the scope of the loop's collection. An expression
// and a scope are therefore all that a tracer needs.
package expr

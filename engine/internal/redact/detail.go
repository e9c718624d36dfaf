package redact

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// MaskedDetail stands for the detail of an error that may quote a secret.
const MaskedDetail = "The detail is hidden, since it may quote a sensitive value. --show-sensitive shows it."

// Detail gives an error's detail, unless its source or its operands touch a secret
// and the message is not known to leave that out. The scope, which may be nil, is
// where the error was met.
func (r *Redactor) Detail(diag *hcl.Diagnostic, scope expr.Scope) string {
	if !r.reveal && (r.MasksScope(scope) || r.mayQuoteSecret(diag)) {
		return MaskedDetail
	}
	return diag.Detail
}

func (r *Redactor) mayQuoteSecret(diag *hcl.Diagnostic) bool {
	n, blamed := Blamed(diag)
	inside, inTemplate := diag.Extra.(expr.InsideTemplate)
	switch {
	case inTemplate && inside.Missing != "" && inside.Cause.Subject.Filename == expr.InlineTemplate:
		return mayReadSecret(n.With(inside.Call.Args[0])) // the name is a part of the template's text
	case inTemplate && inside.Missing != "":
		return r.MasksText(*inside.Cause.Subject)
	case inTemplate && r.mayQuoteSecret(inside.Cause):
		return true
	case slices.Contains(quotesNoSecret, diag.Summary):
		return false
	case diag.Subject != nil && r.MasksText(*diag.Subject):
		return true
	case !blamed || slices.Contains(quotesOnlySource, diag.Summary):
		return false
	}
	return r.MasksScope(n.Scope) || r.MasksText(n.Expr.Range()) || r.readsSecret(n)
}

// These are the messages that are known to be safe. Most are HCL's, which have
// nothing but their summaries to be known by.
var (
	// The wording is fixed, or names only what is declared, or was made with secrets in mind.
	quotesNoSecret = []string{
		"Invalid index", "Attempt to index null value", "Attempt to get attribute from null value", "Invalid operand",
		"Null condition", "Incorrect condition type", "Iteration over null value", "Iteration over non-iterable value",
		"Invalid template interpolation value", "Not enough function arguments", "Too many function arguments",
		"Invalid for_each argument", "Invalid for_each set argument", "Invalid count argument", "Invalid dynamic for_each value",
		"Invalid value for input variable", "Invalid value for variable", "Required variable not set", "No value for required variable",
		"Resource precondition failed", "Resource postcondition failed", "Module output value precondition failed",
		"Output refers to sensitive values", "Ephemeral value not allowed", "Invalid use of ephemeral value",
		"Invalid expression", "Missing expression", "Missing newline after argument", "Missing item separator",
		"Missing attribute separator", "Missing key/value separator", "Missing attribute value", "Unterminated template string",
		"Unterminated object constructor expression", "Unterminated tuple constructor expression", "Invalid multi-line string",
	}
	// The wording may have a name from the source at the error's place, and no value.
	quotesOnlySource = []string{"Unsupported attribute", "Call to unknown function", "Unknown provider function", "Unknown variable"}
)

// readsSecret reports whether an expression's value, or that of an operand, holds a secret.
func (r *Redactor) readsSecret(n trace.Node) bool {
	switch e := n.Expr.(type) {
	case *hclsyntax.ConditionalExpr: // HCL blames its own node, and not the wrapper
		n.Expr = &expr.Conditional{ConditionalExpr: e}
	case *hclsyntax.BinaryOpExpr:
		n.Expr = &expr.Binary{BinaryOpExpr: e}
	case *expr.Call:
		if e.Traits.Has(funcs.CatchesErrors) { // its arguments failed, so they have no values
			return mayReadSecret(n)
		}
	}
	holdsSecret := func(op trace.Operand) bool { return r.MasksAny(r.tracer.Value(op.Node)) }
	return r.MasksAny(r.tracer.Value(n)) || slices.ContainsFunc(r.tracer.Operands(n), holdsSecret)
}

// mayReadSecret goes by what an expression refers to, and errs toward yes.
func mayReadSecret(n trace.Node) bool { return expr.FrameOf(n.Scope).Taint(n.Expr)&expr.Secret != 0 }

// Blamed gives the expression that an error is about, if it names one.
func Blamed(diag *hcl.Diagnostic) (trace.Node, bool) {
	e, ok := diag.Expression.(expr.Expr)
	if !ok || diag.EvalContext == nil {
		return trace.Node{}, false
	}
	return trace.Node{Expr: expr.Operand(e), Scope: diag.EvalContext}, true
}

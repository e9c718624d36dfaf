package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// validator is the expr.Host that makes a validation. A variable, or a resource
// with an exact schema, is tainted AfterApply, as Terraform has the very same unknown. All else that is unknown
// is Offline: Terraform knows more of it, so an error about it does not count.
type validator struct {
	*validation
	module *config.Module
	run    *expr.Run
	locals map[*config.Decl]typedLocal
}

type typedLocal struct {
	value cty.Value
	taint expr.Taint
}

func (v *validator) MeetsGuess(*expr.Call) bool { return false }

func (v *validator) HasProvider(name string) bool {
	return v.module.Providers[name] != "" || v.module.HasSyntaxError
}

func (v *validator) Taint(ref *expr.Ref) expr.Taint { return v.read(v.module.Target(ref)).taint }

func (v *validator) Read(ref *expr.Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	if ref.Kind == expr.RefBuiltin {
		return cty.DynamicVal, nil, nil
	}
	return v.read(v.module.Target(ref)).value, ref.Rest, nil
}

func (v *validator) read(decl *config.Decl) typedLocal {
	unknown := typedLocal{cty.DynamicVal, expr.Offline}
	switch {
	case decl == nil || decl.HasSyntaxError:
		return unknown
	case decl.Kind == model.BlockVariable:
		return typedLocal{decl.Constraint.Unknown(), expr.AfterApply}
	case decl.Kind == model.BlockResource && decl.Layout.Exact && decl.Layout.Schema != nil && decl.Repeat == nil:
		return typedLocal{cty.UnknownVal(decl.Layout.Schema.ImpliedType()), expr.AfterApply}
	case decl.Kind != model.BlockLocal || decl.ReadsFile:
		return unknown
	}
	if _, ok := v.locals[decl]; !ok {
		v.locals[decl] = unknown // a cycle ends here
		scope := v.run.Scope(v)
		if value, ok := v.evaluate(decl, decl.Expr, scope); ok {
			v.run.Spend(v.run.CheckSize(value, 1, decl.Range) / 8)
			v.locals[decl] = typedLocal{value, expr.FrameOf(scope).Taint(decl.Expr).Narrow(value)}
		}
	}
	return v.locals[decl]
}

func (v *validator) declarations() {
	for _, decl := range v.module.Decls {
		switch {
		case decl.HasSyntaxError || decl.ReadsFile:
		case decl.Kind == model.BlockVariable: // its validations see the value that is given
		case decl.Kind == model.BlockLocal:
			v.read(decl)
		default:
			v.block(decl)
		}
	}
}

func (v *validator) block(decl *config.Decl) {
	scope := v.run.Scope(v)
	if decl.Loop != nil {
		v.repetition(decl, scope)
		key, each := cty.UnknownVal(cty.String), cty.DynamicVal
		if decl.Repetition == model.Count {
			key, each = cty.UnknownVal(cty.Number), cty.UnknownVal(cty.Number)
		}
		scope = decl.Loop.Bind(scope, key, each)
	}
	switch decl.Kind {
	case model.BlockOutput:
		v.evaluate(decl, decl.Expr, scope)
	case model.BlockModule:
		for _, argument := range decl.Body.Arguments {
			if value, ok := v.evaluate(decl, argument.Expr, scope); ok && expr.FrameOf(scope).Taint(argument.Expr)&expr.Offline == 0 {
				v.inputs[argument] = value
			}
		}
	default:
		v.evaluate(decl, decl.Body, scope)
	}
	for _, condition := range decl.Conditions {
		v.evaluate(decl, condition.Test, scope)
	}
}

func (v *validator) repetition(decl *config.Decl, scope expr.Scope) {
	value, ok := v.evaluate(decl, decl.Repeat, scope)
	if !ok || expr.FrameOf(scope).Taint(decl.Repeat)&expr.Offline != 0 {
		return
	}
	if diag := checkRepetitionType(decl, value.Type()); diag != nil {
		v.keep(decl, diag)
	}
}

func checkRepetitionType(decl *config.Decl, ty cty.Type) *hcl.Diagnostic {
	switch {
	case ty == cty.DynamicPseudoType:
	case decl.Repetition == model.Count && ty != cty.Number && ty != cty.String:
		return syntax.Errorf(decl.Repeat.Range(), "Incorrect value type", "count must be a number, and this is a %s.", ty.FriendlyName())
	case decl.Repetition == model.ForEach && !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType():
		return syntax.Errorf(decl.Repeat.Range(), "Invalid for_each argument",
			"for_each must be a map or a set of strings, and this is a %s.", ty.FriendlyName())
	}
	return nil
}

// evaluate keeps an expression's errors, and reports whether it had none.
func (v *validator) evaluate(decl *config.Decl, e expr.Expr, scope expr.Scope) (cty.Value, bool) {
	value, diags := e.Value(scope)
	for _, diag := range diags {
		if expr.FrameOf(scope).Taint(e)&expr.Secret != 0 { // the redactor cannot trace an error of this run
			diag.Detail = "The detail is hidden, since it may quote a sensitive value."
		}
		if diag.Severity == hcl.DiagError && diag.Subject != nil && !v.isDoubtful(diag, e, scope) {
			v.keep(decl, diag)
		}
	}
	return value, !diags.HasErrors()
}

// isDoubtful picks an error about a value of which Terraform knows more.
func (v *validator) isDoubtful(diag *hcl.Diagnostic, root expr.Expr, scope expr.Scope) (doubtful bool) {
	at := *diag.Subject
	if diag.Expression != nil {
		at = hcl.RangeOver(at, diag.Expression.Range())
	}
	expr.Walk(root, func(e expr.Expr) bool {
		v.run.Spend(1)
		if len(expr.Children(e)) == 0 && e.Range().Overlaps(at) && expr.FrameOf(scope).Taint(e)&expr.Offline != 0 {
			doubtful = true
		}
		return !doubtful
	})
	return doubtful
}

// keep drops an error's ties to this run, which no tracer can follow.
func (v *validator) keep(decl *config.Decl, diag *hcl.Diagnostic) {
	v.errors = append(v.errors, declError{decl, syntax.Errorf(*diag.Subject, diag.Summary, "%s\n%s", diag.Detail, checkedByType)})
}

const checkedByType = "Terraform checks this by the variables' declared types before it looks at their values, even in a block with no instance."

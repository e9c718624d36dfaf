package expr

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// LiteralText gives the string that an expression is, or nothing.
func LiteralText(e Expr) string {
	literal, ok := Unwrap(e).(*hclsyntax.LiteralValueExpr)
	if !ok || literal.Val.Type() != cty.String || !(evaluation{value: literal.Val}).plain() {
		return ""
	}
	return literal.Val.AsString()
}

// NamedParts yields the arguments of a block or the items of an object, with their names.
// In { name = "DB_PASSWORD", value = x }, x is also yielded as DB_PASSWORD.
func NamedParts(e Expr) iter.Seq2[string, Expr] {
	return func(yield func(string, Expr) bool) {
		var name, value Expr
		each := func(key string, part Expr) bool {
			if key == "value" {
				value = part
			} else if slices.Contains(secret.NameKeys, key) {
				name = part
			}
			return yield(key, part)
		}
		switch e := e.(type) {
		case *Body:
			for _, argument := range e.Arguments {
				if !each(argument.Name, argument.Expr) {
					return
				}
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				if !each(LiteralText(item.KeyExpr), item.ValueExpr) {
					return
				}
			}
		}
		if name != nil && value != nil {
			yield(LiteralText(name), value)
		}
	}
}

// encodesNamedSecret picks a call such as jsonencode({ password = "…" }), whose result has no key left to tell the secret by.
func (e *Call) encodesNamedSecret() (found bool) {
	if e.Traits.Flow != funcs.Serializes && e.Traits.Flow != funcs.Renders {
		return false
	}
	Walk(e, func(part Expr) bool {
		for name := range NamedParts(part) {
			found = found || secret.IsName(name)
		}
		return !found
	})
	return found
}

// withMasks adds and drops the marks of a result that Terraform does not have.
func (e *Call) withMasks(scope Scope, result cty.Value) cty.Value {
	if result.Type() == cty.Bool || e.Traits.Flow == funcs.Measures || e.Traits.Flow == funcs.ListsKeys {
		return secret.Cleared(result)
	}
	if files := FrameOf(scope).Run.Files; e.readsPrivateFiles(FrameOf(scope).Run) && len(e.Args) > 0 {
		name := evaluate(e.Args[0], scope)
		if name.value, _ = name.value.Unmark(); name.plain() && name.value.Type() == cty.String && files.IsPrivate(name.value.AsString()) {
			return result.Mark(model.Hidden)
		}
	}
	return result
}

// readsPrivateFiles reports whether the call may read a file whose content is not to be shown.
func (e *Call) readsPrivateFiles(run *Run) bool {
	return e.Traits.Has(funcs.ReadsFile) && run.Files.HasPrivate()
}

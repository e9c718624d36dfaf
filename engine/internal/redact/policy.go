// Package redact decides what may be shown. Every value, key, piece of source and
// error detail in an answer is made here, and no other package asks whether the
// user chose to see secrets.
package redact

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

const briefLength = 80

// Policy is the part of a Redactor that needs no tracer, so goroutines may share
// it. The zero Policy masks secrets.
type Policy struct{ reveal, sealed bool }

// NewPolicy gives the policy for the value of --show-sensitive.
func NewPolicy(showSensitive bool) Policy { return Policy{reveal: showSensitive} }

// ForGuest gives the policy for an evaluation that a guest changed.
func (p Policy) ForGuest() Policy { return Policy{p.reveal, !p.reveal} }

// Sealed reports whether no answer may depend on two secrets being equal, since one may be a guess.
func (p Policy) Sealed() bool { return p.sealed }

// Compared wraps a value to compare, and never to show. Its text has its secrets, unless they are Sealed.
func (p Policy) Compared(v cty.Value) model.Value {
	if p.sealed {
		return model.Seal(v)
	}
	return model.Reveal(v)
}

// Value wraps a value for a reader.
func (p Policy) Value(v cty.Value) model.Value {
	if p.reveal || p.sealed {
		return p.Compared(v)
	}
	return model.Mask(v)
}

// valueIf is Value for one that may be a secret without having the mark.
func (p Policy) valueIf(secret bool, v cty.Value) model.Value {
	if secret {
		v = v.Mark(funcs.Sensitive)
	}
	return p.Value(v)
}

// Brief gives a value on one short line.
func (p Policy) Brief(v cty.Value) string { return p.Value(v).Brief(briefLength) }

// EachLeaf is address.Leaves, except that a masked collection is one leaf, since its keys are secret too.
func (p Policy) EachLeaf(v cty.Value, under address.Path, visit func(address.Path, cty.Value)) {
	if address.IsLeaf(v) || p.Masks(v) {
		visit(under, v)
		return
	}
	plain, marks := v.Unmark()
	for step, part := range address.Elements(plain) {
		p.EachLeaf(part.WithMarks(marks), under.Then(step), visit)
	}
}

// Masks reports whether a value as a whole is masked, with its keys and its length.
func (p Policy) Masks(v cty.Value) bool { return !p.reveal && v.IsMarked() }

// MasksAny reports whether any part of a value is masked.
func (p Policy) MasksAny(v cty.Value) bool { return !p.reveal && v.ContainsMarked() }

// In sensitive([for s in x : upper(s)]) no s has a mark yet. So a walk into an
// expression asks at each declaration, argument and call whether it masks what is inside.

// MasksDecl reports whether a declaration masks its expression.
func (p Policy) MasksDecl(decl *config.Decl) bool { return !p.reveal && IsSecret(decl) }

// MasksCall reports whether a call masks its arguments.
func (p Policy) MasksCall(e *expr.Call) bool { return !p.reveal && isSecretCall(e) }

// MasksArgument reports whether an argument masks its expression. The instance is nil in a nested block.
func (p Policy) MasksArgument(instance *eval.Instance, argument *expr.Argument) bool {
	if instance != nil && instance.Child != nil {
		return p.MasksDecl(instance.Child.Decl("var." + argument.Name))
	}
	return !p.reveal && isSecretArgument(argument)
}

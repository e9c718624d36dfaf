package redact

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Marked gives a root variable's default or setting with its secrets marked.
func (u *Usage) Marked(root *config.Module, variable string, v cty.Value) cty.Value {
	if maySetSecret(root, variable) {
		return v.Mark(funcs.Sensitive)
	}
	v, _ = secret.Mark(variable, v, u.Parts[root.Decl("var."+variable)]...)
	return v
}

// MayBeMisspelt reports whether a name that the root does not declare may be meant for one of its secrets.
func (u *Usage) MayBeMisspelt(root *config.Module, variable string) bool {
	if root.Decl("var."+variable) != nil {
		return false
	}
	isSecret := func(decl *config.Decl) bool {
		return decl.Kind == model.BlockVariable && (IsSecret(decl) || secret.IsName(decl.Name) || u.Parts[decl] != nil)
	}
	if meant := suggest.Typo(variable, root.Names(model.BlockVariable)); meant != "" {
		return isSecret(root.Decl("var." + meant))
	}
	return slices.ContainsFunc(root.Decls, isSecret)
}

// Settings finds the text of the settings' secrets, which marked gives.
func Settings(stack layers.Stack, marked func(*layers.Layer, *layers.Setting) cty.Value) *Ranges {
	r := &Ranges{}
	for _, entry := range stack {
		for _, setting := range entry.Settings {
			// An input that a unit has masked, as in get_env("TOKEN"), has its secret elsewhere than in its text.
			if v := marked(entry.Layer, setting); !setting.Value.IsMarked() || !v.HasSameMarks(setting.Value) {
				r.markedParts(setting.Expr, v)
			}
		}
	}
	return r.merge()
}

// markedParts adds the parts of a constant that are marked in its value.
func (r *Ranges) markedParts(e expr.Expr, v cty.Value) {
	if v.IsMarked() {
		r.add(e.Range())
		return
	}
	into := func(step address.Step, part expr.Expr) {
		if value, ok := address.Follow(v, address.Path{step}); ok && value.ContainsMarked() {
			r.markedParts(part, value)
		}
	}
	switch e := expr.Unwrap(e).(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			into(address.Step{Kind: address.Key, Name: expr.LiteralText(item.KeyExpr)}, item.ValueExpr)
		}
	case *hclsyntax.TupleConsExpr:
		for i, item := range e.Exprs {
			into(address.At(i), item)
		}
	}
}

// Literal is Value for that of an object or a list that is written out, parts of whose text may be masked.
func (r *Redactor) Literal(e expr.Expr, v cty.Value) model.Value {
	return r.Value(r.markedByText(e, v))
}

func (r *Redactor) markedByText(e expr.Expr, v cty.Value) cty.Value {
	switch {
	case !r.MasksText(e.Range()) || !ctyval.IsPresent(v) || !v.IsKnown():
		return v
	case address.IsLeaf(v):
		return v.Mark(model.Hidden)
	}
	return open.MapParts(v, func(key string, i int, part cty.Value) cty.Value {
		for name, item := range expr.NamedParts(expr.Unwrap(e)) {
			if name == key {
				return r.markedByText(item, part)
			}
		}
		if list, ok := expr.Unwrap(e).(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == ctyval.Len(v) {
			return r.markedByText(list.Exprs[i], part)
		}
		return part.Mark(model.Hidden)
	})
}

// SecretAssumptions lists those of the assumptions that hold a secret, by their names or by what they fill.
func SecretAssumptions(all []*supplied.Assumption, result *eval.Result) []*supplied.Assumption {
	fillsSecret := map[*supplied.Assumption]bool{}
	for _, module := range result.Modules {
		for i := 0; i < len(module.Cells) && len(all) > 0; i++ {
			for _, instance := range module.Cells[i].Instances {
				for _, match := range instance.Assumptions() {
					address.Leaves(match.Value, match.Path, func(path address.Path, _ cty.Value) {
						part, _ := address.Follow(instance.Value(), path) // a part that is not there has no marks
						fillsSecret[match.Assumption] = fillsSecret[match.Assumption] || part.IsMarked()
					})
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(a *supplied.Assumption) bool {
		if variable := result.Root.Cell(a.Address); a.Variable() != "" && variable != nil && variable.Value.ContainsMarked() {
			return false
		}
		return !fillsSecret[a] && !a.Value.ContainsMarked() && !strings.HasPrefix(a.Address, "sops_decrypt_file")
	})
}

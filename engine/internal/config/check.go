package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/expr"
	"github.com/tfpeel/tfpeel/engine/internal/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Target gives the declaration that a reference names, or nil.
func (m *Module) Target(ref *expr.Ref) *Decl {
	decl := m.byKey[ref.Name]
	if decl == nil || decl.Kind == model.BlockOutput {
		return nil
	}
	return decl
}

// CheckRefs reports the references to what the module does not declare.
func (m *Module) CheckRefs(refs []*expr.Ref) (diags hcl.Diagnostics) {
	for _, ref := range refs {
		if ref.Kind != expr.RefDeclared || m.Damaged || m.Target(ref) != nil {
			continue
		}
		root, _, _ := strings.Cut(ref.Name, ".")
		what, ok := map[string]string{"var": "input variable", "local": "local value", "module": "module"}[root]
		if !ok {
			what = "resource"
		}
		keys := make([]string, len(m.Decls))
		for i, decl := range m.Decls {
			keys[i] = decl.Key
		}
		diags = diags.Append(syntax.Errorf(ref.SrcRange, "Reference to undeclared "+what, "This module declares no %s.%s", ref.Name, suggest.Question(ref.Name, keys)))
	}
	return diags
}

// Names lists the names of the declarations of one kind.
func (m *Module) Names(kind model.BlockKind) (names []string) {
	for _, decl := range m.Decls {
		if decl.Kind == kind {
			names = append(names, decl.Name)
		}
	}
	return names
}

// checkInputs compares a call's arguments with the variables of its module.
func checkInputs(call *Decl, child *Module) (diags hcl.Diagnostics) {
	for _, argument := range call.Body.Arguments {
		if child.Decl("var."+argument.Name) == nil && !child.Damaged {
			diags = diags.Append(syntax.Errorf(argument.Range, "Unsupported argument", "%s has no variable named %q.%s",
				call.Key, argument.Name, suggest.Question(argument.Name, child.Names(model.BlockVariable))))
		}
	}
	for _, decl := range child.Decls {
		if decl.Kind == model.BlockVariable && decl.Expr == nil && !decl.Damaged && call.Body.Argument(decl.Name) == nil {
			diags = diags.Append(syntax.Errorf(call.Range, "Missing required argument", "The argument %q is required: its variable at %s has no default.",
				decl.Name, syntax.PlaceOf(decl.Range)))
		}
	}
	return diags
}

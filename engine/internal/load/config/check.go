package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Target gives the declaration that a reference names, or nil.
func (m *Module) Target(ref *expr.Ref) *Decl {
	var decl *Decl
	if ref.Declared < len(m.Decls) && m.Decls[ref.Declared].Key == ref.Name {
		decl = m.Decls[ref.Declared]
	} else {
		decl = m.byKey[ref.Name]
	}
	if decl == nil || decl.Kind == model.BlockOutput && !ref.InConsole || decl.Kind == model.BlockProvider {
		return nil
	}
	return decl
}

// CheckRef reports a reference to what the module does not declare, or one that
// does not suit a resource's repetition or its exact schema.
func (m *Module) CheckRef(ref *expr.Ref) hcl.Diagnostics {
	switch target := m.Target(ref); {
	case target != nil && target.IsResource() && !target.HasSyntaxError:
		return checkResourceRef(ref, target)
	case target != nil || m.HasSyntaxError:
		return nil
	}
	root, _, _ := strings.Cut(ref.Name, ".")
	what, ok := map[string]string{"var": "input variable", "local": "local value", "module": "module"}[root]
	if !ok {
		what = "resource"
	}
	var keys []string
	for _, decl := range m.Decls {
		if strings.HasPrefix(decl.Key, root+".") || !ok && decl.IsResource() {
			keys = append(keys, decl.Key)
		}
	}
	question := suggest.Question(ref.Name, keys)
	diag := syntax.Errorf(ref.SrcRange, "Reference to undeclared "+what, "This module declares no %s.%s", ref.Name, question)
	if root != "var" && root != "local" && !ref.InConsole {
		diag.Extra = Undeclared{m, ref, question != ""}
	}
	return hcl.Diagnostics{diag}
}

// Undeclared is the Extra of the error for a resource or a call that a module refers to and lacks.
type Undeclared struct {
	Module    *Module
	Ref       *expr.Ref
	MayBeTypo bool
}

// MayBeAssumed tells the compiler to keep the reference.
func (Undeclared) MayBeAssumed() {}

func checkResourceRef(ref *expr.Ref, target *Decl) (diags hcl.Diagnostics) {
	rest := address.FromTraversal(ref.Rest)
	repeated := target.Repetition == model.Count || target.Repetition == model.ForEach
	switch {
	case len(rest) == 0:
		return nil
	case repeated && rest[0].Kind == address.Attr:
		diags = diags.Append(syntax.Errorf(ref.SrcRange, "Missing resource instance key",
			"%s has %s, so pick an instance first, as in %[1]s[…]%[3]s.",
			ref.Name, target.Repetition, rest[0]))
	case !repeated && rest[0].Kind != address.Attr:
		diags = diags.Append(syntax.Errorf(ref.SrcRange, "Unexpected resource instance key",
			"%s has neither count nor for_each, so it takes no %s.", ref.Name, rest[0]))
	}
	at := 0
	if rest[0].Kind != address.Attr {
		at = 1
	}
	if at == len(rest) || rest[at].Kind != address.Attr {
		return diags
	}
	return append(diags, checkAttribute(target, rest[at].Name, ref.Rest[at].SourceRange())...)
}

// checkAttribute reports a name that a resource's exact schema lacks.
func checkAttribute(resource *Decl, name string, at hcl.Range) hcl.Diagnostics {
	known := resource.Layout.Schema
	if !resource.Layout.Exact || known == nil || known.ImpliedType().HasAttribute(name) {
		return nil
	}
	names := slices.Collect(maps.Keys(known.ImpliedType().AttributeTypes()))
	return hcl.Diagnostics{syntax.Errorf(at, "Unsupported attribute",
		"%s has no attribute named %q.%s", resource.Type, name, suggest.Question(name, names))}
}

// indexRefs keeps those of a declaration's references that can be checked only
// against another module, or against the providers' versions.
func (m *Module) indexRefs(decl *Decl) {
	for _, ref := range decl.refs() {
		switch target := m.Target(ref); {
		case target == nil || decl.Kind == model.BlockProvider:
		case target.Kind == model.BlockModule && !ref.Uncertain && decl.Kind != model.BlockVariable:
			target.SureReads = append(target.SureReads, ref)
		case target.Layout.Schema != nil && target.Body != nil && len(ref.Rest) > 0 && !ref.InDynamic:
			if diag := checkAgainstSchema(ref, target); diag != nil {
				m.schemaDiags = append(m.schemaDiags, schemaDiag{target.Provider, diag})
			}
		}
	}
}

// schemaDiag holds unless the provider is of another major version than its schema.
type schemaDiag struct {
	provider string
	diag     *hcl.Diagnostic
}

func checkAgainstSchema(ref *expr.Ref, target *Decl) *hcl.Diagnostic {
	path, known := address.FromTraversal(ref.Rest), target.Layout.Schema
	if isKey(path[0]) {
		path = path[1:]
	}
	if known.IndexesSet(path) {
		return syntax.Errorf(ref.SrcRange, "Cannot index a set value", "These blocks are a set, which has no order. Pick with a for, or one().")
	}
	if len(path) == 0 || isKey(path[0]) || ref.Uncertain {
		return nil
	}
	name := path[0].Name
	if known.Attributes[name] != nil || known.Blocks[name] != nil || target.Body.Argument(name) != nil || target.Body.Group(name) != nil {
		return nil
	}
	return syntax.Notef(ref.SrcRange, "Unsupported attribute",
		"%s has no attribute named %q in the bundled schema, so it reads as unknown.%s --schema checks against your own version.",
		target.Type, name, suggest.Question(name, slices.Collect(maps.Keys(known.Attributes))))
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
		if child.Decl("var."+argument.Name) == nil && !child.HasSyntaxError {
			diags = diags.Append(syntax.Errorf(argument.Range, "Unsupported argument", "%s has no variable named %q.%s",
				call.Key, argument.Name, suggest.Question(argument.Name, child.Names(model.BlockVariable))))
		}
	}
	for _, decl := range child.Decls {
		if decl.Kind == model.BlockVariable && decl.Expr == nil && !decl.HasSyntaxError && call.Body.Argument(decl.Name) == nil {
			diags = diags.Append(syntax.Errorf(call.Range, "Missing required argument",
				"The argument %q is required: its variable at %s has no default.",
				decl.Name, syntax.PlaceOf(decl.Range)))
		}
	}
	return diags
}

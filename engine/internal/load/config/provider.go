package config

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// ProviderRef names a provider's configuration within a module.
type ProviderRef struct {
	// Name is the local name. Alias is empty for the default configuration.
	Name, Alias string
	// Instance is the key in OpenTofu's aws.by_region[each.key], compiled in the block's loop, or nil.
	Instance expr.Expr
	Range    hcl.Range
}

func (p ProviderRef) String() string { return strings.TrimSuffix(p.Name+"."+p.Alias, ".") }

// Key is that of the provider block's declaration.
func (p ProviderRef) Key() string { return "provider." + p.String() }

func (p ProviderRef) is(other ProviderRef) bool {
	return p.Name == other.Name && p.Alias == other.Alias
}

// PassedProvider is one entry in a call's providers.
type PassedProvider struct{ InChild, InParent ProviderRef }

// ProviderBlock finds the block that configures a provider for this module, by
// inheritance and through the calls' providers. It gives nils if none does.
func (t *Tree) ProviderBlock(ref ProviderRef) (*Tree, *Decl) {
	decl := t.Decl(ref.Key())
	if decl != nil && (t.Parent == nil || decl.configures() || decl.HasSyntaxError) {
		return t, decl
	}
	if t.Parent == nil {
		return nil, nil
	}
	if outer, ok := t.Call.passed(ref); ok {
		return t.Parent.ProviderBlock(outer)
	}
	switch {
	case decl != nil && (ref.Alias != "" || t.Call.PassedProviders != nil):
		return t, decl
	case ref.Alias != "":
		return nil, nil
	}
	// A default configuration is inherited by the provider's type, whatever its local name.
	return t.Parent.ProviderBlock(ProviderRef{Name: t.Parent.localName(t.providerType(ref.Name))})
}

// passed gives the configuration that a call passes for one of its module's.
func (d *Decl) passed(inChild ProviderRef) (inParent ProviderRef, ok bool) {
	for _, passed := range d.PassedProviders {
		if passed.InChild.is(inChild) {
			return passed.InParent, true
		}
	}
	return inParent, false
}

// configures is false for an empty provider block, which only says that the caller passes one.
func (d *Decl) configures() bool {
	return d.Body != nil && len(d.Body.Arguments)+len(d.Body.Groups) > 0
}

func (m *Module) providerType(name string) string {
	if provider, ok := m.Providers[name]; ok {
		return provider
	}
	return name
}

func (m *Module) localName(provider string) string {
	if m.Providers[provider] == provider {
		return provider
	}
	local := ""
	for name, other := range m.Providers {
		if other == provider && (local == "" || name < local) {
			local = name
		}
	}
	return cmp.Or(local, provider)
}

// providerRef reads aws or aws.east. Its Instance is not yet compiled, and its Name is empty if it is wrong.
func (d *decoder) providerRef(e expr.Expr) ProviderRef {
	ref := ProviderRef{Range: e.Range()}
	if key, ok := e.(*hclsyntax.ObjectConsKeyExpr); ok {
		e = key.Wrapped
	}
	e = unquote(e)
	if index, ok := e.(*hclsyntax.IndexExpr); ok && d.Library.Tofu {
		e, ref.Instance = index.Collection, index.Key
	}
	steps, _ := hcl.AbsTraversalForExpr(e) // there are none after an error
	if len(steps) == 3 && d.Library.Tofu {
		if index, ok := steps[2].(hcl.TraverseIndex); ok {
			steps, ref.Instance = steps[:2], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
		}
	}
	if len(steps) == 0 || len(steps) > 2 || len(steps) == 2 && !isAttribute(steps[1]) {
		d.errorf(ref.Range, "Invalid provider configuration reference", "This must be a provider's name, or its name, a dot and an alias.")
		return ref
	}
	if ref.Name = steps.RootName(); len(steps) == 2 {
		ref.Alias = pathOf(steps)[1].Name
	}
	d.report(checkProviderName(ref.Name, ref.Range)...)
	return ref
}

func (d *decoder) passedProviders(e expr.Expr) {
	object, ok := e.(*hclsyntax.ObjectConsExpr)
	if !ok {
		d.errorf(e.StartRange(), "Invalid expression", "providers must be a map written out in braces. It cannot be worked out.")
		return
	}
	for _, item := range object.Items {
		passed := PassedProvider{d.providerRef(item.KeyExpr), d.providerRef(item.ValueExpr)}
		passed.InParent.Instance = d.compiler.Compile(passed.InParent.Instance)
		if passed.InChild.Name != "" && passed.InParent.Name != "" {
			d.PassedProviders = append(d.PassedProviders, passed)
		}
	}
}

func (d *decoder) provider() {
	d.Provider = d.module.providerType(d.ProviderRef.Name)
	if constraint := literalText(inForce(d.take("version"))); constraint != "" { // the old place for it, which still counts
		d.module.versions[d.Provider] = strings.TrimPrefix(d.module.versions[d.Provider]+", "+constraint, ", ")
	}
	for _, name := range []string{"count", "depends_on", "for_each", "source"} {
		if attr := d.body.Attributes[name]; attr != nil && (name != "for_each" || !d.Library.Tofu) {
			d.errorf(attr.NameRange, "Reserved argument name in provider block", "A provider block cannot have %s.", name)
			d.take(name)
		}
	}
	d.report(checkProviderName(d.ProviderRef.Name, d.Range)...)
	d.refuseBlocks("provider", "lifecycle", "locals")
	d.repetition(&hclsyntax.Body{})
	d.unescape()
	d.Body = d.compiler.Body(d.body, d.Range, expr.Layout{})
	d.needs = d.takeRefs()
	d.errorsIfUsed, d.compiler.Diags = d.compiler.Diags, nil
	d.module.providerBlocks = append(d.module.providerBlocks, d.Decl)
}

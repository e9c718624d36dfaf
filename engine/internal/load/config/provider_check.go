package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// IsUnusedProvider picks a provider block that no resource uses. A plan does not read it, so its errors do not count.
func (c *Config) IsUnusedProvider(decl *Decl) bool {
	return decl.Kind == model.BlockProvider && !c.usedProviders[decl]
}

// checkProviders finds the provider blocks that are used, and checks how each call is given its own.
func (l *loader) checkProviders(tree *Tree) {
	for _, ref := range tree.providerUses {
		_, block := tree.ProviderBlock(ref)
		if block != nil && !l.config.usedProviders[block] {
			l.config.usedProviders[block] = true
			l.report(block.errorsIfUsed...)
		}
		if block == nil && ref.Alias != "" && !tree.expects(ref) {
			l.errorf(ref.Range, "Provider configuration not present", "No provider block has the alias %s, and no call passes it.", ref)
		}
	}
	if tree.Parent == nil {
		return
	}
	if own := slices.IndexFunc(tree.providerBlocks, (*Decl).configures); own >= 0 {
		if at, ok := tree.repeatedOrOrdered(); ok {
			l.errorf(at, "Module is incompatible with count, for_each, and depends_on",
				"%s has a provider block of its own, at %s. Move that to the root module, and pass it in.",
				tree.Path, syntax.PlaceOf(tree.providerBlocks[own].Range))
		}
	}
	for _, passed := range tree.Call.PassedProviders {
		if block := tree.Decl(passed.InChild.Key()); block != nil && block.configures() {
			l.errorf(passed.InChild.Range, "Cannot override provider configuration",
				"%s configures %s itself, at %s.", tree.Call.Key, passed.InChild, syntax.PlaceOf(block.Range))
		}
		if want, got := tree.providerSource(passed.InChild.Name), tree.Parent.providerSource(passed.InParent.Name); want != got &&
			tree.Providers[passed.InChild.Name] != "" && !tree.Parent.HasSyntaxError {
			l.errorf(passed.InParent.Range, "Provider type mismatch", "%s wants %s, and here %s is %s. See required_providers in each.",
				tree.Call.Key, want, passed.InParent.Name, got)
		}
	}
	for _, alias := range tree.aliases {
		if _, passed := tree.Call.passed(alias); !passed && tree.Decl(alias.Key()) == nil && !tree.HasSyntaxError {
			l.errorf(tree.Call.Range, "Missing required provider configuration", "%s needs %s in the call's providers.", tree.Call.Key, alias)
		}
	}
}

// expects reports whether an alias that has no block is reported at the call, or may be in a file that is not at hand.
func (t *Tree) expects(ref ProviderRef) bool {
	if t.Parent != nil {
		if outer, ok := t.Call.passed(ref); ok {
			return outer.Alias == "" || t.Parent.expects(outer)
		}
	}
	return t.HasSyntaxError || slices.ContainsFunc(t.aliases, ref.is)
}

func (m *Module) providerSource(name string) string {
	if m.providerType(name) == "terraform" {
		return "builtin/terraform"
	}
	return cmp.Or(m.namespaces[name], "hashicorp") + "/" + m.providerType(name)
}

// repeatedOrOrdered finds the nearest count, for_each or depends_on among the calls that lead to a module.
func (t *Tree) repeatedOrOrdered() (at hcl.Range, ok bool) {
	for ; t.Parent != nil; t = t.Parent {
		if t.Call.Loop != nil {
			return t.Call.Loop.Range, true
		}
		if len(t.Call.DependsOn) > 0 {
			return t.Call.DependsOn[0].SrcRange, true
		}
	}
	return at, false
}

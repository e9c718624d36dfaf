package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

const lockFile = ".terraform.lock.hcl"

func providerType(source string) string {
	return strings.ToLower(source[strings.LastIndex(source, "/")+1:])
}

// otherMajors finds the providers for which a version constraint, or the lock
// file, rules out the major version of the bundled schema.
func (l *loader) otherMajors() map[string]bool {
	l.config.locked = lockedVersions(l.Files)
	all := []map[string]string{l.config.locked}
	for _, module := range l.config.Modules {
		all = append(all, module.versions)
	}
	other := map[string]bool{}
	for _, versions := range all {
		for provider, constraint := range versions {
			if constraint != "" && !l.Schemas.Covers(provider) &&
				rulesOutMajor(constraint, schema.Version(provider)) {
				other[provider] = true
			}
		}
	}
	return other
}

func lockedVersions(root files.Reader) map[string]string {
	locked := map[string]string{}
	src, _ := root.ReadFile(lockFile) // with no such file nothing is locked
	for _, block := range syntax.ParseConfig(src, lockFile).Blocks {
		if attr := block.Body.Attributes["version"]; attr != nil && len(block.Labels) == 1 {
			locked[providerType(block.Labels[0])] = literalText(attr.Expr)
		}
	}
	return locked
}

func rulesOutMajor(constraint, bundled string) bool {
	wanted, err := version.NewConstraint(constraint)
	have, haveErr := version.NewVersion(bundled)
	if err != nil || haveErr != nil || wanted.Check(have) {
		return false
	}
	// A pin on another release of the same major version does not rule it out.
	return !slices.ContainsFunc(wanted, func(part *version.Constraint) bool {
		named := namedVersion(part)
		return named != nil && named.Segments()[0] == have.Segments()[0] && wanted.Check(named)
	})
}

// namedVersion gives the version after a constraint's operator, or nil.
func namedVersion(part *version.Constraint) *version.Version {
	named, _ := version.NewVersion(strings.TrimLeft(part.String(), "~<>=! ")) // nil after an error
	return named
}

// bundledOwners are the namespaces of the bundled providers. Another's provider of the same name is another provider.
var bundledOwners = []string{"", "hashicorp", "opentofu", "terraform-provider-openstack"}

// AllowsBundled reports whether the lock file and every constraint allow the very version of a provider whose schema is bundled.
func (c *Config) AllowsBundled(provider string) bool {
	isOthers := func(m *Module) bool { return !slices.Contains(bundledOwners, m.namespaces[m.localName(provider)]) }
	return provider != "google-beta" && // it borrows google's schema, and has more
		!slices.ContainsFunc(c.Modules, isOthers) && schema.Meets(schema.Version(provider), c.Constraint(provider))
}

// Constraint joins what the lock file and all modules ask of a provider's version, as in "6.2.0,>= 5.0". It may be empty.
func (c *Config) Constraint(provider string) string {
	all := []string{c.locked[provider]}
	for _, module := range c.Modules {
		if constraint := module.versions[provider]; constraint != "" && !slices.Contains(all, constraint) {
			all = append(all, constraint)
		}
	}
	return strings.TrimPrefix(strings.Join(all, ","), ",")
}

// BundledTypes lists the types of a resource's kind that its provider's bundled schema has.
func (d *Decl) BundledTypes() []string { return schema.BundledTypes(d.Provider, schemaKinds[d.Kind]) }

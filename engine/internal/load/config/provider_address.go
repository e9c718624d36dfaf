package config

import "cmp"

// ProviderAddress gives the full source of the provider with a local name: its registry, owner and type.
func (m *Module) ProviderAddress(name string, tofu bool) string {
	registry := "registry.terraform.io"
	if m.providerType(name) == "terraform" {
		registry = "terraform.io"
	} else if tofu {
		registry = "registry.opentofu.org"
	}
	return cmp.Or(m.hosts[name], registry) + "/" + m.providerSource(name)
}

// ProviderVersion gives the module's own constraint on the provider with a local name, if it has one.
func (m *Module) ProviderVersion(name string) string { return m.versions[m.providerType(name)] }

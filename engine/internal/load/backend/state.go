// Package backend names the state that a root module writes, and the one that a data source reads.
package backend

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// Unknown stands for a setting that cannot be read.
const Unknown = "\x00"

// Config is a backend's type and its settings, by names such as bucket or workspaces.name.
type Config struct {
	Type     string
	Settings map[string]string
}

// Set adds a value under a name. The parts of an object go under longer names, and what is secret is unknown.
func (c Config) Set(name string, value cty.Value) {
	plain, marks := value.Unmark()
	delete(marks, model.Suspected)
	switch {
	case !ctyval.IsPresent(plain) || plain.IsNull():
	case !plain.IsKnown() || len(marks) > 0:
		c.Settings[name] = Unknown
	case plain.Type().IsPrimitiveType():
		c.Settings[name] = expr.Text(plain)
	case !address.IsLeaf(plain):
		for step, part := range address.Elements(plain) {
			if step.Named() {
				c.Set(strings.TrimPrefix(name+"."+step.Name, "."), part)
			} else { // a nested block may be written as a list of one
				c.Set(name, part)
			}
		}
	}
}

// get gives a setting, which is unknown too if what holds it is, or may have more keys than are known.
func (c Config) get(name string) string {
	outer, _, _ := strings.Cut(name, ".")
	for _, holder := range []string{name, outer, "", model.RestKey, outer + "." + model.RestKey} {
		if text := c.Settings[holder]; text == Unknown || holder == name && text != "" {
			return text
		}
	}
	return ""
}

// need is get for a setting that has no default, and so comes from somewhere unseen if it is left out.
func (c Config) need(name string) string { return cmp.Or(c.get(name), Unknown) }

// State is the address of one state.
type State struct {
	Type string
	// Server and Owner are empty where they are left to the environment, and then match any.
	Server, Owner string
	// Store is the bucket or the container, and Name the state's own name in it.
	Store, Name string
}

// IsKnown reports whether all of the address could be read.
func (s State) IsKnown() bool {
	return !slices.ContainsFunc([]string{s.Type, s.Server, s.Owner, s.Store, s.Name}, func(part string) bool { return strings.Contains(part, Unknown) })
}

// MayBe reports whether no known part tells two addresses apart. Two known ones are then the same state.
func (s State) MayBe(other State) bool {
	same := func(a, b string) bool { return a == b || strings.Contains(a+b, Unknown) }
	sameIfSet := func(a, b string) bool { return a == "" || b == "" || same(a, b) }
	return same(s.Type, other.Type) && sameIfSet(s.Server, other.Server) && sameIfSet(s.Owner, other.Owner) &&
		same(s.Store, other.Store) && same(s.Name, other.Name)
}

// State gives the address of a workspace's state. A local one's path starts at dir, which is absolute.
func (c Config) State(workspace, dir string) State {
	workspace = cmp.Or(workspace, "default")
	if workspace == model.UnknownWorkspace {
		workspace = Unknown
	}
	s, isDefault := State{Type: c.Type}, workspace == "default"
	switch c.Type {
	case "s3":
		s.Server = cmp.Or(c.Settings["endpoints.s3"], c.Settings["endpoint"], "aws")
		if s.Store, s.Name = c.need("bucket"), c.need("key"); !isDefault {
			s.Name = path.Join(cmp.Or(c.get("workspace_key_prefix"), "env:"), workspace, s.Name)
		}
	case "gcs":
		s.Store, s.Name = c.need("bucket"), path.Join("/", c.get("prefix"), workspace+".tfstate")
	case "azurerm":
		if s.Store, s.Name = c.need("storage_account_name")+"/"+c.need("container_name"), c.need("key"); !isDefault {
			s.Name += "env:" + workspace
		}
	case "remote", "cloud":
		if isDefault { // no workspace has that name there
			workspace = Unknown
		}
		name := cmp.Or(c.get("workspaces.name"), c.get("workspaces.prefix")+workspace)
		return Workspace(c.get("hostname"), c.get("organization"), name)
	case "local":
		if s.Name = cmp.Or(c.get("path"), "terraform.tfstate"); !isDefault {
			s.Name = path.Join(cmp.Or(c.get("workspace_dir"), "terraform.tfstate.d"), workspace, "terraform.tfstate")
		}
		if !path.IsAbs(s.Name) {
			s.Name = path.Join(dir, s.Name)
		}
		s.Name = path.Clean(s.Name)
	case "consul":
		s.Server, s.Store, s.Name = c.get("address"), workspace, c.need("path")
	case "http":
		s.Name = c.need("address")
	default:
		s.Name = Unknown
	}
	return s
}

// Workspace gives the state of a workspace in HCP Terraform or Terraform Enterprise, which ignore the case of letters.
func Workspace(host, organization, name string) State {
	return State{Type: "cloud", Server: strings.ToLower(host), Owner: strings.ToLower(organization), Name: strings.ToLower(name)}
}

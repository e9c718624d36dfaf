package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// settings reads a terraform block.
func (g *gatherer) settings(body *hclsyntax.Body, override bool) {
	if required := take(body, "required_version"); required != nil {
		g.requiredVersion(required)
	}
	if experiments, ok := take(body, "experiments").(*hclsyntax.TupleConsExpr); ok && len(experiments.Exprs) > 0 && !g.tofu {
		g.errorf(experiments.Range(), "Module uses experimental features", "Only an alpha release of Terraform has experiments.")
	}
	for _, block := range body.Blocks {
		if block.Body == nil {
			continue
		}
		if !override {
			g.checkOnlyOne(block)
		}
		switch {
		case block.Type == "required_providers":
			for _, attr := range syntax.Attributes(block.Body) {
				g.requirement(attr)
			}
		case block.Type == "backend" && len(block.Labels) == 1:
			g.module.Backend, g.module.CloudWorkspace = block.Labels[0], ""
		case block.Type == "cloud":
			g.module.Backend, g.module.CloudWorkspace = "cloud", ""
			for _, nested := range block.Body.Blocks {
				if nested.Type == "workspaces" {
					g.module.CloudWorkspace = literalText(take(nested.Body, "name"))
				}
			}
		}
	}
}

var duplicateSettings = map[string]string{
	"backend":            "Duplicate 'backend' configuration block",
	"cloud":              "Duplicate HCP Terraform configurations",
	"required_providers": "Duplicate required providers configuration",
}

func (g *gatherer) checkOnlyOne(block *hclsyntax.Block) {
	if first := g.firstSetting[block.Type]; first != nil && duplicateSettings[block.Type] != "" {
		g.errorf(block.DefRange(), duplicateSettings[block.Type], "A module has one %s block, and there is one at %s.",
			block.Type, syntax.PlaceOf(first.TypeRange))
		return
	}
	g.firstSetting[block.Type] = block
	if backend, cloud := g.firstSetting["backend"], g.firstSetting["cloud"]; backend != nil && cloud != nil && (block == backend || block == cloud) {
		g.errorf(backend.DefRange(), "Conflicting 'cloud' and 'backend' configuration blocks are present",
			"A module has one of the two, and its cloud block is at %s.", syntax.PlaceOf(cloud.TypeRange))
	}
}

// Followed gives the product, and the minor release of it that tfpeel follows.
func Followed(tofu bool) (product, release string) {
	if tofu {
		return "OpenTofu", "1.11"
	}
	return "Terraform", "1.15"
}

func (g *gatherer) requiredVersion(e expr.Expr) {
	wanted, err := version.NewConstraint(literalText(e))
	if err != nil {
		return
	}
	product, release := Followed(g.tofu)
	ours, newer := version.Must(version.NewVersion(release)), false
	if wanted.Check(ours) || wanted.Check(version.Must(version.NewVersion(release+".99"))) {
		return
	}
	for _, part := range wanted {
		named := namedVersion(part)
		if named != nil && slices.Equal(named.Segments()[:2], ours.Segments()[:2]) && wanted.Check(named) {
			return
		}
		newer = newer || named != nil && named.GreaterThan(ours) && !part.Check(ours)
	}
	g.wantsNewer = g.wantsNewer || newer
	g.module.versionNote = syntax.Notef(e.Range(), fmt.Sprintf("Written for another %s version", product),
		"required_version rules out %s %s, which tfpeel follows. Where the two differ, tfpeel shows what %[2]s does.", product, release)
}

func checkProviderName(name string, at hcl.Range) hcl.Diagnostics {
	foreign := func(r rune) bool { return r != '-' && !unicode.In(r, unicode.L, unicode.N) }
	if !strings.ContainsFunc(name, foreign) && !slices.Contains(strings.Split(name, "-"), "") && name == strings.ToLower(name) {
		return nil
	}
	return hcl.Diagnostics{syntax.Errorf(at, "Invalid provider local name", "A provider's name has only lower-case letters, digits and dashes.")}
}

func (g *gatherer) requirement(attr *hclsyntax.Attribute) {
	m, name := g.module, attr.Name
	g.report(checkProviderName(name, attr.NameRange)...)
	m.Providers[name] = name
	pairs, _ := hcl.ExprMap(attr.Expr) // a bare version string names no source
	constraint := literalText(attr.Expr)
	for _, pair := range pairs {
		switch key, text := literalText(pair.Key), literalText(pair.Value); {
		case key == "source" && text != "":
			m.Providers[name] = providerType(text)
			if parts := strings.Split(strings.ToLower(text), "/"); len(parts) > 1 {
				m.namespaces[name], m.hosts[name] = parts[len(parts)-2], strings.Join(parts[:len(parts)-2], "")
			}
			if strings.HasPrefix(text, "terraform.io/builtin/") && m.Providers[name] != "terraform" {
				g.errorf(pair.Value.Range(), "Invalid dependency on built-in provider", "The only built-in provider is terraform.")
			}
			if strings.HasPrefix(m.Providers[name], "terraform-") {
				g.errorf(pair.Value.Range(), "Invalid provider type", "A source leaves out the terraform-provider- of a repository's name.")
			}
		case key == "version":
			constraint = text
		case key == "configuration_aliases":
			items, _ := hcl.ExprList(pair.Value) // there are none in anything but a list
			for _, item := range items {
				if steps, _ := hcl.AbsTraversalForExpr(syntax.Bare(item.(expr.Expr))); len(steps) == 2 {
					m.aliases = append(m.aliases, ProviderRef{Name: name, Alias: pathOf(steps)[1].Name, Range: item.Range()})
				}
			}
		}
	}
	m.versions[m.Providers[name]] = constraint
}

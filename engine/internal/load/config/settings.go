package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// settings reads a terraform block.
func (g *gatherer) settings(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		switch {
		case block.Body == nil:
		case block.Type == "required_providers":
			g.requirements(block.Body)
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

func (g *gatherer) requirements(body *hclsyntax.Body) {
	for name, attr := range body.Attributes {
		g.module.Providers[name] = name
		pairs, _ := hcl.ExprMap(attr.Expr) // a bare version string names no source
		constraint := literalText(attr.Expr)
		for _, pair := range pairs {
			switch text := literalText(pair.Value); {
			case literalText(pair.Key) == "source" && text != "":
				g.module.Providers[name] = providerType(text)
			case literalText(pair.Key) == "version":
				constraint = text
			}
		}
		g.module.versions[g.module.Providers[name]] = constraint
	}
}

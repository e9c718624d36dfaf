package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// rawDecl is a declaration before compiling, with override files applied. A local is
// given a body with one argument, "value".
type rawDecl struct {
	*Decl
	body *hclsyntax.Body
	// earlierTypes are those that a variable had before overrides. Its default is converted by each in turn.
	earlierTypes []expr.Expr
}

// gatherer collects the declarations of a module's files.
type gatherer struct {
	reporter
	module   *Module
	rawDecls []*rawDecl
	byKey    map[string]*rawDecl
	// statements are the blocks that declare no name.
	statements []*hclsyntax.Block
	// firstSetting holds the first block of each type within the terraform blocks.
	firstSetting map[string]*hclsyntax.Block
	tofu         bool
	// wantsNewer is set if required_version asks for a later release than tfpeel follows.
	wantsNewer bool
}

// blockForm describes one type of top-level block.
type blockForm struct {
	kind   model.BlockKind
	prefix string
	labels int
	// noun, duplicate and noBase are as in Terraform's summaries.
	noun, duplicate, noBase string
}

var blockForms = map[string]blockForm{
	"resource": {model.BlockResource, "", 2, "resource",
		"Duplicate resource %q configuration", "Missing resource to override"},
	"data": {model.BlockData, "data.", 2, "data resource",
		"Duplicate data %q configuration", "Missing data resource to override"},
	"ephemeral": {model.BlockEphemeral, "ephemeral.", 2, "ephemeral resource",
		"Duplicate ephemeral %q configuration", "Missing ephemeral resource to override"},
	"module": {model.BlockModule, "module.", 1, "module instance",
		"Duplicate module call", "Missing module call to override"},
	"variable": {model.BlockVariable, "var.", 1, "variable",
		"Duplicate variable declaration", "Missing base variable declaration to override"},
	"output": {model.BlockOutput, "output.", 1, "output",
		"Duplicate output definition", "Missing base output definition to override"},
	"provider": {model.BlockProvider, "provider.", 1, "provider",
		"Duplicate provider configuration", "Missing base provider configuration for override"},
	"locals": {model.BlockLocal, "local.", 0, "local value",
		"Duplicate local value definition", "Missing base local value definition to override"},
}

// nestedBlocks are types of block that Terraform has, and not at the top of a file.
var nestedBlocks = []string{"backend", "cloud", "lifecycle", "provisioner", "connection", "dynamic", "validation", "precondition", "postcondition"}

// statementDecoders read the types of block that declare no name.
var statementDecoders = map[string]func(*decoder){
	"moved": (*decoder).moved, "removed": (*decoder).removed, "import": (*decoder).importBlock,
	"check": (*decoder).check, "action": (*decoder).action,
}

func (g *gatherer) file(file *syntax.File, override bool) {
	g.report(file.Diags...)
	g.module.HasSyntaxError = g.module.HasSyntaxError || file.Diags.HasErrors()
	g.module.UnparsedRanges = append(g.module.UnparsedRanges, file.Unparsed...)
	blocks := slices.Concat(file.Blocks, file.BrokenBlocks)
	slices.SortStableFunc(blocks, func(a, b *hclsyntax.Block) int { return a.TypeRange.Start.Byte - b.TypeRange.Start.Byte })
	for _, block := range blocks {
		g.block(block, slices.Contains(file.BrokenBlocks, block), override)
	}
}

func (g *gatherer) block(block *hclsyntax.Block, broken, override bool) {
	form, declares := blockForms[block.Type]
	switch {
	case block.Type == "terraform":
		g.settings(block.Body, override)
	case broken && (!declares || len(block.Labels) != form.labels):
	case override && block.Type == "check":
		g.errorf(block.DefRange(), "Can't override check blocks", "An override file cannot hold a check.")
	case override && (block.Type == "moved" || block.Type == "import"):
		g.errorf(block.DefRange(), "Cannot override '"+block.Type+"' blocks", "An override file cannot hold a %s block.", block.Type)
	case statementDecoders[block.Type] != nil:
		g.statements = append(g.statements, block)
	case block.Type == "required_providers":
		g.errorf(block.TypeRange, "Invalid required_providers block", "required_providers belongs inside a terraform block.")
	case slices.Contains(nestedBlocks, block.Type):
		g.errorf(block.TypeRange, "Unsupported block type", "A %s block belongs inside another block. Is there a } too many above it?", block.Type)
	case !declares:
		known := slices.AppendSeq(slices.AppendSeq([]string{"terraform"}, maps.Keys(blockForms)), maps.Keys(statementDecoders))
		g.report(unknownName(block.TypeRange, "block type", block.Type, known))
	case len(block.Labels) < form.labels:
		g.errorf(block.OpenBraceRange, "Missing name for "+block.Type, "A %s block has %d label(s).", block.Type, form.labels)
	case len(block.Labels) > form.labels:
		g.errorf(block.LabelRanges[form.labels], "Extraneous label for "+block.Type, "A %s block has %d label(s).", block.Type, form.labels)
	case slices.ContainsFunc(block.Labels, func(label string) bool { return !model.IsName(label) && !hclsyntax.ValidIdentifier(label) }):
		g.errorf(block.DefRange(), "Invalid "+form.noun+" name",
			"A name begins with a letter or an underscore, and goes on with those, digits and dashes.")
	case form.kind == model.BlockLocal:
		for _, nested := range block.Body.Blocks {
			if !broken {
				g.errorf(nested.TypeRange, fmt.Sprintf("Unexpected %q block", nested.Type),
					"locals holds only assignments. Is an = missing after %s?", nested.Type)
			}
		}
		for _, attr := range syntax.Attributes(block.Body) {
			decl := &Decl{Kind: form.kind, Name: attr.Name, Key: form.prefix + attr.Name, Range: attr.NameRange}
			g.add(&rawDecl{Decl: decl, body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{"value": attr}}}, form, override)
		}
	default:
		decl := &Decl{
			Kind: form.kind, Name: block.Labels[form.labels-1], Key: form.prefix + strings.Join(block.Labels, "."),
			Range: block.DefRange(), HasSyntaxError: broken,
		}
		if form.labels == 2 {
			decl.Type = block.Labels[0]
		}
		if form.kind == model.BlockProvider {
			decl.ProviderRef = ProviderRef{Name: decl.Name, Alias: literalText(take(block.Body, "alias")), Range: decl.Range}
			decl.Name, decl.Key = decl.ProviderRef.String(), decl.ProviderRef.Key()
			override = override && (decl.ProviderRef.Alias != "" || g.byKey[decl.Key] != nil) // a default one is always implied
			g.module.HasProviderBlock = true
		}
		g.add(&rawDecl{Decl: decl, body: block.Body}, form, override)
	}
}

func (g *gatherer) add(d *rawDecl, form blockForm, override bool) {
	base := g.byKey[d.Key]
	switch {
	case override && base == nil && !g.module.HasSyntaxError:
		g.errorf(d.Range, form.noBase, "An override file can change only what another file declares, and none declares %s.", d.Key)
	case override && base != nil:
		g.override(base, d)
	case base != nil:
		summary := strings.Replace(form.duplicate, "%q", `"`+d.Type+`"`, 1)
		g.errorf(d.Range, summary, "%s is already declared at %s.", d.Key, syntax.PlaceOf(base.Range))
	case !override:
		g.rawDecls, g.byKey[d.Key] = append(g.rawDecls, d), d
	}
}

package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	modulesource "github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/model"
)

// repetition reads the meta-arguments that resources and calls share, and leaves
// the compiler inside the block's loop.
func (d *decoder) repetition(lifecycle *hclsyntax.Body) {
	if count, each := d.body.Attributes["count"], d.body.Attributes["for_each"]; count != nil && each != nil {
		d.errorf(each.NameRange, `Invalid combination of "count" and "for_each"`, "A block has one of the two, not both.")
		d.HasSyntaxError = true
	}
	if enabled := lifecycle.Attributes["enabled"]; enabled != nil && d.Library.Tofu {
		d.Repetition, d.Repeat = model.Enabled, d.compiler.Compile(enabled.Expr)
		for _, name := range []string{"count", "for_each"} {
			if other := d.body.Attributes[name]; other != nil {
				d.errorf(other.NameRange, `Invalid combination of "`+name+`" and "enabled"`, "A block has one of the two, not both.")
			}
		}
	} else if enabled != nil {
		d.errorf(enabled.NameRange, "Unsupported argument", "enabled is OpenTofu's. Pass --tofu to read that dialect.")
	}
	take(lifecycle, "enabled")
	if count := d.take("count"); count != nil {
		d.Repetition, d.Repeat = model.Count, d.compiler.Compile(count)
		d.Loop = expr.NewCount(d.Repeat, count.Range())
	}
	if each := d.take("for_each"); each != nil {
		d.Repetition, d.Repeat = model.ForEach, d.compiler.Compile(each)
		d.Loop = expr.NewForEach(d.Repeat, each.Range())
	}
	d.dependsOn()
	if d.Loop != nil {
		d.compiler.Enter(d.Loop)
	}
}

var schemaKinds = map[model.BlockKind]schema.Kind{
	model.BlockResource: schema.Managed, model.BlockData: schema.Data, model.BlockEphemeral: schema.Ephemeral,
}

// resourceHeader reads what references to the resource are checked against.
func (d *decoder) resourceHeader() {
	for _, repetition := range []model.Repetition{model.Count, model.ForEach} {
		if d.body.Attributes[string(repetition)] != nil {
			d.Repetition = repetition
		}
	}
	if chosen := inForce(d.take("provider")); chosen != nil {
		d.ProviderRef = d.providerRef(chosen)
	}
	if d.ProviderRef.Name == "" {
		d.ProviderRef.Name, _, _ = strings.Cut(d.Type, "_")
	}
	d.Provider = d.module.providerType(d.ProviderRef.Name)
	if !slices.ContainsFunc(d.module.providerUses, d.ProviderRef.is) {
		d.module.providerUses = append(d.module.providerUses, d.ProviderRef)
	}
	d.Layout.Provider = d.Provider
	d.Layout.Schema, d.Layout.Exact = d.Schemas.Lookup(d.Provider, schemaKinds[d.Kind], d.Type)
	if d.Layout.Schema == nil && d.Layout.Exact {
		summary := "Invalid resource type"
		if d.Kind == model.BlockData {
			summary = "Invalid data source"
		}
		d.errorf(d.Range, summary, "The provider %s has no type named %q.", d.Provider, d.Type)
	}
}

func (d *decoder) resource() {
	lifecycle := d.takeLifecycle()
	d.repetition(lifecycle)
	d.ProviderRef.Instance = d.compiler.Compile(d.ProviderRef.Instance)
	d.needs = d.takeRefs()
	d.provisioners()
	d.refuseBlocks(strings.Replace(string(d.Kind), "managed", "resource", 1), "locals")
	d.unescape()
	d.Body = d.compiler.Body(d.body, d.Range, d.Layout)
	if d.Kind == model.BlockResource {
		d.Rewrites = slices.DeleteFunc(schema.Rewrites(d.Provider, d.Type), func(r schema.Rewrite) bool {
			return d.Body.Argument(r.Names[0]) == nil && d.Body.Group(r.Names[0]) == nil
		})
	}
	d.needs = append(d.needs, d.takeRefs()...)
	d.lifecycle(lifecycle)
	d.conditions(lifecycle.Blocks, "precondition", "postcondition")
}

func (d *decoder) refuseBlocks(within string, types ...string) {
	for _, block := range d.takeBlocks(types...) {
		d.errorf(block.TypeRange, "Reserved block type name in "+within+" block", "A %s block cannot hold a %s block.", within, block.Type)
	}
}

// unescape opens the _ block, which holds arguments named like meta-arguments.
func (d *decoder) unescape() {
	for _, block := range d.takeBlocks("_") {
		maps.Copy(d.body.Attributes, block.Body.Attributes)
		d.body.Blocks = append(d.body.Blocks, block.Body.Blocks...)
	}
}

func (d *decoder) call() {
	source := inForce(d.take("source"))
	if source == nil {
		d.errorf(d.Range, "Missing required argument", "A module call needs a source.")
	} else {
		d.SourceRange, d.SourceExpr = source.Range(), d.compiler.Compile(source)
		if literal, ok := d.SourceExpr.(*hclsyntax.LiteralValueExpr); ok {
			d.Source, d.SourceExpr = literalText(literal), nil
		}
	}
	if d.Source != "" && !modulesource.MayBeValid(d.Source) {
		d.errorf(d.SourceRange, "Invalid module source address", "A folder starts with ./ or ../, and a registry's module is NAMESPACE/NAME/PROVIDER.")
		d.HasSyntaxError = true
	}
	version := inForce(d.take("version"))
	if literalText(version) != "" && (strings.HasPrefix(d.Source, "./") || strings.HasPrefix(d.Source, "../")) {
		d.errorf(d.SourceRange, "Invalid registry module source address", "Only a module from a registry has a version, and this is a folder.")
	}
	d.VersionExpr = d.compiler.Compile(version)
	d.take("ignore_nested_deprecations")
	lifecycle := d.takeLifecycle()
	if d.repetition(lifecycle); d.Lifecycle.Range.Filename != "" && !d.Library.Tofu {
		d.errorf(d.Lifecycle.Range, "Reserved block type name in module block", "In Terraform a module call has no lifecycle.")
	}
	if providers := inForce(d.take("providers")); providers != nil {
		d.passedProviders(providers)
	}
	d.needs = d.takeRefs()
	d.unescape()
	for _, block := range d.body.Blocks {
		d.errorf(block.TypeRange, "Unsupported block type", "A module call takes only arguments. Is an = missing after %s?", block.Type)
	}
	d.body.Blocks = nil
	d.Body = d.compiler.Body(d.body, d.Range, expr.Layout{})
	d.takeRefs()
	d.inputs = map[string][]*expr.Ref{}
	for _, argument := range d.Body.Arguments {
		d.inputs[argument.Name] = expr.OuterRefs(argument.Expr)
	}
}

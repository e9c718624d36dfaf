package layers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Part is a value for a variable, or for the part of it at a path.
type Part struct {
	Variable string
	Path     address.Path
	Value    cty.Value
}

// Name spells the part in one way, as in disks.data, however it was typed.
func (p Part) Name() string {
	name := p.Variable
	for _, step := range p.Path {
		if step.Named() {
			step = address.Name(step.Name, cty.EmptyObject)
		}
		name += step.String()
	}
	return name
}

// Overrides lists, in order, what a layer puts into the values beneath it.
func (l *Layer) Overrides() (parts []Part) {
	for _, typed := range l.overrides {
		parts = append(parts, typed.Part)
	}
	return parts
}

// declared makes the layer of an environment's vars. A name such as "disks.data" sets only that
// part of the value beneath, so that a later edit of the other parts still counts.
func (r Reader) declared(file string, attrs []*hclsyntax.Attribute, diags hcl.Diagnostics, beneath Stack) *Layer {
	isPart := func(attr *hclsyntax.Attribute) bool { return strings.ContainsAny(attr.Name, ".[") }
	layer := r.Constants(model.LayerDeclared, file, slices.DeleteFunc(slices.Clone(attrs), isPart), slices.Clip(diags))
	if !slices.ContainsFunc(attrs, isPart) {
		return layer
	}
	layer.Over = func(beneath Stack) *Layer { return r.declared(file, attrs, diags, beneath) }
	stack, run := append(slices.Clip(beneath), Entry{Layer: layer}), expr.NewRun(r.Library)
	outerFirst := func(a, b *hclsyntax.Attribute) int { return len(a.Name) - len(b.Name) }
	for _, attr := range slices.SortedStableFunc(slices.Values(attrs), outerFirst) {
		var setting *Setting
		path, err := address.Parse(attr.Name)
		if err == nil {
			typed := override{Part: Part{Variable: path[0].Text(), Path: path[1:]}}
			typed.value, typed.Value, _ = run.Constant(attr.Expr, r.SecretRanges) // diags has its errors
			if layer.overrides = append(layer.overrides, typed); !isPart(attr) {
				continue
			}
			setting, err = r.apply(typed, stack)
		}
		if err != nil {
			layer.Diags = layer.Diags.Append(syntax.Notef(attr.SrcRange, "Saved value not applied", "This has no effect: %v.", err))
			continue
		}
		if history := beneath.History(setting.Name); len(history) > 0 {
			setting.Base = &history[len(history)-1]
			_, isTerm := setting.Base.Expr.(*link.Term)
			setting.SecretsAsUnknown = setting.SecretsAsUnknown || setting.Base.SecretsAsUnknown || isTerm
		}
		setting.Range = attr.SrcRange
		setting.Value, setting.Diags = run.Evaluate(nil, setting.Expr)
		layer.Add(setting)
	}
	return layer
}

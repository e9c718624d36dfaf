package project

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

// withAssumedVariables puts the assumptions about root variables on a stack, as a layer. They only fill
// what the layers beneath leave unknown, so var.env = "stg" does not replace a file's env = "aat".
func (p *Loaded) withAssumedVariables(stack layers.Stack) layers.Stack {
	reader, assumptions := p.layerReader(), p.Inputs.Assumptions
	var over func(beneath layers.Stack) *layers.Layer
	over = func(beneath layers.Stack) *layers.Layer {
		var attributes []*hclsyntax.Attribute
		for _, a := range assumptions {
			decl := reader.Root.Decl(a.Address)
			if a.Variable() == "" || decl == nil || !leavesUnknown(beneath.History(decl.Name), decl.Expr != nil) {
				continue
			}
			at := a.Range
			if at.Filename == "" {
				at.Filename, at.End.Byte = "<assumed value for "+a.Address+">", len(a.Text)
			}
			value := &hclsyntax.LiteralValueExpr{Val: a.Fill(decl.Constraint.Unknown(), nil), SrcRange: at}
			attributes = append(attributes, &hclsyntax.Attribute{Name: decl.Name, Expr: value, SrcRange: at})
		}
		layer := reader.Constants(model.LayerAssumed, "assumed", attributes, nil)
		layer.Over = over
		return layer
	}
	if layer := over(stack); len(layer.Settings) > 0 {
		return stack.With(layer)
	}
	return stack
}

// leavesUnknown is false for a value that is unknown only through an error, or because a guest may not read it.
func leavesUnknown(history []layers.Placed, hasDefault bool) bool {
	if len(history) == 0 {
		return !hasDefault
	}
	winner := history[len(history)-1]
	isWithheld := winner.SecretsAsUnknown && winner.Value.IsMarked()
	return !winner.Value.IsKnown() && !isWithheld && !winner.Diags.HasErrors() && !winner.Layer.HasSyntaxError
}

// Likely gives the text that a root variable such as var.env probably has, going by the environment's name, or nothing.
// It is only for offering: an environment named stg may well have env = "aat".
func (p *Loaded) Likely(variable string) string {
	decl := p.Root.Decl(variable)
	if decl == nil || decl.Kind != model.BlockVariable || p.Environment.Label == model.DefaultEnvironment {
		return ""
	}
	name := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(decl.Name, "-", "_")), "_name")
	lastWord := name[strings.LastIndex(name, "_")+1:]
	takesText := decl.Constraint.Type == cty.String || decl.Constraint.Type == cty.DynamicPseudoType
	if !takesText || !slices.Contains([]string{"env", "environment", "stage", "workspace"}, lastWord) {
		return ""
	}
	return discover.EnvironmentWordIn(p.Environment.Label)
}

package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/model"
)

// computedSupplier gives the attributes that follow from the configuration alone.
type computedSupplier struct{}

// computedType is a type of resource or data source whose provider tfpeel can stand in for.
type computedType struct {
	// compute changes the attributes in place.
	compute func(i *Instance, attrs map[string]cty.Value)
	// exact is set if a plan, too, lacks all that compute leaves unknown.
	exact bool
	// formulas gives the attributes that follow from the block's arguments and its provider block's.
	formulas func(*Instance) map[string]Formula
	// aboutCaller is set for a data source that describes the credentials or the settings of its provider block.
	aboutCaller bool
}

type typeKey struct {
	kind model.BlockKind
	name string
}

var computedTypes map[typeKey]computedType

// The formulas evaluate cells, which lead back to this table, so Go cannot fill it where it is declared.
func init() {
	computedTypes = map[typeKey]computedType{
		{model.BlockResource, "terraform_data"}:         {compute: computeTerraformData, formulas: appliedOutput, exact: true},
		{model.BlockResource, "google_service_account"}: {compute: computeServiceAccount, formulas: fromProvider("project")},
		{model.BlockResource, "aws_acm_certificate"}:    {formulas: certificateDomains},

		{model.BlockData, "aws_iam_policy_document"}: {formulas: awsPolicy},
		{model.BlockData, "google_iam_policy"}:       {formulas: googlePolicy},
		{model.BlockData, "local_file"}:              {formulas: localFile},
		{model.BlockData, "template_file"}:           {formulas: templateFile},
		{model.BlockData, "terraform_remote_state"}:  {formulas: remoteState},

		{model.BlockData, "aws_region"}:            {formulas: awsRegion, aboutCaller: true},
		{model.BlockData, "aws_partition"}:         {formulas: awsPartition, aboutCaller: true},
		{model.BlockData, "aws_caller_identity"}:   {aboutCaller: true},
		{model.BlockData, "azurerm_client_config"}: {formulas: fromProvider("subscription_id"), aboutCaller: true},
		{model.BlockData, "azurerm_subscription"}:  {aboutCaller: true},
		{model.BlockData, "azuread_client_config"}: {aboutCaller: true},
		{model.BlockData, "google_client_config"}:  {formulas: fromProvider("project", "region", "zone"), aboutCaller: true},
		{model.BlockData, "google_project"}:        {aboutCaller: true},
	}
}

func computedFor(i *Instance) computedType { return computedTypes[typeKey{i.Cell.Kind, i.Cell.Type}] }

func (computedSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	compute := computedFor(i).compute
	if compute == nil && len(i.formulas) == 0 {
		return attrs
	}
	byName := attrs.AsValueMap()
	for name, formula := range i.formulas {
		// A state holds what a resource was given, but only what a data source gave the last time.
		stored, has := byName[name]
		if !has || !stored.IsKnown() || i.Cell.Kind == model.BlockData && formula.Value.IsWhollyKnown() {
			byName[name] = formula.Value
		}
	}
	if compute != nil {
		compute(i, byName)
	}
	return cty.ObjectVal(byName)
}

func (computedSupplier) Origin(i *Instance, path address.Path) SuppliedOrigin {
	if !path.Whole() && i.formulas[path[0].Text()].origin.Kind != "" {
		return i.formulas[path[0].Text()].origin
	}
	origin := SuppliedOrigin{Kind: model.FromDefault, Range: i.Cell.Range, Note: "not set"}
	if part, found := address.Follow(i.Value(), path); found && !part.IsNull() {
		origin.Note = "set by the provider while planning"
	}
	return origin
}

// computeTerraformData keeps a stored output only while it equals the input.
func computeTerraformData(i *Instance, attrs map[string]cty.Value) {
	for _, name := range []string{"input", "triggers_replace"} {
		if written := attribute(i.Written, name); !i.KeepsApplied(attrPath(name)) && (!ctyval.IsPresent(written) || written.IsNull()) {
			attrs[name] = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	plain := func(name string) model.Value {
		value, _ := attrs[name].UnmarkDeep()
		return model.Reveal(value)
	}
	switch input := ctyval.Unmarked(attrs["input"]); {
	case input.IsNull():
		attrs["output"] = input
	case !attrs["output"].IsKnown() || !plain("input").Equal(plain("output")):
		attrs["output"] = cty.UnknownVal(input.Type())
	default:
		attrs["output"] = attrs["input"]
	}
	if !attrs["id"].IsKnown() {
		attrs["id"] = attrs["id"].RefineNotNull()
	}
}

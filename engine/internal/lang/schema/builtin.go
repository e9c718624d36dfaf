package schema

import "github.com/zclconf/go-cty/cty"

const builtinProvider = "terraform"

// The built-in provider is spelled out so that a module that uses only its
// types never reads the bundle.
var builtins = map[Kind]map[string]*Block{
	Managed: {"terraform_data": {Attributes: map[string]*Attribute{
		"id":               {Type: cty.String, Computed: true},
		"input":            {Type: cty.DynamicPseudoType, Optional: true},
		"output":           {Type: cty.DynamicPseudoType, Computed: true},
		"triggers_replace": {Type: cty.DynamicPseudoType, Optional: true},
	}}},
	Data: {"terraform_remote_state": {Attributes: map[string]*Attribute{
		"backend":   {Type: cty.String, Required: true},
		"config":    {Type: cty.DynamicPseudoType, Optional: true},
		"defaults":  {Type: cty.DynamicPseudoType, Optional: true},
		"outputs":   {Type: cty.DynamicPseudoType, Computed: true},
		"workspace": {Type: cty.String, Optional: true},
	}}},
}

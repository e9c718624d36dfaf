package schema

import (
	"sync"

	"github.com/zclconf/go-cty/cty"
)

const builtinProvider = "terraform"

// The built-in provider is spelled out so that a module that uses only its
// types never reads the bundle.
var builtins struct {
	once              sync.Once
	data, remoteState *Block
}

func builtin(kind Kind, typeName string) *Block {
	builtins.once.Do(makeBuiltins)
	switch {
	case kind == Managed && typeName == "terraform_data":
		return builtins.data
	case kind == Data && typeName == "terraform_remote_state":
		return builtins.remoteState
	default:
		return nil
	}
}

func makeBuiltins() {
	builtins.data = &Block{Attributes: map[string]*Attribute{
		"id":               {Type: cty.String, Computed: true},
		"input":            {Type: cty.DynamicPseudoType, Optional: true},
		"output":           {Type: cty.DynamicPseudoType, Computed: true},
		"triggers_replace": {Type: cty.DynamicPseudoType, Optional: true},
	}}
	builtins.remoteState = &Block{Attributes: map[string]*Attribute{
		"backend":   {Type: cty.String, Required: true},
		"config":    {Type: cty.DynamicPseudoType, Optional: true},
		"defaults":  {Type: cty.DynamicPseudoType, Optional: true},
		"outputs":   {Type: cty.DynamicPseudoType, Computed: true},
		"workspace": {Type: cty.String, Optional: true},
	}}
}

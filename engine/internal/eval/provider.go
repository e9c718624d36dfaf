package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// provider gives the provider block that applies to an instance. It is nil if there is none, or one for each of several keys.
func (i *Instance) provider() *Instance {
	m := i.Cell.Module
	tree, decl := m.ProviderBlock(i.Cell.ProviderRef)
	if decl == nil {
		return nil
	}
	for m.Tree != tree {
		m = m.Instance.Cell.Module
	}
	cell := &m.Cells[decl.Index]
	if cell.force(); !cell.ready() || cell.Loop != nil || len(cell.Instances) != 1 {
		return nil
	}
	return cell.Instances[0]
}

// maskCredentials goes by names, since no schema for provider blocks is at hand.
func (i *Instance) maskCredentials() {
	i.Written, _ = cty.Transform(i.Written, func(path cty.Path, v cty.Value) (cty.Value, error) { // the function never fails
		if len(path) == 0 || v.IsNull() || v.Type() != cty.String && v.Type() != cty.Number || path.HasPrefix(cty.GetAttrPath("default_tags")) {
			return v, nil
		}
		step, _ := path[len(path)-1].(cty.GetAttrStep) // any other step has no name
		if secret.IsCredential(step.Name) {
			return v.Mark(funcs.Sensitive), nil
		}
		return v, nil
	})
}

// setting finds the first of the blocks that writes an argument. It gives false if none does, as when the environment sets it.
func setting(name string, blocks ...*Instance) (Input, cty.Value, bool) {
	for _, block := range blocks {
		if block == nil {
			continue
		}
		if text, known := block.writtenText(name); text != "" || !known {
			value := block.Written.GetAttr(name)
			return Input{Instance: block, Path: attrPath(name), Copied: true}, value, value.Type() == cty.String || !known
		}
	}
	return Input{}, cty.NilVal, false
}

func (i *Instance) formulaFrom(input Input, value cty.Value) Formula {
	return Formula{Value: value, Expr: i.derived(value, func(address.Path) []Input { return []Input{input} })}
}

// fromProvider copies the arguments of these names from the provider block.
func fromProvider(names ...string) func(*Instance) map[string]Formula {
	return func(i *Instance) map[string]Formula {
		formulas := map[string]Formula{}
		for _, name := range names {
			_, _, isWritten := setting(name, i)
			if input, value, ok := setting(name, i.provider()); ok && !isWritten {
				formulas[name] = i.formulaFrom(input, value)
			}
		}
		return formulas
	}
}

func awsRegion(i *Instance) map[string]Formula {
	input, region, ok := setting("region", i)
	if !ok {
		input, region, ok = setting("name", i)
	}
	if _, _, byEndpoint := setting("endpoint", i); !ok && !byEndpoint {
		input, region, ok = setting("region", i.provider())
	}
	if !ok {
		return nil
	}
	formula := i.formulaFrom(input, region)
	return map[string]Formula{"id": formula, "name": formula, "region": formula}
}

// awsPartitions gives the name and the domain of a partition, by what its regions' names begin with.
var awsPartitions = map[string][2]string{
	"us-gov": {"aws-us-gov", "amazonaws.com"}, "cn": {"aws-cn", "amazonaws.com.cn"}, "eusc-de": {"aws-eusc", "amazonaws.eu"},
	"us": awsStandard, "eu": awsStandard, "ap": awsStandard, "sa": awsStandard, "ca": awsStandard,
	"me": awsStandard, "af": awsStandard, "il": awsStandard, "mx": awsStandard,
}

var awsStandard = [2]string{"aws", "amazonaws.com"}

func awsPartition(i *Instance) map[string]Formula {
	input, region, ok := setting("region", i.provider())
	name, _ := textOf(region)
	words := strings.Split(name, "-")
	partition, listed := awsPartitions[strings.Join(words[:max(len(words)-2, 0)], "-")]
	if !ok || !listed {
		return nil
	}
	reversed := strings.Split(partition[1], ".")
	slices.Reverse(reversed)
	input.Copied = false
	of := func(text string) Formula { return i.formulaFrom(input, cty.StringVal(text).WithSameMarks(region)) }
	return map[string]Formula{
		"id": of(partition[0]), "partition": of(partition[0]),
		"dns_suffix": of(partition[1]), "reverse_dns_prefix": of(strings.Join(reversed, ".")),
	}
}

// IsAboutCaller reports whether an instance is a data source that gives the same in every module with the same provider block.
func (i *Instance) IsAboutCaller() bool {
	return computedFor(i).aboutCaller && i.Written.LengthInt() == 0
}

// SharesProvider reports whether one provider block, with one instance, or none applies to both.
func (i *Instance) SharesProvider(other *Instance) bool {
	_, decl := i.Cell.Module.ProviderBlock(i.Cell.ProviderRef)
	_, otherDecl := other.Cell.Module.ProviderBlock(other.Cell.ProviderRef)
	return decl == otherDecl && (decl == nil || decl.Loop == nil && i.provider() == other.provider())
}

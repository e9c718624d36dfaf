package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// certificateDomains gives the validation options of a certificate that is validated by DNS, with only their domains known.
func certificateDomains(i *Instance) map[string]Formula {
	domain, names := attribute(i.Written, "domain_name"), attribute(i.Written, "subject_alternative_names")
	if !ctyval.IsPresent(domain) {
		return nil
	}
	inputs, values := []Input{{Instance: i, Path: attrPath("domain_name"), Copied: true}}, []cty.Value{domain}
	if ctyval.IsPresent(names) && !names.IsNull() {
		if !names.IsWhollyKnown() || names.IsMarked() || !names.CanIterateElements() {
			return nil
		}
		for step, name := range address.Elements(names) {
			inputs = append(inputs, Input{Instance: i, Path: attrPath("subject_alternative_names").Then(step), Copied: true})
			values = append(values, name)
		}
	}
	from, unknown := map[string]Input{}, cty.UnknownVal(cty.String)
	var options []cty.Value
	for n, value := range values {
		name, _ := textOf(value)
		if name == "" || value.IsMarked() || value.Type() != cty.String {
			return nil
		}
		if _, repeated := from[name]; !repeated {
			from[name] = inputs[n]
			options = append(options, cty.ObjectVal(map[string]cty.Value{
				"domain_name": value, "resource_record_name": unknown, "resource_record_type": unknown, "resource_record_value": unknown,
			}))
		}
	}
	if len(values) > 1 { // the provider adds the domain to the other names
		written := i.Written.AsValueMap()
		written["subject_alternative_names"] = cty.SetVal(values)
		i.Written = cty.ObjectVal(written)
	}
	if method, _ := i.writtenText("validation_method"); method != "DNS" {
		return nil
	}
	set := cty.SetVal(options)
	derived := i.derived(set, func(path address.Path) []Input {
		option, found := address.Follow(set, path[:min(len(path), 1)])
		if name, _ := textOf(attribute(option, "domain_name")); found && name != "" {
			return []Input{from[name]}
		}
		return inputs
	})
	return map[string]Formula{"domain_validation_options": {Value: set, Expr: derived, ofKnownParts: true}}
}

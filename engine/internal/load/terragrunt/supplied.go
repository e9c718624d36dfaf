package terragrunt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// assumable gives an unknown that can be assumed at an address.
func assumable(at hcl.Range, ty cty.Type, path address.Path, why string) *link.Term {
	term := link.New(cty.UnknownVal(ty), at)
	term.Kind, term.Name, term.Note = model.FromUnknown, path.Address(), why
	return term
}

func attributes(names ...string) (path address.Path) {
	for _, name := range names {
		path = append(path, address.Name(name, cty.EmptyObject))
	}
	return path
}

// MayRead reports whether an assumption may be about a unit's own unknowns.
func MayRead(assumption *supplied.Assumption) bool {
	return slices.Contains([]string{"dependency", "get_env", "get_aws", "run_cmd", "sops_decrypt_file", "terragrunt"}, assumption.Pattern[0].Name)
}

// withAssumed puts what is assumed at or below an address over the term that is there.
func (u *Unit) withAssumed(term *link.Term, path address.Path) *link.Term {
	ty := term.Val.Type()
	for _, assumption := range u.Assumptions {
		below, ok := assumption.Match(nil, path)
		if !ok || len(assumption.Pattern) != len(path)+len(below) {
			continue
		}
		if !u.sealed {
			u.Assumed = append(u.Assumed, assumption)
		}
		assumed := link.New(assumption.Value, assumption.Range)
		if ty == cty.String {
			assumed.Val = assumption.Fill(cty.UnknownVal(ty), nil)
		}
		assumed.Kind, assumed.Name, assumed.Note = model.FromAssumed, assumption.Address, "assumed"
		term = put(term, below, assumed)
	}
	return term
}

func put(into *link.Term, path address.Path, value *link.Term) *link.Term {
	if len(path) == 0 {
		return value
	}
	key := path[0].Text()
	part := link.Part{Key: key, KeyRange: value.SrcRange, Term: put(into.Get(key), path[1:], value)}
	return join(into, link.Object([]link.Part{part}, nil, value.SrcRange), replace)
}

// eachBlock gives a name for labelled blocks, in which each has the parts that content gives. The blocks may be nil.
func (u *Unit) eachBlock(blocks *name, content func(block link.Part) []link.Part) *name {
	if blocks == nil {
		return nil
	}
	return &name{at: blocks.at, compute: func() *link.Term {
		all := slices.Clone(u.value(blocks).Elements())
		for i, block := range all {
			all[i].Term = link.Object(content(block), nil, block.SrcRange)
		}
		return link.Object(all, nil, blocks.at)
	}}
}

// dependencies gives each dependency block with its outputs.
func (u *Unit) dependencies(blocks *name) *name {
	return u.eachBlock(blocks, func(block link.Part) []link.Part {
		outputs := u.withAssumed(u.outputs(block), attributes("dependency", block.Key, "outputs"))
		return append(slices.Clip(block.Elements()), link.Part{Key: "outputs", KeyRange: block.KeyRange, Term: outputs})
	})
}

func realOutputs(block link.Part) *link.Term {
	return assumable(block.SrcRange, cty.DynamicPseudoType, attributes("dependency", block.Key, "outputs"), "in the state of another unit")
}

func skipsOutputs(block link.Part) bool {
	return is(block.Get("skip_outputs"), "true") || is(block.Get("enabled"), "false")
}

func (u *Unit) outputs(block link.Part) *link.Term {
	mocks, commands := block.Get("mock_outputs"), block.Get("mock_outputs_allowed_terraform_commands")
	allowed := len(commands.Elements()) == 0 || has(commands, command) || is(block.Get("enabled"), "false")
	if mocks.Plain().IsNull() || !allowed {
		return realOutputs(block)
	}
	mock := link.Of(mocks, mocks.Val)
	mock.Kind, mock.Name, mock.Note = model.FromMock, attributes("dependency", block.Key).Address(), "a mock output"
	return mock
}

// mocksState reports whether a dependency's outputs are mocks that its state would replace.
func mocksState(block link.Part) bool {
	outputs := block.Get("outputs")
	return outputs != nil && outputs.Kind == model.FromMock && !skipsOutputs(block)
}

// noteMocks says which dependencies have mocks in the place of their state.
func (u *Unit) noteMocks() {
	var mocked []string
	var at hcl.Range
	for _, block := range u.value(u.main.names["dependency"]).Elements() {
		if mocksState(block) {
			mocked, at = append(mocked, model.Printable(block.Key)), cmp.Or(at, block.SrcRange)
		}
	}
	if mocked != nil {
		u.notef(at, "Mocks stand for the outputs of "+strings.Join(mocked, ", "),
			"The real outputs are in the state of those units. --assume dependency.%s.outputs.NAME=VALUE gives one.", mocked[0])
	}
}

// withRealOutputs lets a dependency have outputs that its mocks lack, as it may once it is applied.
func withRealOutputs(dependencies *link.Term) *link.Term {
	for _, block := range dependencies.Elements() {
		if outputs := block.Get("outputs"); isMap(outputs) && !outputs.IsOpen() && !skipsOutputs(block) {
			opened := link.Object(outputs.Elements(), realOutputs(block), outputs.SrcRange)
			dependencies = put(dependencies, attributes(block.Key, "outputs"), opened)
		}
	}
	return dependencies
}

// features gives each feature block with its value.
func (u *Unit) features(blocks *name) *name {
	return u.eachBlock(blocks, func(block link.Part) []link.Part {
		return []link.Part{{Key: "value", KeyRange: block.KeyRange, Term: u.feature(block)}}
	})
}

func (u *Unit) feature(block link.Part) *link.Term {
	byDefault := block.Get("default")
	pairs, kind, from := u.Features, model.FromFlag, "--feature "+block.Key
	if len(pairs) == 0 {
		pairs, kind, from = strings.Split(u.Env["TG_FEATURE"], ","), model.FromEnv, "TG_FEATURE"
	}
	for _, pair := range slices.Backward(pairs) {
		written, ok := strings.CutPrefix(pair, block.Key+"=")
		if !ok {
			continue
		}
		value, err := convert.Convert(cty.StringVal(written), byDefault.Plain().Type())
		if err != nil {
			u.errorf(block.SrcRange, "Invalid value for feature", "%s does not suit the type of the default: %v.", from, err)
			return unknown(block.SrcRange)
		}
		set := link.New(value, hcl.Range{})
		set.Kind, set.Name, set.Note = kind, from, "feature "+block.Key
		return set
	}
	if byDefault == nil {
		u.errorf(block.SrcRange, "No value for feature", "It has no default, and --feature does not set it.")
		return unknown(block.SrcRange)
	}
	return byDefault
}

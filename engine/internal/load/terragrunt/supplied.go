package terragrunt

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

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

// dependencies gives each dependency block with its outputs. The blocks may be nil.
func (f *file) dependencies(blocks *name) *name {
	if blocks == nil {
		return nil
	}
	return &name{at: blocks.at, compute: func() *link.Term {
		all := slices.Clone(f.value(blocks).Elements())
		for i, block := range all {
			outputs := link.Part{Key: "outputs", KeyRange: block.KeyRange}
			outputs.Term = f.withAssumed(f.outputs(block), attributes("dependency", block.Key, "outputs"))
			all[i].Term = link.Object(append(slices.Clip(block.Elements()), outputs), nil, block.SrcRange)
		}
		return link.Object(all, nil, blocks.at)
	}}
}

// checkDependencies reports the units that Terragrunt would look for and not find. Mocks do not stand in for those.
func (u *Unit) checkDependencies() {
	check := func(written *link.Term, exists func(absolute string) bool) {
		if name, known := text(written); known && !written.Val.IsMarked() && !exists(absoluteIn(u.main.dir(), name)) {
			u.errorf(written.SrcRange, "Dependency not found", "There is no unit at %s.", u.Files.Name(absoluteIn(u.main.dir(), name)))
		}
	}
	mayExist := func(absolute string) bool {
		_, err := u.Files.Stat(absolute)
		return !errors.Is(err, fs.ErrNotExist)
	}
	mayBeUnit := func(absolute string) bool {
		holds := func(name string) bool { return mayExist(absolute + "/" + name) }
		return slices.ContainsFunc(append([]string{stackFile}, FileNames...), holds) || isFile(u.Files, absolute)
	}
	for _, block := range u.value(u.main.names["dependency"]).Elements() {
		if decided := block.Get("enabled").Plain().IsKnown() && block.Get("skip_outputs").Plain().IsKnown(); decided && !skipsOutputs(block) {
			check(block.Get("config_path"), mayBeUnit)
		}
	}
	for _, f := range u.main.merged() {
		for _, written := range u.value(f.own.members["dependencies"]).Get("paths").Elements() {
			check(written.Term, mayExist)
		}
	}
}

func realOutputs(block link.Part) *link.Term {
	return assumable(block.SrcRange, cty.DynamicPseudoType, attributes("dependency", block.Key, "outputs"), "in the state of another unit")
}

func skipsOutputs(block link.Part) bool {
	return is(block.Get("skip_outputs"), "true") || is(block.Get("enabled"), "false")
}

func (f *file) outputs(block link.Part) *link.Term {
	mocks, commands := block.Get("mock_outputs"), block.Get("mock_outputs_allowed_terraform_commands")
	allowed := len(commands.Elements()) == 0 || has(commands, command) || is(block.Get("enabled"), "false")
	if !allowed {
		mocks = nil
	}
	if linked := f.linkedOutputs(block, mocks); linked != nil {
		return linked
	}
	if mocks.Plain().IsNull() || f.NoMocks && !skipsOutputs(block) {
		return realOutputs(block)
	}
	return asMock(mocks, block)
}

// mocksState reports whether a dependency's output of a name, or with no name any, is a mock that its state would replace.
func mocksState(block link.Part, name string) bool {
	outputs := block.Get("outputs")
	isMock := func(part link.Part) bool { return part.Kind == model.FromMock && (name == "" || part.Key == name) }
	return outputs != nil && !skipsOutputs(block) && (outputs.Kind == model.FromMock || outputs.Root != nil && slices.ContainsFunc(outputs.Parts, isMock))
}

// MockNote begins the summary of the note that noteMocks makes.
const MockNote = "Mocks stand for the outputs of "

// noteMocks says which dependencies have mocks in the place of their state.
func (u *Unit) noteMocks() {
	var mocked []string
	var at hcl.Range
	for _, block := range u.value(u.main.names["dependency"]).Elements() {
		if mocksState(block, "") {
			mocked, at = append(mocked, model.Printable(block.Key)), cmp.Or(at, block.SrcRange)
		}
	}
	if mocked != nil {
		u.notef(at, MockNote+strings.Join(mocked, ", "),
			"The real outputs are in the state of those units. --assume dependency.%s.outputs.NAME=VALUE gives one.", mocked[0])
	}
}

// withRealOutputs lets a dependency have outputs that its mocks lack, as it may once it is applied.
func withRealOutputs(dependencies *link.Term) *link.Term {
	for _, block := range dependencies.Elements() {
		if outputs := block.Get("outputs"); isMap(outputs) && outputs.Root == nil && !outputs.IsOpen() && !skipsOutputs(block) {
			opened := link.Object(outputs.Elements(), realOutputs(block), outputs.SrcRange)
			dependencies = put(dependencies, attributes(block.Key, "outputs"), opened)
		}
	}
	return dependencies
}

package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Dependency is a unit that another is applied after.
type Dependency struct {
	// Name is the label of its block, and is empty for one of the paths of a dependencies block.
	Name string
	// Dir is its folder, as a path in the file system. It is empty if that is unknown.
	Dir string
	// IsRead is set if an expression may read its outputs.
	IsRead bool
	at     hcl.Range
}

// FindDependencies fills in Dependencies for a unit that has only been opened. Folder does so too.
func (u *Unit) FindDependencies() error { return u.do(u.listDependencies) }

func (u *Unit) listDependencies() {
	add := func(name string, written *link.Term, isRead bool) {
		if written == nil {
			return
		}
		dependency := Dependency{Name: name, IsRead: isRead, at: written.SrcRange}
		if target, known := text(written); known && !written.Val.IsMarked() {
			if target = absoluteIn(u.main.dir(), target); IsUnitFile(path.Base(target)) {
				target = path.Dir(target)
			}
			dependency.Dir = u.Files.Path(target)
		}
		u.Dependencies = append(u.Dependencies, dependency)
	}
	for _, block := range u.value(u.main.names["dependency"]).Elements() {
		if !is(block.Get("enabled"), "false") {
			add(block.Key, block.Get("config_path"), (u.namesRead[block.Key] || u.namesRead[""]) && surelyReadsOutputs(block))
		}
	}
	for _, f := range u.main.merged() {
		for _, written := range u.value(f.own.members["dependencies"]).Get("paths").Elements() {
			add("", written.Term, false)
		}
	}
}

func surelyReadsOutputs(block link.Part) bool {
	return block.Get("enabled").Plain().IsKnown() && block.Get("skip_outputs").Plain().IsKnown() && !skipsOutputs(block)
}

// noteRead keeps the name after "dependency" in a reference, as in include.root.dependency.vpc. The empty name stands for all.
func (u *Unit) noteRead(reference address.Path) {
	at := slices.IndexFunc(reference, func(step address.Step) bool { return step.Name == "dependency" })
	if at >= 0 && !u.sealed {
		u.namesRead[append(reference, address.Step{})[at+1].Name] = true
	}
}

// reportDependencyCycle gives Terragrunt's error for Options.Cycle, at the path that leads into it.
func (u *Unit) reportDependencyCycle() {
	at := slices.IndexFunc(u.Dependencies, func(d Dependency) bool { return len(u.Cycle) > 1 && d.Dir == u.Cycle[1] })
	if at < 0 {
		return
	}
	var names []string
	for _, dir := range u.Cycle {
		names = append(names, model.Printable(path.Base(dir)))
	}
	u.errorf(u.Dependencies[at].at, "Found a dependency cycle", "Each of these units depends on the next, so Terragrunt plans none of them: %s.", strings.Join(names, ", "))
}

// linkedOutputs gives the outputs of the unit that a block names, or nil if they are not at hand.
// A mock stands in for one that is wholly unknown, and for one that is missing if the block merges the two.
func (f *file) linkedOutputs(block link.Part, mocks *link.Term) *link.Term {
	root := f.Linked[block.Key]
	if root == nil || root.Evaluation == nil || f.top != f.main || len(root.Outputs) == 0 && !mocks.Plain().IsNull() {
		return nil
	}
	mock := func(name string) *link.Term {
		if term := mocks.Get(name); term != nil && term.Plain().IsKnown() {
			return asMock(term, block)
		}
		return nil
	}
	var parts []link.Part
	for name, output := range root.Outputs {
		term := link.New(output.Value, block.SrcRange)
		if f.hasSecret = f.hasSecret || output.Value.ContainsMarked(); f.SecretRanges != nil {
			term.Val = expr.WithoutSecrets(term.Val)
		}
		term.Kind, term.Name, term.Root, term.Output = model.FromRoot, attributes("dependency", block.Key, "outputs", name).Address(), root, name
		if stand := mock(name); stand != nil && !output.Value.IsKnown() && !f.NoMocks {
			term = stand
		}
		parts = append(parts, link.Part{Key: name, KeyRange: block.SrcRange, Term: term})
	}
	strategy := start(block.Get("mock_outputs_merge_strategy_with_state"))
	merges := strategy != "" && strategy != noMerge || is(block.Get("mock_outputs_merge_with_state"), "true")
	for _, part := range mocks.Elements() {
		if _, has := root.Outputs[part.Key]; !has && mock(part.Key) != nil && (merges || root.MayHaveMore && !f.NoMocks) {
			parts = append(parts, link.Part{Key: part.Key, KeyRange: part.KeyRange, Term: mock(part.Key)})
		}
	}
	slices.SortFunc(parts, func(a, b link.Part) int { return strings.Compare(a.Key, b.Key) })
	var others *link.Term
	if root.MayHaveMore {
		others = realOutputs(block)
	}
	outputs := link.Object(parts, others, block.SrcRange)
	outputs.Root = root
	return outputs
}

func asMock(written *link.Term, block link.Part) *link.Term {
	mock := link.Of(written, written.Val)
	mock.Kind, mock.Name, mock.Note = model.FromMock, attributes("dependency", block.Key).Address(), "a mock output"
	return mock
}

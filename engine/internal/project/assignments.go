package project

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
)

// WithAssignment notes that the edits of some files, by name, are there to carry out an assignment.
func (p *Loaded) WithAssignment(wanted edit.Assignment, names []string) *Loaded {
	changed := p.clone()
	changed.Assignments, changed.assignedIn = append(slices.Clip(p.Assignments), wanted), slices.Concat(p.assignedIn, names)
	return changed
}

// WithoutAssignments gives a copy, yet to be loaded again, without the edits that carry out its Assignments.
func (p *Loaded) WithoutAssignments() *Loaded {
	changed := *p
	changed.Assignments, changed.assignedIn, changed.edits = nil, nil, maps.Clone(p.edits)
	maps.DeleteFunc(changed.edits, func(name, _ string) bool { return slices.Contains(p.assignedIn, name) })
	return &changed
}

// WithoutValues takes back the what-ifs that set a value or change the layers. Assumptions and a workspace stay.
func (p *Loaded) WithoutValues() (_ *Loaded, err error) {
	defer bug.Catch(&err)
	plain := p.WithoutAssignments()
	plain.Inputs.Stack = nil
	plain.HasWhatIfs = p.IsGuest() || len(plain.edits) > 0 || len(p.Options.Assume) > len(p.Typed.Assume) ||
		p.Options.Workspace != cmp.Or(p.Typed.Workspace, p.Environment.Workspace)
	return plain.loadAgain()
}

package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
	"github.com/tfpeel/tfpeel/engine/internal/repo"
	"github.com/tfpeel/tfpeel/model"
)

type (
	// Patch is an edit that has been tried in memory, with what it does. The engine never writes one.
	Patch = repo.Patch
	// PatchedFile is one of its files.
	PatchedFile = repo.PatchedFile
	// Refusal is the error that says why there is no patch.
	Refusal = edit.Refusal
)

// Set gives the smallest patch that makes a constant, typed as text, the value at an address.
// With the name of an environment, no other may change.
func (r *Repository) Set(ctx context.Context, name, address, text string) (Patch, error) {
	patch, err := r.lister.Set(ctx, name, address, text)
	if missing, ok := errors.AsType[*repo.NotFoundError](err); ok {
		err = &AddressError{Address: missing.Address, Nearest: missing.Nearest(), reason: missing.Reason}
	}
	return patch, err
}

// Moves gives the patch that adds moved blocks for the instances that Review finds to be re-keyed.
func (r *Repository) Moves(ctx context.Context, base *Repository, name string, edits model.Edits) (Patch, error) {
	return r.lister.Moves(ctx, base.lister, name, edits)
}

// MovesSince gives the patch that adds moved blocks for the instances that are re-keyed since a snapshot.
func (p *Project) MovesSince(ctx context.Context, before *Snapshot) (Patch, error) {
	return repo.MovesSince(ctx, before.inner(), p.set())
}

// Patch gives the one that writes the values which the project's what-ifs set.
func (p *Project) Patch(ctx context.Context) (Patch, error) { return repo.PatchWhatIfs(ctx, p.set()) }

// WithoutValues takes back the what-ifs that a Patch stands for, and those of layers. It reports whether others remain.
func (p *Project) WithoutValues() (_ *Project, hasWhatIfs bool, _ error) {
	plain, err := p.whatIf(p.loaded().WithoutValues())
	return plain, err == nil && plain.loaded().HasWhatIfs, err
}

// WithValue gives an address a value, in memory: by an override if it is a variable's, by an
// edit if it is written in a file, and otherwise by an assumption.
func (p *Project) WithValue(ctx context.Context, address, text string) (*Project, error) {
	if strings.HasPrefix(address, "var.") {
		return p.WithOverride(address, text)
	}
	value, err := edit.ParseValue(text, p.loaded().Inputs.Library)
	if err != nil {
		return p.WithAssumption(address + "=" + text)
	}
	changed, err := p.whatIf(repo.WithAssignment(ctx, p.set(), edit.Assignment{Address: address, Value: value}, text))
	_, isMissing := errors.AsType[*repo.NotFoundError](err)
	if refusal, ok := errors.AsType[*Refusal](err); isMissing || ok && refusal.CanAssume {
		return p.WithAssumption(address + "=" + text)
	}
	return changed, err
}

// reloadAssignments makes the edits of WithValue again on the files as they are now, so that they hide no change on the disk.
func (p *Project) reloadAssignments() (*Project, error) {
	fresh, err := p.whatIf(p.loaded().WithoutAssignments().Reload())
	for _, wanted := range p.loaded().Assignments {
		if err != nil {
			break
		}
		changed, failure := fresh.whatIf(repo.WithAssignment(context.Background(), fresh.set(), wanted, ""))
		if _, isBug := errors.AsType[*InternalError](failure); failure == nil || isBug { // else it no longer applies
			fresh, err = changed, failure
		}
	}
	return fresh, err
}

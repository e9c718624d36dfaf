package repo

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// Deployed lists the folder's own environments, which are what is deployed from it. It gives none where the
// folder as it was typed is all there is to ask: inputs are named, or it has no environment that adds to it.
func (r *Repository) Deployed(ctx context.Context) ([]model.Environment, error) {
	if _, err := r.Choose(ctx, ""); err != nil || r.typed.NamesInputs() {
		return nil, err
	}
	found, _ := r.search(r.Dir()) // Choose gave the mistakes that bear on this folder
	own, err := r.withWorkspaces(ctx, slices.DeleteFunc(slices.Clone(found), func(e model.Environment) bool { return e.Root != r.Dir() }))
	if len(own) == 1 && !own[0].IsDeclared() && len(own[0].VarFiles) == 0 && own[0].Workspace == "" && !isGivenInputs(own[0]) {
		return nil, err
	}
	return own, err
}

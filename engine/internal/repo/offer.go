package repo

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// Offer is the environments that a user may pick from, in the order of their roots.
type Offer struct {
	Environments []model.Environment
	// Mistakes are those of any tfpeel.hcl. The environments do not depend on them.
	Mistakes error
	// Incomplete is set if evaluating could find workspaces.
	Incomplete bool
	// Only is set if the environments of other names were left out.
	Only bool
	// IsTyped is set if typed inputs take the place of environments, so that there are none to look for.
	IsTyped bool
}

// Offer leaves to CompleteOffer what it can of evaluating. In a root module it gives that one's environments and their alternatives, and elsewhere all below.
// It gives none for a module that has nothing to choose from, which is opened as Terraform would open it. The name is that of --env.
func (r *Repository) Offer(name string) Offer { return r.narrowed(r.offerAll(name, false), name) }

func (r *Repository) offerAll(name string, evaluates bool) Offer {
	if name == "" && (len(r.typed.Inputs) > 0 || r.typed.Plan != "") {
		return Offer{IsTyped: true}
	}
	// Only a list of roots can be shown before it is complete.
	found, isIncomplete, mistakes := r.searchUpTo(r.Dir(), evaluates || !r.DeclaresNothing())
	offer := Offer{Environments: r.inside(found), Mistakes: mistakes}
	own := slices.IndexFunc(offer.Environments, func(e model.Environment) bool { return e.Root == r.Dir() })
	hasRootsBelow := slices.ContainsFunc(offer.Environments, func(e model.Environment) bool { return e.Root != r.Dir() })
	// The top of a Terragrunt repository has a terragrunt.hcl too, which the units below include.
	isPlainModule := own < 0 && !r.DeclaresNothing() && !r.cache.HoldsUnit(r.Dir())
	switch {
	case isPlainModule:
		return Offer{}
	case own < 0 || hasRootsBelow && r.DeclaresNothing():
	case offer.Environments[own].Name != model.DefaultEnvironment:
		offer.Environments = offer.Environments[own].Siblings(offer.Environments)
	default:
		only := offer.Environments[own]
		offer.Environments = only.Siblings(found) // its alternatives may be the folders beside it
		if len(offer.Environments) == 1 && !only.IsDeclared() && mistakes == nil && !only.ReadsWorkspace && !isGivenInputs(only) {
			return Offer{}
		}
	}
	offer.Incomplete = isIncomplete || slices.ContainsFunc(offer.Environments, mayHaveWorkspaces)
	return offer
}

// narrowed keeps one name where a plan is given, since a plan is of one environment.
func (r *Repository) narrowed(offer Offer, name string) Offer {
	if r.typed.Plan == "" {
		return offer
	}
	return offer.Named(name)
}

// CompleteOffer is Offer with an environment for each workspace that a root module knows.
func (r *Repository) CompleteOffer(ctx context.Context, name string) (_ Offer, err error) {
	offer := r.offerAll(name, true)
	offer.Environments, err = r.withWorkspaces(ctx, offer.Environments)
	offer.Incomplete = false
	return r.narrowed(offer, name), err
}

// Named leaves out the environments of any other name. It keeps all for an empty one.
func (o Offer) Named(name string) Offer {
	o.Environments, o.Only = keepNamed(o.Environments, name), name != ""
	return o
}

// OwnFamily lists the folder's own environments and their alternatives, without evaluating.
func (r *Repository) OwnFamily() Offer {
	found, mistakes := r.search(r.Dir())
	return Offer{Environments: familyOf(found, r.Dir()), Mistakes: mistakes}
}

package snapshot

import (
	"context"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
)

// Guarded gives the set for a guest who is not trusted with the host's files or secrets. It shares the snapshots.
func (set *Set) Guarded() *Set {
	switch {
	case set.host != nil:
		return set
	case set.project.ShowsEnv():
		return set.withEnvMasked().Guarded()
	}
	return &Set{project: set.project.ForGuest(set.allSecrets), host: set, results: set.results}
}

// findAllSecrets evaluates each layer to find its secrets. That also completes
// the record of the files that a guest may read.
func (set *Set) findAllSecrets() *redact.Ranges {
	var all []*redact.Ranges
	for layer := range set.project.Inputs.Stack {
		s, err := set.At(context.Background(), layer)
		if bug.Is(err) {
			panic(err) // the secrets are not all known, so what needs them must fail
		}
		if err == nil && !set.project.Options.ShowSensitive {
			all = append(all, s.secrets())
		}
	}
	return redact.Union(all...)
}

// Served is a project that guests share, and that the host replaces when its files change.
type Served struct {
	budget *expr.Budget
	newest atomic.Pointer[Set]
}

// Serve offers a project to guests, within a budget.
func Serve(set *Set, budget *expr.Budget) *Served {
	s := &Served{budget: budget}
	s.Replace(set)
	return s
}

// Replace offers another version.
func (s *Served) Replace(set *Set) {
	guest := *set.Guarded()
	guest.served, guest.project = s, guest.project.WithBudget(s.budget)
	s.newest.Store(&guest)
}

// Newest gives a guest's view of the newest version.
func (s *Served) Newest() *Set { return s.newest.Load() }

// reload puts a guest's what-ifs and edits on the newest version.
func (s *Served) reload(guest *Set) (*Set, error) {
	newest := s.Newest()
	switch {
	case newest.host == guest.host:
		return guest, nil
	case !guest.project.HasWhatIfs:
		return newest, nil
	}
	changed, err := newest.project.WithWhatIfsOf(guest.project)
	if err != nil {
		return nil, err
	}
	return newest.Of(changed), nil
}

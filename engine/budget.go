package engine

import (
	"sync/atomic"
	"time"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// Budget bounds what the expressions, what-ifs and edits of all of a server's guests take together.
type Budget struct{ shared expr.Budget }

// NewBudget refuses large evaluations as the process's live heap nears a number of bytes, and all at that number.
// It gives each evaluation a time limit, and keeps the long ones to half the processors.
func NewBudget(memory int64, work time.Duration) *Budget {
	return &Budget{expr.Budget{Memory: memory, Time: work}}
}

// Served is a project that guests share, and that the host replaces when its files change.
type Served struct {
	budget *expr.Budget
	newest atomic.Pointer[Project]
}

// Serve offers a project to guests, within the budget.
func (b *Budget) Serve(p *Project) *Served {
	s := &Served{budget: &b.shared}
	s.Replace(p)
	return s
}

// Replace offers another version. Guests who have an earlier one get it from Project.Reload.
func (s *Served) Replace(p *Project) {
	guest := *p.Guarded()
	library := *guest.inputs.Library
	guest.served, guest.inputs.Library, library.Budget = s, &library, s.budget
	s.newest.Store(&guest)
}

// Guarded gives the newest version, as Project.Guarded does.
func (s *Served) Guarded() *Project { return s.newest.Load() }

// reload puts a guest's what-ifs and edits on the newest version.
func (s *Served) reload(p *Project) (*Project, error) {
	newest := s.Guarded()
	switch {
	case newest.host == p.host:
		return p, nil
	case p.results == p.host.results:
		return newest, nil
	}
	fresh := newest.clone()
	fresh.options.Workspace, fresh.options.Assume = p.options.Workspace, p.options.Assume
	fresh.inputs.Stack, fresh.edits = p.inputs.Stack, p.edits
	return fresh.loadAgain()
}

func (p *Project) budget() *expr.Budget {
	if p.served == nil {
		return nil
	}
	return p.served.budget
}

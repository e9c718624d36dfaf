package engine

import (
	"time"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
)

// Guarded gives the project for a guest who is not trusted with the host's files
// or secrets. It shares p's snapshots. Its console, what-ifs and edits can read
// only the files that p's configuration reads, and no sensitive value.
func (p *Project) Guarded() *Project { return (*Project)(p.set().Guarded()) }

// Budget bounds what the expressions, what-ifs and edits of all of a server's guests take together.
type Budget struct{ shared expr.Budget }

// NewBudget refuses large evaluations as the process's live heap nears a number of bytes, and all at that number.
// It gives each evaluation a time limit, and keeps the long ones to half the processors.
func NewBudget(memory int64, work time.Duration) *Budget {
	return &Budget{expr.Budget{Memory: memory, Time: work}}
}

// Served is a project that guests share, and that the host replaces when its files change.
type Served snapshot.Served

// Serve offers a project to guests, within the budget.
func (b *Budget) Serve(p *Project) *Served { return (*Served)(snapshot.Serve(p.set(), &b.shared)) }

// Replace offers another version. Guests who have an earlier one get it from Project.Reload.
func (s *Served) Replace(p *Project) { (*snapshot.Served)(s).Replace(p.set()) }

// Guarded gives the newest version, as Project.Guarded does.
func (s *Served) Guarded() *Project { return (*Project)((*snapshot.Served)(s).Newest()) }

package engine

import (
	"context"
	"iter"

	"github.com/tfpeel/tfpeel/engine/internal/repo"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Revision is a commit, with how it differs from its child.
type Revision = repo.Revision

// HistoryEntry is a commit that changed a value, or a gap.
type HistoryEntry struct {
	model.HistoryEntry
	// Snapshot traces the value as of the commit, or as of its parent for a removal.
	// It is nil for a gap, and where it would show what became a secret later.
	Snapshot *Snapshot
}

// History calls found for each of the revisions, which are newest first, at which the value at an address changed in the
// project's environment. It leaves out the what-ifs, refuses a guest, and needs no git. An error from found ends it.
func (p *Project) History(ctx context.Context, address string, revisions iter.Seq[Revision], found func(HistoryEntry) error) error {
	r, err := p.Repository()
	if err != nil {
		return err
	}
	return r.History(ctx, p.loaded().Environment, address, revisions, func(entry model.HistoryEntry, s *snapshot.Snapshot) error {
		return found(HistoryEntry{entry, (*Snapshot)(s)})
	})
}

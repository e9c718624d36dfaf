package repo

import (
	"iter"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/project"
)

// upcoming is a revision that the walk has yet to visit.
type upcoming struct {
	Revision
	cache func() *project.Cache
	// isSearched is set if a search has been started in it, which its cache will keep.
	isSearched bool
}

// These bound memory. Each upcoming revision holds a list of its files.
const mostUpcoming, searchesAhead = 64, 2

// searchedAhead holds revisions back, so that the next searches which the walk is likely to need run beside it.
func (h *history) searchedAhead(revisions iter.Seq[Revision]) iter.Seq[upcoming] {
	return func(yield func(upcoming) bool) {
		var searches sync.WaitGroup
		defer searches.Wait()
		var queue []upcoming
		searching := 0
		for revision := range revisions {
			last := h.last
			revision.Files = sync.OnceValue(revision.Files)
			next := upcoming{revision, sync.OnceValue(func() *project.Cache { return last.cache.At(revision.Files()) }), last.mayBeListedOtherwiseIn(revision)}
			if queue = append(queue, next); next.isSearched || len(queue) > 1 {
				revision.Files() // the files cannot be asked for once the next revision is taken
			}
			if next.isSearched {
				searching++
				searches.Go(func() { _, _ = last.with(next.cache()).search(last.environment.Root) }) // the walk meets any error again
			}
			for len(queue) > 0 && (!queue[0].isSearched || len(queue) > mostUpcoming || searching > searchesAhead) {
				if queue[0].isSearched {
					searching--
				}
				if !yield(queue[0]) {
					return
				}
				queue[0], queue = upcoming{}, queue[1:]
			}
		}
		for _, next := range queue {
			if !yield(next) {
				return
			}
		}
	}
}

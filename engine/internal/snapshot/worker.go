package snapshot

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// worker answers one question at a time, and keeps the indexes that they build.
type worker struct {
	turn  *semaphore.Weighted
	query *query.Query
}

func newWorker() worker { return worker{turn: semaphore.NewWeighted(1)} }

// NewQuery gives a query that belongs to no worker, so that a slow question holds up nobody else.
func (s *Snapshot) NewQuery(run *expr.Run) *query.Query {
	return query.New(trace.New(s.result, run), s.policy, s.secrets)
}

// AskPoint runs a question about one place.
func AskPoint[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return ask(ctx, s, &s.pointQueries, question)
}

// AskAll runs a question about the whole configuration.
func AskAll[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return ask(ctx, s, &s.globalQueries, question)
}

func ask[T any](ctx context.Context, s *Snapshot, w *worker, question func(*query.Query) T) (answer T, err error) {
	if err := w.turn.Acquire(ctx, 1); err != nil {
		return answer, err
	}
	defer w.turn.Release(1)
	if w.query == nil {
		w.query = cmp.Or(s.warm.Swap(nil), s.NewQuery(expr.NewRun(s.result.Library)))
		w.query.Run.NeverRefused = true
	}
	err = w.query.Run.Do(ctx, func() { answer = question(w.query) })
	return answer, err
}

package engine

import (
	"cmp"
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// worker answers one question at a time, and keeps the indexes that they build.
type worker struct {
	mu    ctxMutex
	query *query.Query
}

func (s *Snapshot) policy() redact.Policy { return s.shown }

func (s *Snapshot) newQuery(run *expr.Run) *query.Query {
	return query.New(trace.New(s.result, run), s.policy(), s.secrets)
}

// queryPoint runs a question about one place.
func queryPoint[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return queryWith(ctx, s, &s.pointQueries, question)
}

// queryAll runs a question about the whole configuration.
func queryAll[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return queryWith(ctx, s, &s.globalQueries, question)
}

func queryWith[T any](ctx context.Context, s *Snapshot, w *worker, question func(*query.Query) T) (answer T, err error) {
	if err := w.mu.Lock(ctx); err != nil {
		return answer, err
	}
	defer w.mu.Unlock()
	if w.query == nil {
		w.query = cmp.Or(s.warm.Swap(nil), s.newQuery(expr.NewRun(s.result.Library)))
		w.query.Run.NeverRefused = true
	}
	err = w.query.Run.Do(ctx, func() { answer = question(w.query) })
	return answer, err
}

// ctxMutex is a lock that a caller can give up waiting for.
type ctxMutex chan struct{}

func newCtxMutex() ctxMutex { return make(ctxMutex, 1) }

func (m ctxMutex) Lock(ctx context.Context) error {
	select {
	case m <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m ctxMutex) Unlock() { <-m }

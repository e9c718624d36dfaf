package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
)

// The old names, until their callers have moved.

func ask[T any](ctx context.Context, s *Snapshot, question func(*explain.Explainer) T) (T, error) {
	return queryPoint(ctx, s, func(q *query.Query) T { return question(explain.New(q)) })
}

func survey[T any](ctx context.Context, s *Snapshot, question func(*explain.Explainer) T) (T, error) {
	return queryAll(ctx, s, func(q *query.Query) T { return question(explain.New(q)) })
}

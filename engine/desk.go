package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// desk answers one question at a time, and keeps the indexes that they build.
type desk struct {
	turn      turn
	explainer *explain.Explainer
}

func (s *Snapshot) newExplainer(run *expr.Run) *explain.Explainer {
	return &explain.Explainer{Tracer: trace.New(s.result, run), Reveal: s.project.options.ShowSensitive, Secrets: s.secrets}
}

// ask runs a question about one place.
func ask[T any](ctx context.Context, s *Snapshot, question func(*explain.Explainer) T) (T, error) {
	return askAt(ctx, s, &s.near, question)
}

// survey runs a question about the whole configuration.
func survey[T any](ctx context.Context, s *Snapshot, question func(*explain.Explainer) T) (T, error) {
	return askAt(ctx, s, &s.wide, question)
}

func askAt[T any](ctx context.Context, s *Snapshot, d *desk, question func(*explain.Explainer) T) (answer T, err error) {
	if err := d.turn.take(ctx); err != nil {
		return answer, err
	}
	defer d.turn.give()
	if d.explainer == nil {
		if d.explainer = s.first.Swap(nil); d.explainer == nil {
			d.explainer = s.newExplainer(expr.NewRun(s.result.Library))
		}
	}
	err = d.explainer.Run.Do(ctx, func() { answer = question(d.explainer) })
	return answer, err
}

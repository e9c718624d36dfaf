package cli

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func layers(ctx context.Context, q *query) error {
	last, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	effects := make([]report.LayerEffect, last.Layer+1)
	var previous *engine.Snapshot
	for index := range effects {
		snapshot, err := q.project.At(ctx, index)
		if err != nil {
			return err
		}
		effects[index] = report.LayerEffect{
			Layer:     q.project.Layers()[index],
			Instances: snapshot.Instances,
			Errors:    count(snapshot.Diagnostics, model.Error),
		}
		if previous != nil {
			effects[index].Changes = engine.Diff(previous, snapshot)
		}
		previous = snapshot
	}
	for _, setting := range q.project.Settings() {
		if setting.Layer < len(effects) {
			effects[setting.Layer].Settings = append(effects[setting.Layer].Settings, setting)
		}
	}
	return q.out.Layers(last, effects)
}

package cli

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func layersCommand() command {
	return command{
		name: "layers", summary: "List the layers in order, and what each one changes",
		examples: []string{"layers -var-file=common.tfvars -var-file=prod.tfvars"},
		answer:   layers,
	}
}

func layers(ctx context.Context, q *query) error {
	effects := make([]report.LayerEffect, q.snapshot.Layer+1)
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
	return q.out.Layers(q.snapshot, effects)
}

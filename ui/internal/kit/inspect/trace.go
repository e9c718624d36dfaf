package inspect

import (
	"context"
	"maps"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// tracedLeaf explains a row's leaf, or the first leaf of its collection.
type tracedLeaf struct {
	model.Provenance
	path string
}

func (r row) isTraceable() bool { return r.change != model.Removed && r.unlisted == 0 }

// tracedAt is nil until the row has been on screen and traced.
func (l *leafList) tracedAt(r row) *tracedLeaf {
	if !r.isTraceable() {
		return nil // Another row may have its path.
	}
	if r.reason != nil && l.traced[r.path] == nil {
		l.traced[r.path] = &tracedLeaf{*r.reason, r.path}
	}
	return l.traced[r.path]
}

// trace asks about the visible leaves, and the selected collection, that have no provenance yet.
func (l *leafList) trace(visible []row) {
	var rows []row
	for _, r := range visible {
		if l.tracedAt(r) == nil && r.isTraceable() && (!r.folds || r.path == l.selected().path) {
			rows = append(rows, r)
		}
	}
	trace := l.subject.Trace
	if len(rows) == 0 || trace == nil || l.tracing {
		return
	}
	l.tracing = true
	l.cancel = view.Run(l.shell, func(ctx context.Context) (map[string]*tracedLeaf, error) {
		found := make(map[string]*tracedLeaf, len(rows))
		for _, r := range rows {
			for rest, leaf := range r.value.Leaves() {
				provenance := present.Tidy(firstOrError(trace(ctx, r.path+rest)))
				provenance.Value = leaf
				found[r.path] = &tracedLeaf{provenance, r.path + rest}
				break
			}
		}
		return found, nil
	}, func(found map[string]*tracedLeaf, err error) {
		maps.Copy(l.traced, found)
		l.tracing = err != nil
		if err != nil {
			l.shell.Fail(err)
		}
	})
}

// firstOrError turns an error into a chain that says so, as one leaf's error must
// not hide the origins of the others.
func firstOrError(found []model.Provenance, err error) model.Provenance {
	if err != nil {
		step := model.Step{Kind: model.StepSkipped, Text: "cannot be traced: " + err.Error(), Layer: model.NoLayer}
		return model.Provenance{Steps: []model.Step{step}}
	}
	return widget.At(found, 0)
}

package inspect

import (
	"context"
	"maps"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// provenance is nil until the leaf has been on screen and traced.
func (l *leafList) provenance(leaf leaf) *model.Provenance {
	if leaf.reason != nil {
		return leaf.reason
	}
	if leaf.change == model.Removed {
		return nil // Another leaf may have its path now.
	}
	return l.traced[leaf.path]
}

// trace asks about those of the visible leaves that have no provenance yet.
func (l *leafList) trace(visible []*leaf) {
	var paths []string
	for _, leaf := range visible {
		if l.provenance(*leaf) == nil && leaf.change != model.Removed {
			paths = append(paths, leaf.path)
		}
	}
	trace, asked := l.subject.Trace, strings.Join(paths, "\n")+"\n"
	if len(paths) == 0 || trace == nil || asked == l.asked {
		return
	}
	l.cancel()
	l.asked = asked
	l.cancel = view.Run(l.shell, func(ctx context.Context) (map[string]*model.Provenance, error) {
		found := make(map[string]*model.Provenance, len(paths))
		for _, path := range paths {
			found[path] = firstOrError(trace(ctx, path))
		}
		return found, nil
	}, func(found map[string]*model.Provenance, err error) {
		maps.Copy(l.traced, found)
		if err != nil {
			l.shell.Fail(err)
		}
	})
}

// firstOrError turns an error into a chain that says so, as one leaf's error must
// not hide the origins of the others.
func firstOrError(found []model.Provenance, err error) *model.Provenance {
	switch {
	case err != nil:
		step := model.Step{Kind: model.StepSkipped, Text: "cannot be traced: " + err.Error(), Layer: model.NoLayer}
		return &model.Provenance{Steps: []model.Step{step}}
	case len(found) == 0:
		return &model.Provenance{}
	}
	return &found[0]
}

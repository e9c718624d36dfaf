package session

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Baseline is what a scene is marked against: the layer below, the project before a what-if,
// another environment, or anything else that yields changes. The zero value marks nothing.
type Baseline struct {
	// Cause says so on the screen.
	Cause string
	// IsAlternative is as in [view.Scene].
	IsAlternative bool
	// Changes runs off the UI goroutine.
	Changes func(context.Context, *engine.Snapshot) (view.Changes, error)

	// lasting is set if the marks are the same whenever the user comes to the layer.
	lasting bool
}

// Against marks what differs from the snapshot that evaluate gives.
func Against(cause string, compare view.Comparer, evaluate func(context.Context) (*engine.Snapshot, error)) Baseline {
	return Baseline{Cause: cause, Changes: func(ctx context.Context, after *engine.Snapshot) (view.Changes, error) {
		before, err := evaluate(ctx)
		if err != nil {
			return view.Changes{}, err
		}
		return view.Between(ctx, compare, before, after)
	}}
}

// LayerBelow marks what the stack's own top layer changes. The defaults have no marks.
func (s Stack) LayerBelow() (baseline Baseline) {
	if below := s.clamped().Layer - 1; below >= 0 {
		baseline = Against("compared with "+draw.LayerTag(below), engine.Diff, Stack{s.Project, below}.snapshot)
	}
	baseline.lasting = true
	return baseline
}

// SetBase marks every scene from now on against a revision, or for nil stops doing so.
func (s *Session) SetBase(base *host.Revision) {
	s.Base, s.finished = base, map[int]*view.Scene{}
	s.evaluate(Baseline{})
}

// ShowsPlan reports whether the marks are a real plan's. It is of the whole stack, with no what-if.
func (s *Session) ShowsPlan() bool {
	return s.Base == nil && s.Project.HasPlan() && s.Layer == s.LastLayer() && len(s.WhatIfs) == 0
}

// overrule gives the baseline that holds whatever the user last did, if there is one.
func (s *Session) overrule(baseline Baseline) Baseline {
	switch {
	case s.Base != nil:
		return s.againstBase()
	case s.ShowsPlan():
		return Baseline{Cause: "the plan", Changes: view.Planned, lasting: true}
	}
	return baseline
}

func (s *Session) againstBase() Baseline {
	base, stack := s.Base, s.Stack
	return Baseline{Cause: "against " + base.Name, lasting: true, Changes: func(ctx context.Context, after *engine.Snapshot) (view.Changes, error) {
		repository, err := stack.Project.Repository()
		if err != nil {
			return view.Changes{}, err
		}
		var changes view.Changes
		err = base.Read(ctx, func(files fs.FS) error {
			switch earlier, err := repository.At(files).LoadLike(ctx, stack.Project); {
			case errors.Is(err, engine.ErrNoModule), errors.Is(err, fs.ErrNotExist):
				changes, err = view.Predict(ctx, nil, after)
				return err
			case err != nil:
				return errors.New("cannot load " + base.Name + ": " + err.Error())
			default:
				changes, err = stack.predictFrom(ctx, earlier, after)
				return err
			}
		})
		if base.Review != nil {
			changes.Whole = func(ctx context.Context) (model.RepositoryReview, error) { return base.Review(ctx, repository) }
		}
		return changes, err
	}}
}

// predictFrom compares with an earlier version of the project, up to the last layer that the stack has too.
func (s Stack) predictFrom(ctx context.Context, earlier *engine.Project, after *engine.Snapshot) (view.Changes, error) {
	s, same := s.clamped(), Stack{earlier, allLayers}
	if s.Layer < s.LastLayer() {
		applied := s.Project.Layers()[:s.Layer+1]
		for _, layer := range earlier.Layers() {
			if slices.ContainsFunc(applied, func(l model.Layer) bool { return l.Name == layer.Name }) {
				same.Layer = layer.Index
			}
		}
	}
	before, err := same.snapshot(ctx)
	if err != nil {
		return view.Changes{}, err
	}
	return view.Predict(ctx, before, after)
}

package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// prepare evaluates what one key leads to: the environments and the layers on either side. Each project keeps its
// snapshots, so the key then finds them done, or waits for the work that is under way.
func (s *Session) prepare() {
	if s.Ahead == nil {
		return
	}
	stack, all, at := s.Stack, s.Environments(), s.indexOf(s.Environment)
	var neighbours []view.Environment
	if len(all) > 1 && at >= 0 {
		neighbours = []view.Environment{all[(at+1)%len(all)], all[(at+len(all)-1)%len(all)]}
	}
	work := func(ctx context.Context) (opened []*engine.Project, _ error) {
		var failures []error
		for n, layer := range []int{stack.Layer - 1, stack.Layer + 1} {
			if n < len(neighbours) && ctx.Err() == nil {
				project, err := neighbours[n].Open()
				if err == nil {
					opened = append(opened, project)
					_, err = Stack{project, allLayers}.snapshot(ctx)
				}
				failures = append(failures, err)
			}
			if layer >= 0 && layer <= stack.LastLayer() {
				_, err := stack.Project.At(ctx, layer)
				failures = append(failures, err)
			}
		}
		return slices.Insert(opened, 0, stack.Project), errors.Join(failures...)
	}
	s.Prepared = nil
	// The runner reports a bug. Any other failure is told when the user goes there.
	s.preparing.Replace(view.Run(s.Ahead, work, func(opened []*engine.Project, _ error) {
		s.Prepared = opened
		s.Evaluated()
	}))
}

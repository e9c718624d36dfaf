// Package session holds what the user is exploring: a project, its what-ifs and
// the chosen layer. It evaluates them in the background into scenes, and knows
// nothing of keys or drawing.
package session

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// allLayers is the Layer of a whole stack.
const allLayers = -1

// Stack is a project with its layers applied up to Layer. A negative Layer means all of them.
type Stack struct {
	Project *engine.Project
	Layer   int
}

// LastLayer gives the index of the project's top layer.
func (s Stack) LastLayer() int { return len(s.Project.Layers()) - 1 }

func (s Stack) clamped() Stack {
	if s.Layer < 0 || s.Layer > s.LastLayer() {
		s.Layer = s.LastLayer()
	}
	return s
}

// Evaluate fills in a scene, except for its changes and findings.
func (s Stack) Evaluate(ctx context.Context, scene *view.Scene) error {
	snapshot, err := s.Project.At(ctx, s.clamped().Layer)
	if err != nil {
		return err
	}
	scene.Project, scene.Snapshot, scene.Problems = s.Project, snapshot, view.IndexProblems(snapshot.Diagnostics)
	for block := range snapshot.Root.All() {
		if block.State == model.Waiting && (block.IsResource() || block.Kind == model.BlockModule) {
			scene.Waiting++
		}
	}
	return nil
}

// State is what the user has asked for. The scene on screen lags behind it while the engine works.
type State struct {
	Stack
	// WhatIfs lists those in force, the oldest first.
	WhatIfs []Applied
	// ReloadError, if set, is why the project is older than the files on disk.
	ReloadError *ReloadError
}

// Session must be used on the UI goroutine, where it also calls its functions. Only its methods change State.
type Session struct {
	State
	Runner view.Runner
	// Show gets each scene: when it is evaluated, again with its changes, and again with its findings.
	Show func(*view.Scene)
	Fail func(error)
	// Evaluated follows each evaluation, which may have read more of the project's files.
	Evaluated func()

	finished map[int]*view.Scene // by layer, so that returning to one costs nothing
	queue    []WhatIf            // the one being applied, then those asked for meanwhile

	evaluating, applying, reloading jobs.Latest
}

// Reset starts over from a scene that the caller shows, dropping what-ifs and unfinished work.
func (s *Session) Reset(scene *view.Scene) {
	s.applying.Replace(nil)
	s.reloading.Replace(nil)
	s.State = State{Stack: Stack{scene.Project, scene.Snapshot.Layer}}
	s.finished, s.queue = map[int]*view.Scene{}, nil
	s.annotate(scene, s.layerBelow())
}

// SetLayer shows a layer, marking what differs from the one below it.
func (s *Session) SetLayer(layer int) {
	s.Stack = Stack{s.Project, layer}.clamped()
	if scene := s.finished[s.Layer]; scene != nil {
		s.evaluating.Replace(nil)
		s.Show(scene)
		return
	}
	s.evaluate("", s.layerBelow())
}

func (s *Session) layerBelow() Stack { return Stack{s.Project, max(s.Layer-1, 0)} }

// replace shows another version of the project, marking what differs from baseline.
func (s *Session) replace(stack Stack, cause string, baseline Stack) {
	s.Stack, s.finished = stack.clamped(), map[int]*view.Scene{}
	s.evaluate(cause, baseline.clamped())
}

func (s *Session) evaluate(cause string, baseline Stack) {
	s.amend(view.Scene{Cause: cause}, s.Evaluate, func(scene *view.Scene) { s.annotate(scene, baseline) })
}

// annotate adds the changes and then the findings to a scene that is already
// on screen, since either may cost as much again as the scene did.
func (s *Session) annotate(scene *view.Scene, baseline Stack) {
	s.Evaluated()
	addChanges := func(ctx context.Context, next *view.Scene) error {
		before, err := baseline.Project.At(ctx, baseline.Layer)
		if err == nil {
			next.Changes = view.Compare(before, next.Snapshot)
		}
		return err
	}
	s.amend(*scene, addChanges, func(scene *view.Scene) {
		s.amend(*scene, addFindings, func(scene *view.Scene) {
			if scene.Cause == "" {
				s.finished[scene.Snapshot.Layer] = scene
			}
		})
	})
}

func addFindings(ctx context.Context, scene *view.Scene) error {
	findings, err := scene.Snapshot.Findings(ctx)
	if err == nil {
		scene.Problems = view.IndexProblems(scene.Snapshot.Diagnostics, findings)
		scene.Problems.Complete = true
	}
	return err
}

// amend lets work fill in a copy of a scene in the background, shows the copy, and passes it to then.
func (s *Session) amend(scene view.Scene, work func(context.Context, *view.Scene) error, then func(*view.Scene)) {
	s.evaluating.Replace(s.Runner.Start(func(ctx context.Context) error { return work(ctx, &scene) }, func(err error) {
		if err != nil {
			s.Fail(err)
			return
		}
		s.Show(&scene)
		then(&scene)
	}))
}

// Package session holds what the user is exploring: a module's environments, and in each
// a project, its what-ifs and the chosen layer. It evaluates them in the background into scenes, and knows
// nothing of keys or drawing.
package session

import (
	"context"
	"errors"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host"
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

func (s Stack) snapshot(ctx context.Context) (*engine.Snapshot, error) {
	return s.Project.At(ctx, s.clamped().Layer)
}

// Evaluate fills in a scene, except for its changes and findings.
func (s Stack) Evaluate(ctx context.Context, scene *view.Scene) error {
	snapshot, err := s.snapshot(ctx)
	if err != nil {
		return err
	}
	scene.Project, scene.Snapshot, scene.Problems = s.Project, snapshot, view.IndexProblems(snapshot.Diagnostics)
	scene.Counts = view.CountIn(snapshot)
	return nil
}

// State is what the user has asked for. The scene on screen lags behind it while the engine works.
type State struct {
	Stack
	// WhatIfs lists those in force, the oldest first.
	WhatIfs []Applied
	// ReloadError, if set, is why the project is older than the files on disk.
	ReloadError *ReloadError

	// Unedited, if set, is the project before the saves that came since the last what-if.
	Unedited *engine.Project

	finished map[int]*view.Scene // by layer and with lasting marks, so that returning to one costs nothing
	whole    *view.Scene         // the last with every layer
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

	// Ahead, if set, runs the evaluation of the scene's neighbours. Prepared holds their projects once that is done.
	Ahead    view.Runner
	Prepared []*engine.Project

	// Environment names the one that State belongs to. It is empty if the module has none.
	Environment string

	// Base, if set, is what every scene is marked against.
	Base *host.Revision

	onDisk       []view.Environment // as the host opens them
	environments *view.Environments
	left         map[string]*State // of each other environment that was visited
	wanted       string            // the environment last asked for
	unread       bool              // a reload has yet to succeed
	fetched      bool              // that reload follows the fetching of modules
	queue        []WhatIf          // the one being applied, then those asked for meanwhile

	evaluating, applying, reloading, stepping, preparing jobs.Latest
}

// Reset starts over from a scene, which it completes for the caller to show. It drops what-ifs and unfinished work.
func (s *Session) Reset(scene *view.Scene, baseline Baseline) {
	s.stepping.Replace(nil)
	s.unread = false
	s.enter(scene.Environment, State{Stack: Stack{scene.Project, scene.Snapshot.Layer}})
	s.left, s.onDisk, s.environments = map[string]*State{}, scene.Environments.All(), scene.Environments
	s.renewEnvironments(true)
	baseline = s.overrule(baseline)
	*scene = s.frame(*scene, baseline)
	s.annotate(scene, baseline)
}

// enter makes a state the current one, and abandons the work for the one before.
func (s *Session) enter(environment string, state State) {
	s.applying.Replace(nil)
	s.reloading.Replace(nil)
	s.Environment, s.wanted, s.State, s.queue = environment, environment, state, nil
	s.finished = map[int]*view.Scene{}
}

// SetLayer shows a layer, marking what differs from the one below it.
func (s *Session) SetLayer(layer int) {
	s.Stack = Stack{s.Project, layer}.clamped()
	if scene := s.finished[s.Layer]; scene != nil {
		s.evaluating.Replace(nil)
		s.Show(scene)
		s.prepare()
		return
	}
	s.evaluate(s.LayerBelow())
}

// replace shows another version of the project.
func (s *Session) replace(stack Stack, baseline Baseline, filesChanged bool) {
	s.Stack, s.finished, s.whole = stack.clamped(), map[int]*view.Scene{}, nil
	if filesChanged {
		s.unread = false
	}
	s.renewEnvironments(filesChanged)
	s.evaluate(baseline)
}

// frame gives a copy of a scene that is among the current environments and awaits the baseline's marks.
func (s *Session) frame(scene view.Scene, baseline Baseline) view.Scene {
	scene.Environment, scene.Environments = s.Environment, s.environments
	scene.Cause, scene.IsAlternative = baseline.Cause, baseline.IsAlternative
	scene.Unmarked, scene.Changes = baseline.Changes == nil, view.Changes{}
	return scene
}

func (s *Session) evaluate(baseline Baseline) {
	baseline = s.overrule(baseline)
	s.amend(s.frame(view.Scene{}, baseline), s.Evaluate, func(scene *view.Scene) { s.annotate(scene, baseline) })
}

// annotate adds the changes and then the findings to a scene that is already
// on screen, since either may cost as much again as the scene did.
func (s *Session) annotate(scene *view.Scene, baseline Baseline) {
	s.Evaluated()
	addChanges := func(ctx context.Context, next *view.Scene) (err error) {
		if !next.Unmarked {
			next.Changes, err = baseline.Changes(ctx, next.Snapshot)
			next.Changes.IsAlternative = baseline.IsAlternative
		}
		// Marks that cannot be had do not hold up the findings.
		if _, isBug := errors.AsType[*engine.InternalError](err); err != nil && !isBug {
			next.Changes, err = view.Changes{Err: err}, ctx.Err()
		}
		return err
	}
	s.keepIfWhole(scene)
	s.amend(*scene, addChanges, func(scene *view.Scene) {
		if scene.Changes.Err != nil {
			s.Fail(scene.Changes.Err)
		}
		s.prepare()
		s.amend(*scene, addFindings, func(scene *view.Scene) {
			s.keepIfWhole(scene)
			if baseline.lasting && scene.Changes.Err == nil {
				s.finished[scene.Snapshot.Layer] = scene
			}
		})
	})
}

func (s *Session) keepIfWhole(scene *view.Scene) {
	if scene.Snapshot.Layer == s.LastLayer() {
		s.whole = scene
	}
}

func addFindings(ctx context.Context, scene *view.Scene) error {
	if scene.Problems.Complete {
		return nil
	}
	findings, err := scene.Snapshot.Findings(ctx)
	if err != nil {
		return err
	}
	scene.Problems = view.IndexProblems(scene.Snapshot.Diagnostics, findings)
	scene.Problems.Complete = true
	disks, err := scene.Snapshot.Disks(ctx)
	if err != nil {
		return err
	}
	templates, err := scene.Snapshot.Templates(ctx)
	scene.Empty = map[view.Name]bool{
		view.Disks: len(disks.Machines)+len(disks.Unattached) == 0, view.Templates: len(templates) == 0, view.Findings: len(scene.Problems.All) == 0,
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

package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Environments lists the module's environments. Each opens as the session has it, with its what-ifs.
func (s *Session) Environments() []view.Environment { return s.environments.All() }

func (s *Session) indexOf(name string) int {
	return slices.IndexFunc(s.Environments(), func(e view.Environment) bool { return e.Name == name })
}

// renewEnvironments follows a change to the current project. If files changed, the others are read again when next needed.
func (s *Session) renewEnvironments(filesChanged bool) {
	if s.environments == nil {
		return
	}
	renewed, project := view.Environments(slices.Clone(s.Environments())), s.Project
	for n := range renewed {
		environment := &renewed[n]
		switch state := s.left[environment.Name]; {
		case environment.Name == s.Environment:
			environment.Open = func() (*engine.Project, error) { return project, nil }
		case !filesChanged:
		case state == nil:
			environment.Open = sync.OnceValues(s.onDisk[n].Open)
		default:
			state.markStale()
			state.whole = nil
			environment.Open = sync.OnceValues(state.Project.Reload)
		}
	}
	s.environments = &renewed
}

// Relist takes the environments as they are now declared. The current one stays, as does any that has what-ifs.
func (s *Session) Relist(declared []view.Environment) {
	s.Environment = cmp.Or(s.Environment, model.DefaultEnvironment)
	s.wanted, s.onDisk = s.Environment, slices.Clone(declared)
	maps.DeleteFunc(s.left, func(_ string, state *State) bool { return len(state.WhatIfs) == 0 })
	listed := view.Environments(declared)
	for _, name := range append(slices.Sorted(maps.Keys(s.left)), s.Environment) {
		if listed.Named(name).Open == nil {
			kept := s.environments.Named(name)
			kept.Name, kept.Open = name, cmp.Or(s.left[name], &s.State).Project.Reload
			s.onDisk = append(s.onDisk, kept)
		}
	}
	s.environments = new(view.Environments(s.onDisk))
	s.renewEnvironments(true)
	if open := listed.Named(s.Environment).Open; open != nil && len(s.WhatIfs) == 0 {
		s.reloadWith(open)
	} else {
		s.Reload()
	}
}

// Step goes to a neighbour of the environment last asked for, so that quick presses add up. The ends meet.
func (s *Session) Step(by int) {
	all := s.Environments()
	s.SetEnvironment(all[(max(s.indexOf(s.wanted), 0)+by+len(all))%len(all)].Name, func() {})
}

// SetEnvironment shows all of an environment's layers, marks what differs from the one that is left, and then calls arrived.
func (s *Session) SetEnvironment(name string, arrived func()) {
	s.stepping.Replace(nil)
	s.wanted = name // One that cannot be opened still counts, so that stepping goes on past it.
	switch at, state := s.indexOf(name), s.left[name]; {
	case at < 0:
		s.Fail(fmt.Errorf("there is no environment called %q", name))
	case name == s.Environment:
		if s.Layer != s.LastLayer() {
			s.SetLayer(allLayers)
		}
		arrived()
	case state != nil && state.whole != nil:
		s.arrive(name, *state.whole)
		arrived()
	default:
		open, scene := s.Environments()[at].Open, view.Scene{}
		s.stepping.Replace(s.Runner.Start(func(ctx context.Context) error {
			project, err := open()
			if err != nil {
				return err
			}
			return Stack{project, allLayers}.Evaluate(ctx, &scene)
		}, func(err error) {
			if err != nil {
				s.Fail(fmt.Errorf("cannot open %s: %w", name, err))
				return
			}
			s.arrive(name, scene)
			arrived()
		}))
	}
}

func (s *Session) arrive(name string, scene view.Scene) {
	before, state := s.State, State{Stack: Stack{scene.Project, scene.Snapshot.Layer}}
	if visited := s.left[name]; visited != nil {
		state.WhatIfs, state.Unedited = visited.WhatIfs, visited.Unedited
	}
	baseline := Against("compared with "+s.Environment, engine.Compare, Stack{before.Project, allLayers}.snapshot)
	baseline.IsAlternative = true
	delete(s.left, name)
	s.left[s.Environment] = &before
	s.enter(name, state)
	baseline = s.overrule(baseline)
	scene = s.frame(scene, baseline)
	s.Show(&scene)
	s.annotate(&scene, baseline)
	if s.unread {
		s.Reload() // This environment may be older than the files too.
	}
}

// Unsaved counts the what-ifs, in all environments, that would be lost with the session.
func (s *Session) Unsaved() (count int) {
	whatIfs := slices.Clone(s.WhatIfs)
	for _, state := range s.left {
		whatIfs = append(whatIfs, state.WhatIfs...)
	}
	for _, whatIf := range whatIfs {
		if !whatIf.saved {
			count++
		}
	}
	return count
}

// MarkSaved notes that the what-ifs in force are now kept in a file.
func (s *Session) MarkSaved() {
	for n := range s.WhatIfs {
		s.WhatIfs[n].saved = true
	}
}

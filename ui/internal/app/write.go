package app

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// writeKey shows the what-ifs as a patch, or on a re-keyed instance the moved blocks that save it.
func (s *shell) writeKey() view.Binding {
	project := s.session.Project
	key := view.Key("turn the what-ifs into a patch; on a re-keyed instance, add moved blocks", func() { s.offerPatch(project.Patch, true) }, "W")
	if s.isOnRekeyed() {
		before := s.nav.scene.Changes.Before
		moves := func(ctx context.Context) (engine.Patch, error) { return project.MovesSince(ctx, before) }
		key.Hint, key.Do = "add moved block", func() { s.offerPatch(moves, false) }
	}
	return key
}

func (s *shell) isOnRekeyed() bool {
	scene := s.nav.scene
	if scene == nil || scene.Changes.Review == nil || scene.Changes.Before == nil || scene.IsAlternative || s.session.Layer != s.session.LastLayer() {
		return false
	}
	return slices.ContainsFunc(slices.Collect(view.Enclosing(s.nav.here().Address)), func(address string) bool {
		effect := scene.Changes.Effect(address)
		return effect != nil && effect.RekeyedFrom+effect.RekeyedTo != ""
	})
}

// offerPatch shows a patch, and asks whether to write it. If isOfWhatIfs is set, the files then take their place.
func (s *shell) offerPatch(find func(context.Context) (engine.Patch, error), isOfWhatIfs bool) {
	project, environment, whatIfs := s.session.Project, s.session.Environment, len(s.session.WhatIfs)
	// The page stays open while the user steps to another environment, or tries more.
	replacesWhatIfs := func() bool {
		return isOfWhatIfs && s.session.Environment == environment && len(s.session.WhatIfs) == whatIfs
	}
	s.Say("Trying the edit on every environment…")
	s.patching.Replace(runThen(s, find, func(found engine.Patch) {
		patch := present.Patch{Patch: found, Dir: project.Dir()}
		switch {
		case s.session.Project != project:
			s.Say("The inputs have changed meanwhile. Press W again.")
		case len(patch.Files) == 0:
			s.Say("The files have these values already.")
		case s.access.Write == nil:
			s.Open(page.NewPatch(s, patch, nil))
			s.Say("Files cannot be written here. y copies the patch.")
		default:
			ask := func() {
				write := view.Key("", func() { s.writePatch(patch, replacesWhatIfs) }, "y", "enter").Hinted("write")
				s.confirm(patch.Effects().Summary()+" Write "+strings.Join(patch.Names(), ", ")+"?", "read it first", write)
			}
			s.Open(page.NewPatch(s, patch, ask))
			ask()
		}
	}))
}

func (s *shell) writePatch(patch present.Patch, replacesWhatIfs func() bool) {
	write, project, hasWhatIfs := s.access.Write, s.session.Project, true
	runThen(s, func(context.Context) (plain *engine.Project, err error) {
		if plain, hasWhatIfs, err = project.WithoutValues(); err == nil {
			err = write(patch.Patch)
		}
		if err != nil {
			return nil, err
		}
		return plain.Reload()
	}, func(written *engine.Project) {
		if _, isOnPatch := s.nav.current.View.(*page.Patch); isOnPatch {
			s.Back()
		}
		if replacesWhatIfs() {
			s.session.ShowWritten(written, hasWhatIfs)
		} else {
			s.session.Reload()
		}
		s.Say("Wrote " + strings.Join(patch.Names(), ", ") + ".")
	})
}

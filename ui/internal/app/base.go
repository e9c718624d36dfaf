package app

import (
	"context"

	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/compare"
)

// reviewKey lists what the real plan or the branch does. On that list it takes the branch's marks off again.
func (s *shell) reviewKey() view.Binding {
	key := view.Key("list and mark what the branch or plan does; again unmarks", s.review, "b")
	if s.nav.scene == nil {
		return key
	}
	switch list, _ := s.nav.current.View.(*compare.Page); {
	case list != nil && list.IsReview():
		key.Do = func() {
			if s.Back(); s.session.Base != nil {
				s.session.SetBase(nil)
			}
		}
		if s.session.Base != nil {
			key.Hint = "unmark"
		}
	case s.nav.current.tab == nil:
	case s.session.Base != nil || s.session.Project.HasPlan():
		key.Hint = "changes"
	case s.access.Base != nil:
		key.Hint = "branch"
	}
	return key
}

func (s *shell) review() {
	switch find := s.access.Base; {
	case s.session.Base != nil:
		s.Open(compare.NewReview(s, "review", "--base", s.session.Base.Commit))
	case s.session.Project.HasPlan() && len(s.session.WhatIfs) > 0:
		s.Say("The plan was made without the what-ifs. z undoes them.")
	case s.session.Project.HasPlan():
		s.SetLayer(s.session.LastLayer())
		s.Open(compare.NewReview(s, "show"))
	case find == nil:
		s.Say("There is no git revision to compare with here.")
	default:
		s.findingBase.Replace(runThen(s, find, func(base *host.Revision) {
			s.session.SetBase(base)
			s.review()
		}))
	}
}

// goToReplacement puts the cursor on the first attribute for which a real plan replaces something.
func (s *shell) goToReplacement() {
	scene, tab := s.nav.scene, s.nav.current
	runThen(s, func(ctx context.Context) (view.Changes, error) { return view.Planned(ctx, scene.Snapshot) }, func(plan view.Changes) {
		for _, effect := range plan.Review.Effects {
			if len(effect.ReplacePaths) > 0 && s.nav.current == tab {
				s.nav.jump(view.Instances, effect.Address+effect.ReplacePaths[0])
				return
			}
		}
	})
}

package session

import "github.com/tfpeel/tfpeel/ui/internal/kit/view"

// Resume goes on with a copy of the session that was put aside with a scene on screen. It finishes the work on that scene.
func (s *Session) Resume(earlier Session, scene *view.Scene) {
	sawEdits := s.Unedited != nil
	s.evaluating.Replace(nil)
	s.stepping.Replace(nil)
	s.enter("", State{})
	*s = earlier
	s.queue = nil
	if scene.Problems.Complete && scene.Project == s.Project {
		s.Evaluated()
	} else {
		s.evaluate(Baseline{})
	}
	if sawEdits {
		s.Reload()
	}
}

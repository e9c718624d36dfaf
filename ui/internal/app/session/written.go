package session

import "github.com/tfpeel/tfpeel/engine"

// ShowWritten shows the project whose files now hold what the what-ifs set, and marks what that has changed.
// If it has others still, such as assumptions, one undo takes them all back.
func (s *Session) ShowWritten(written *engine.Project, hasWhatIfs bool) {
	if len(s.WhatIfs) > 0 {
		s.Unedited = s.WhatIfs[0].Before
		if s.WhatIfs = []Applied{{Description: "the what-ifs not written", Before: s.Unedited, stale: true}}; !hasWhatIfs {
			s.WhatIfs = nil
		}
	}
	s.Layer = s.LastLayer()
	s.showEdited(written)
}

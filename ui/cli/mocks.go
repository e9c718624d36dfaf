package cli

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// mockNotice follows an answer that may rest on a Terragrunt mock. Its output, such as a bare value, may have no room to say so.
const mockNotice = "This answer rests on Terragrunt's mock_outputs, not on the real outputs. 'tfpeel why' names each mock."

// narrowMocks takes the leaves that an answer is about, so that the notice is only for those that a mock gives or chooses.
// With an error or no leaves, it is left to what the unit has.
func (q *query) narrowMocks(leaves []model.Provenance, err error) {
	isMock := func(origin model.Origin) bool { return origin.Kind == model.FromMock }
	if err == nil && len(leaves) > 0 {
		q.mocked = slices.ContainsFunc(leaves, func(leaf model.Provenance) bool {
			return slices.ContainsFunc(leaf.Origins, isMock) || slices.ContainsFunc(leaf.SelectedBy, isMock)
		})
	}
}

package uses

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// WithUpstream adds to a root's own uses of an input those that it has through the outputs of other roots.
func WithUpstream(q *query.Query, own []model.Use, upstream map[*link.Root][]model.Use) []model.Use {
	isListed := map[string]bool{}
	for _, use := range own {
		isListed[use.Address] = true
	}
	through := find(q, input{passes: func(trace.Visit) bool { return false }, upstream: upstream})
	return append(own, slices.DeleteFunc(through, func(use model.Use) bool { return isListed[use.Address] })...)
}

// roleUpstream gives the strongest role that the input plays for the output that a trace ends at. Where it lost, it goes no further.
func (in input) roleUpstream(source trace.Source) (role trace.Role, found bool) {
	for _, use := range in.upstream[source.Root] {
		if use.Role != roleNames[trace.Overridden] && model.Overlap(use.Address, "output"+source.Output.Parts().String()) {
			if role, found = trace.Selects, true; use.Role == roleNames[trace.InValue] {
				return trace.InValue, true
			}
		}
	}
	return role, found
}

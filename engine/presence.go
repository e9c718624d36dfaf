package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/model"
)

// WhyExists says why the instance at or around an address exists, and what it reads.
func (s *Snapshot) WhyExists(ctx context.Context, address string) (*model.Presence, error) {
	target, err := s.locate(address)
	if err != nil {
		return nil, err
	}
	if target.Instance == nil {
		return nil, &AddressError{Address: address, reason: "it is not an instance"}
	}
	return queryPoint(ctx, s, func(q *query.Query) *model.Presence { return why.Presence(q, target.Instance) })
}

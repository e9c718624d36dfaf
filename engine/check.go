package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/query/unknowns"
	"github.com/tfpeel/tfpeel/model"
)

// NotLoaded lists the parts of the configuration that could not be read, and so are not checked. Unknowns has them too.
func (s *Snapshot) NotLoaded(ctx context.Context) ([]model.Unknown, error) {
	return queryAll(ctx, s, unknowns.NotLoaded)
}

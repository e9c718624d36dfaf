package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/model"
)

// Disks is filled in by the disks package.
func (s *Snapshot) Disks(context.Context) (*model.Disks, error) { return &model.Disks{}, nil }

// Findings is filled in by the findings package.
func (s *Snapshot) Findings(context.Context) ([]model.Diagnostic, error) { return nil, nil }

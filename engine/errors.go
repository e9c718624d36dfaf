package engine

import "github.com/tfpeel/tfpeel/engine/internal/base/bug"

// InternalError is a bug in tfpeel, which any function of this package may
// return. Its Stack method gives what a bug report needs.
type InternalError = bug.Error

// NewInternalError describes what recover gave, without quoting it. Call it from
// the deferred function.
func NewInternalError(cause any) *InternalError { return bug.New(cause) }

// Package engine evaluates a Terraform or OpenTofu configuration offline, and explains its values.
//
// Open gives a Repository, which lists environments and loads each as a Project. Project.At evaluates one with
// some of its layers, and gives a Snapshot to ask questions of. All three are immutable and safe to share.
// Every value is Terraform's own, or is unknown.
//
// A method that takes a context may take time, and stops when the context ends.
//
// This package holds only entry points. Project and Snapshot are internal types under other names,
// which keeps the internal methods, and the secrets that they give, from its callers.
package engine

import "github.com/tfpeel/tfpeel/engine/internal/base/bug"

// InternalError is a bug in tfpeel, which any function of this package may
// return. Its Stack method gives what a bug report needs.
type InternalError = bug.Error

// NewInternalError describes what recover gave, without quoting it. Call it from
// the deferred function.
func NewInternalError(cause any) *InternalError { return bug.New(cause) }

// Package schema describes the arguments of provider resource types: their
// names, types and flags.
//
// The bundle has a zip archive for each provider, whose comment is the version. Each
// resource type is a file in it, so a run pays only for the types that it meets.
// Beside each are tables of the edits that replace a resource, and of the arguments that the provider rewrites.
// The gen and probe folders say how to rebuild them.
//
// Everything here is safe for concurrent use. Blocks are shared, between
// callers and within a schema, and must not be modified.
package schema

//go:generate go run ./gen

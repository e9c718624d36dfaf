// Package schema describes the arguments of provider resource types: their
// names, types and flags.
//
// The bundled schemas are compressed one resource type at a time and read in
// place, so a run pays only for the types that it meets and nothing at start.
// The gen folder says how to rebuild them.
//
// Everything here is safe for concurrent use. Blocks are shared, between
// callers and within a schema, and must not be modified.
package schema

//go:generate go run ./gen -schema gen/schema.json -versions gen/version.json -o bundle.bin

// Package engine evaluates a Terraform or OpenTofu configuration offline, and
// explains its values.
//
// Load reads a Project. Project.At evaluates it with some of its layers, and
// gives a Snapshot to ask questions of. Both are immutable and safe to share.
// Every value is Terraform's own, or is unknown.
//
// A method that takes a context may take time, and stops when the context ends.
package engine

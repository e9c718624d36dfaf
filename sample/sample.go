// Package sample embeds the modules that tfpeel demonstrates itself on.
//
// Each sample is a Terraform root module that plans cleanly yet holds a trap.
// Its tour.hcl leads there, in most from a first-attempt folder: a second root
// module, which fails on purpose.
package sample

import (
	"embed"
	"io/fs"
)

//go:embed basics disks secrets egress inventory environments
var files embed.FS

// FS returns the samples, one folder each, named as in [Names].
func FS() fs.FS {
	return files
}

// Names returns the samples' names in the order they are best taught.
func Names() []string {
	return []string{"basics", "disks", "secrets", "egress", "inventory", "environments"}
}

// Package fspath spells the paths of the fs.FS that the engine is given, which is a whole volume.
package fspath

import (
	"cmp"
	"path/filepath"
	"strings"
)

// InVolume turns an absolute path on the disk into one for its volume's fs.FS.
func InVolume(name string) string {
	return cmp.Or(strings.Trim(filepath.ToSlash(name[len(filepath.VolumeName(name)):]), "/"), ".")
}

// Relative spells a path from a folder.
func Relative(dir, name string) string {
	relative, _ := filepath.Rel("/"+dir, "/"+name) // both are absolute, so it cannot fail
	return filepath.ToSlash(relative)
}

//go:build !linux

package cli

// PreferHugePages does nothing but on Linux.
func PreferHugePages(int) {}

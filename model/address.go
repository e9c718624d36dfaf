package model

import "strings"

// Within reports whether address is whole, or something inside it: a.b[0] is within a.b, and a.bc is not.
// It takes paths such as .tags["x"] too. The empty address is the root, which holds everything.
func Within(address, whole string) bool {
	rest, ok := strings.CutPrefix(address, whole)
	return ok && (whole == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Overlap reports whether two addresses are the same, or one is inside the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

package model

import "strconv"

// Position is a point in a file. Both numbers start at 1, and a column counts
// characters as a reader sees them.
type Position struct{ Line, Column int }

// Place is a stretch of a file. End is just past its last character. The zero
// Place is nowhere.
type Place struct {
	File       string
	Start, End Position
}

// IsZero reports whether the place is nowhere.
func (p Place) IsZero() bool { return p.File == "" }

// String gives "file:line", or nothing for the zero Place.
func (p Place) String() string {
	if p.IsZero() {
		return ""
	}
	return p.File + ":" + strconv.Itoa(p.Start.Line)
}

// Source is a file as it may be shown.
type Source struct {
	Name string
	// Lines have no line endings. A mask keeps the numbering of the lines.
	Lines []string
	// Masked is set if a secret was hidden in Lines.
	Masked bool
}

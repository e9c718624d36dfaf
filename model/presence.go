package model

// Presence says why an instance exists, and what it reads.
type Presence struct {
	// Reasons trace its key or its count, and then those of the calls around it. Each Address is as in "for_each of a.b".
	Reasons []Provenance
	// Reads lists the root variables and the instances that it depends on, through any locals and module inputs.
	Reads []string
}

// LeftByErrorNote is the Note of an unknown that an error left, which no value from the user would fill.
const LeftByErrorNote = "an error leaves it unknown"

// UnsetVariable is the summary of the error for a required variable that nothing sets.
const UnsetVariable = "No value for required variable"

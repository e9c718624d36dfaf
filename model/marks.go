package model

import "github.com/zclconf/go-cty/cty"

// MaskMark masks a value that Terraform does not take for a secret, so it breaks none of Terraform's rules.
type MaskMark uint8

const (
	// Hidden is for a value that the reader may not see, nor anything that is made of it: a for_each over one waits.
	Hidden MaskMark = iota
	// Suspected is for a value that a name or a use makes a secret of. A for_each over one expands.
	Suspected
)

// IsDeclaredSecret reports whether Terraform itself takes a value as a whole for sensitive or ephemeral.
func IsDeclaredSecret(v cty.Value) bool { return v.IsMarked() && HasDeclaredMark(v.Marks()) }

// HoldsDeclaredSecret is IsDeclaredSecret for any part of a value.
func HoldsDeclaredSecret(v cty.Value) bool {
	_, marks := v.UnmarkDeep()
	return HasDeclaredMark(marks)
}

// HasDeclaredMark reports whether any of the marks is Terraform's own.
func HasDeclaredMark(marks cty.ValueMarks) bool {
	for mark := range marks {
		if _, onlyMasks := mark.(MaskMark); !onlyMasks {
			return true
		}
	}
	return false
}

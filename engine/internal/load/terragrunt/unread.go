package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Unread picks the notes that say that a part of a unit's configuration could not be read, and names the block that leads to it.
func Unread(note *hcl.Diagnostic) (block string, ok bool) {
	switch summary := note.Summary; {
	case summary == "The unit's module is not loaded":
		return "terraform.source", true
	case summary == "An included file is unknown":
		return "include", true
	case summary == "A generated file is unknown", strings.HasPrefix(summary, "Some of ") && strings.HasSuffix(summary, " is unknown"):
		return "generate", true
	}
	return "", false
}

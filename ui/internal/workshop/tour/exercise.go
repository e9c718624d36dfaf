package tour

import (
	"fmt"
	"strings"
)

// An Exercise asks the reader to change one file of the module, which is then
// evaluated with the tour's default layers. It is solved when there is no
// error, every check holds and none of WithoutFindings is reported.
type Exercise struct {
	Text            string
	Hint            string
	File            string // relative to the module's folder
	Checks          []Check
	WithoutFindings []string // finding codes
	Solution        []Edit   // at least one
}

// A Check is a condition on the edited module.
type Check struct {
	Condition string // the source of an expression in the root module's scope
	Message   string // shown while the condition does not hold
}

// An Edit replaces the one occurrence of some text.
type Edit struct {
	Replace string
	With    string
}

// Solve applies the solution's edits in order to the original text of
// [Exercise.File]. Each must match exactly once, so that a solution that has
// drifted from its module fails rather than changing the wrong line. A text
// with Windows line endings keeps them.
func (e Exercise) Solve(text string) (string, error) {
	crlf := strings.Contains(text, "\r\n")
	text = unixLines(text)
	for _, edit := range e.Solution {
		old := unixLines(edit.Replace)
		if n := strings.Count(text, old); n != 1 {
			return "", fmt.Errorf("the solution needs %q once in %s, but it is there %d times", old, e.File, n)
		}
		text = strings.Replace(text, old, unixLines(edit.With), 1)
	}
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, nil
}

func unixLines(s string) string {
	return strings.ReplaceAll(s, "\r\n", "\n")
}

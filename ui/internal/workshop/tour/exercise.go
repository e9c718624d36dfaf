package tour

import (
	"fmt"
	"strings"
)

// An Exercise asks the reader to change one file of the module, which is then
// evaluated with all of its step's layers. It is solved when there is no
// error, every check holds and none of WithoutFindings is reported.
type Exercise struct {
	Number          int // among the tour's exercises, from 1
	Hint            string
	File            string // relative to the step's Dir
	Checks          []Check
	WithoutFindings []string // finding codes
	Solution        []Edit   // at least one
}

// A Check is a condition on the edited module.
type Check struct {
	Condition string // the source of an expression
	Scope     string // the module instance that it is evaluated in, or "" for the root
	Message   string // shown while the condition does not hold
	Line      int
}

// An Edit replaces the one occurrence of some text.
type Edit struct {
	Replace string
	With    string
	Line    int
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

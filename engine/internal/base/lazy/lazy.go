// Package lazy puts off work that would otherwise slow the start of every command.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Pattern gives a regular expression that is compiled when it is first used.
func Pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// Matcher gives a test against a pattern that keeps its answers. It is for the names in a repository's files, which recur.
func Matcher(text string) func(name string) bool {
	var answers sync.Map
	pattern := Pattern(text)
	return func(name string) bool {
		matches, ok := answers.Load(name)
		if !ok {
			matches, _ = answers.LoadOrStore(strings.Clone(name), pattern().MatchString(name))
		}
		return matches == true
	}
}

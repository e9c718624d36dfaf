package funcs

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// mostAlternatives is the most patterns that braces may multiply into.
const mostAlternatives = 1024

var errBadPattern = errors.New("the pattern has an unclosed or malformed [ ] or { }")

// A globSyntax turns a fileset pattern into patterns for a globber.
type globSyntax func(pattern string) ([]string, error)

// terraformGlobs reads ** as * where it directly follows another.
func terraformGlobs(pattern string) ([]string, error) {
	segments := strings.Split(pattern, "/")
	for i := 1; i < len(segments); i++ {
		if segments[i] == "**" && segments[i-1] == "**" {
			segments[i] = "*"
		}
	}
	return []string{strings.Join(segments, "/")}, nil
}

// tofuGlobs lets braces span folders, and ! negate a class.
func tofuGlobs(pattern string) ([]string, error) {
	segments := slices.CompactFunc(strings.Split(pattern, "/"), func(a, b string) bool { return a == "**" && b == "**" })
	return alternatives(strings.ReplaceAll(strings.Join(segments, "/"), "[!", "[^"))
}

// matchName is path.Match with {a,b} alternatives.
func matchName(pattern, name string) (bool, error) {
	patterns, err := alternatives(pattern)
	if err != nil {
		return false, err
	}
	for _, plain := range patterns {
		ok, err := path.Match(plain, name)
		if err != nil {
			return false, errBadPattern
		}
		if ok {
			return true, nil
		}
	}
	return false, nil
}

// alternatives spells out every choice that a pattern's braces offer.
func alternatives(pattern string) ([]string, error) {
	var done []string
	pending := []string{pattern}
	for made := 1; len(pending) > 0; pending = pending[1:] {
		before, inside, braced := cutUnescaped(pending[0], '{')
		if !braced {
			done = append(done, before)
			continue
		}
		options, after, closed := cutBraces(inside)
		if !closed {
			return nil, errBadPattern
		}
		if made += len(options); made > mostAlternatives {
			return nil, overLimit(mostAlternatives, "alternatives in a pattern")
		}
		for _, option := range options {
			pending = append(pending, before+option+after)
		}
	}
	return done, nil
}

// cutBraces splits what follows an opening brace into the options up to its
// partner, and the rest.
func cutBraces(s string) (options []string, after string, closed bool) {
	depth, start := 0, 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(options, s[start:i]), s[i+1:], true
		case c == ',' && depth == 0:
			options, start = append(options, s[start:i]), i+1
		}
	}
	return nil, "", false
}

func cutUnescaped(s string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case separator:
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}

package ci

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

func matches(subject, glob text) truth {
	if glob.String() == "*" {
		return yes
	} else if subject.isUnset() {
		subject = nil
	}
	source, err := pattern.Regexp(glob.String(), pattern.EntireString)
	if err != nil || !subject.isKnown() || !glob.isKnown() {
		return maybe
	}
	matched, _ := regexp.MatchString(source, subject.String()) // pattern.Regexp gives a valid one
	return truthOf(matched)
}

func (s *shell) test(test syntax.TestExpr) truth {
	switch t := test.(type) {
	case *syntax.Word:
		return isEmpty(s.word(t)).not()
	case *syntax.ParenTest:
		return s.test(t.X)
	case *syntax.UnaryTest:
		if t.Op == syntax.TsNot {
			return s.test(t.X).not()
		} else if word, ok := t.X.(*syntax.Word); ok {
			return s.compare([]text{plain(t.Op.String()), s.word(word)})
		}
	case *syntax.BinaryTest:
		left, isWord := t.X.(*syntax.Word)
		right, areWords := t.Y.(*syntax.Word)
		switch {
		case t.Op == syntax.AndTest:
			return min(s.test(t.X), s.test(t.Y))
		case t.Op == syntax.OrTest:
			return max(s.test(t.X), s.test(t.Y))
		case isWord && areWords:
			return s.compare([]text{s.word(left), plain(t.Op.String()), s.word(right)})
		}
	}
	return maybe
}

// compare works out the arguments of test.
func (s *shell) compare(words []text) truth {
	switch {
	case len(words) == 1:
		return isEmpty(words[0]).not()
	case len(words) > 1 && words[0].String() == "!":
		return s.compare(words[1:]).not()
	case len(words) == 2:
		switch words[0].String() {
		case "-z":
			return isEmpty(words[1])
		case "-n":
			return isEmpty(words[1]).not()
		case "-f", "-e", "-d", "-r", "-s": // a file that the repository lacks may have been made, unless it is a var-file
			name := s.locate(words[1])
			if _, isWritten := s.vars[writtenTo+name]; name == ".." || strings.Contains(name, "*") || isWritten {
				return maybe
			} else if s.exists(name) || isVarFile(name) {
				return truthOf(s.exists(name))
			}
		}
	case len(words) == 3:
		left, leftErr := strconv.Atoi(words[0].String())
		right, rightErr := strconv.Atoi(words[2].String())
		orders := map[string]bool{"-eq": left == right, "-ne": left != right, "-gt": left > right, "-ge": left >= right, "-lt": left < right, "-le": left <= right}
		switch operator := words[1].String(); {
		case operator == "=" || operator == "==":
			return matches(words[0], words[2])
		case operator == "!=":
			return matches(words[0], words[2]).not()
		case leftErr == nil && rightErr == nil && strings.HasPrefix(operator, "-"):
			return truthOf(orders[operator])
		}
	}
	return maybe
}

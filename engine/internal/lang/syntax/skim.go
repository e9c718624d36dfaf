package syntax

import (
	"bytes"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// A skimmer finds where each argument and block ends, by following brackets, strings, heredocs and
// comments. It reads no meaning into them: it only tells ParseOutline what HCL's parser can be spared.
type skimmer struct {
	src       []byte
	at, depth int
	// failed is set where something is not closed, or the skimmer is unsure.
	failed bool
	// unclosed is the offset after a << or /* that is never closed, or 0.
	unclosed int
}

// An item is an argument or a block, as offsets in its file.
type item struct {
	// name is the argument's name or the block's type.
	name       string
	start, end int
	// body is the offset after a block's opening brace, and 0 for an argument.
	body int
}

// items lists what is left of the text, at one level.
func (s *skimmer) items() (found []item) {
	for s.at < len(s.src) && !s.failed {
		switch s.src[s.at] {
		case ' ', '\t', '\r', '\n':
			s.at++
		case '#', '/':
			s.step()
		default:
			found = append(found, s.item())
		}
	}
	return found
}

func (s *skimmer) item() item {
	found := item{start: s.at}
	found.name = string(s.word())
	isArgument := false
	for s.at < len(s.src) && !s.failed && s.src[s.at] != '\n' && found.body == 0 {
		isArgument = isArgument || s.src[s.at] == '='
		if s.src[s.at] == '{' && !isArgument {
			found.body = s.at + 1
		}
		s.step()
	}
	found.end = s.at
	return found
}

func (s *skimmer) word() []byte {
	start := s.at
	for ; s.at < len(s.src); s.at++ {
		if c := s.src[s.at]; !isLetter(c) && !isDigit(c) && c != '-' && c < utf8.RuneSelf {
			break
		}
	}
	return s.src[start:s.at]
}

func (s *skimmer) take(text string) bool {
	if !bytes.HasPrefix(s.src[s.at:], []byte(text)) {
		return false
	}
	s.at += len(text)
	return true
}

// line gives the rest of the line, without its break.
func (s *skimmer) line() []byte {
	line, _, _ := bytes.Cut(s.src[s.at:], []byte("\n"))
	return line
}

// step passes one byte, or all of the brackets, string, heredoc or comment that it opens.
func (s *skimmer) step() {
	s.at++
	switch c := s.src[s.at-1]; {
	case c == '{':
		s.through('}')
	case c == '[':
		s.through(']')
	case c == '(':
		s.through(')')
	case c == '}' || c == ']' || c == ')':
		s.failed = true
	case c == '"':
		s.quoted()
	case c == '#' || c == '/' && s.take("/"):
		s.at += len(s.line())
	case c == '/' && s.take("*"):
		length := bytes.Index(s.src[s.at:], []byte("*/"))
		if length < 0 {
			s.failed, s.unclosed = true, s.at
			return
		}
		s.at += length + len("*/")
	case c == '<' && s.take("<"):
		if after := s.at; !s.heredoc() && !s.failed {
			s.failed, s.unclosed = true, after
		}
	}
}

// isSign marks the bytes that step does more than pass.
var isSign = [256]bool{'{': true, '}': true, '[': true, ']': true, '(': true, ')': true, '"': true, '#': true, '/': true, '<': true}

// through passes code up to and including a closing bracket.
func (s *skimmer) through(closer byte) {
	s.depth++
	for s.at < len(s.src) && !s.failed && s.depth < limits.Nesting {
		switch c := s.src[s.at]; {
		case !isSign[c]:
			s.at++
		case c == closer:
			s.at, s.depth = s.at+1, s.depth-1
			return
		default:
			s.step()
		}
	}
	s.failed = true
}

func (s *skimmer) quoted() {
	for s.at < len(s.src) && !s.failed && s.src[s.at] != '\n' {
		s.at++
		switch s.src[s.at-1] {
		case '"':
			return
		case '\\':
			s.at = min(s.at+1, len(s.src))
		case '{':
			s.afterTemplateBrace()
		}
	}
	s.failed = true
}

// heredoc starts after the <<, and reports whether it found the closing line.
func (s *skimmer) heredoc() bool {
	s.take("-")
	marker := s.word()
	for s.at < len(s.src) && !s.failed {
		s.at++
		switch s.src[s.at-1] {
		case '\n':
			if line := s.line(); bytes.Equal(bytes.TrimSpace(line), marker) {
				s.at += len(line)
				return true
			}
		case '{':
			s.afterTemplateBrace()
		}
	}
	return false
}

// afterTemplateBrace passes the code of a ${ or %{ that was just read. $${ and %%{ are text.
func (s *skimmer) afterTemplateBrace() {
	before := s.src[:s.at-1]
	switch signs := string(before[len(bytes.TrimRight(before, "$%")):]); signs {
	case "", "$$", "%%":
	case "$", "%":
		s.through('}')
	default: // only HCL knows how a run such as $$${ divides
		s.failed = true
	}
}

package ci

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/model"
)

// hole stands for an unknown piece in a text's string. It is a character that no pipeline uses.
const hole = "\uE000"

// checkout is the top of the repository on the machine that runs a job.
const checkout = "/checkout"

const byteOrderMark = "\uFEFF"

// source is a file that has been read.
type source struct {
	// path is in the file system.
	path, content string
	lineStarts    []int
}

func (s *source) position(offset int) model.Position {
	line := sort.SearchInts(s.lineStarts, offset+1)
	return model.Position{Line: line, Column: utf8.RuneCountInString(s.content[s.lineStarts[line-1]:offset]) + 1}
}

func (s *source) whole() text {
	content := strings.TrimPrefix(s.content, byteOrderMark)
	return text{{s: content, at: place{s, len(s.content) - len(content), len(s.content)}}}
}

// place is a stretch of a file, or nowhere.
type place struct {
	file     *source
	from, to int
}

func (p place) span() model.Span {
	if p.file == nil {
		return model.Span{}
	}
	return model.Span{Place: model.Place{File: p.file.path, Start: p.file.position(p.from), End: p.file.position(p.to)}, From: p.from, To: p.to}
}

// piece is a part of a text that is written in one place, or that is unknown.
type piece struct {
	s  string
	at place
	// unknown is the reason, if s is a hole.
	unknown string
	// isUnset marks the hole of a variable that nothing is seen to set.
	isUnset bool
	// isLocal marks a path on the job's machine, which finds files but is no value.
	isLocal bool
}

// text is a string that knows where each of its parts is written. It is never changed in place.
type text []piece

func plain(s string) text { return text{{s: s}} }

func localPath(s string) text { return text{{s: s, isLocal: true}} }

func unknown(reason string, at place) text { return text{{s: hole, unknown: reason, at: at}} }

// notWritten is the unknown for a name, such as secrets.KEY, whose value is kept elsewhere.
func notWritten(name string, at place) text { return unknown("CI passes "+name, at) }

func (t text) String() string {
	if len(t) == 1 {
		return t[0].s
	}
	var joined strings.Builder
	joined.Grow(t.size())
	for _, p := range t {
		joined.WriteString(p.s)
	}
	return joined.String()
}

func (t text) size() (bytes int) {
	for i := range t {
		bytes += len(t[i].s)
	}
	return bytes
}

func (t text) isKnown() bool { return !strings.Contains(t.String(), hole) }

func (t text) isUnset() bool { return len(t) == 1 && t[0].isUnset }

// place gives that of the first piece that has one.
func (t text) place() place {
	for _, p := range t {
		if p.at.file != nil {
			return p.at
		}
	}
	return place{}
}

// as gives a string that is computed from the text, and is unknown if that is.
func (t text) as(s string) text {
	if !t.isKnown() {
		return unknown(t.reason(), t.place())
	}
	return text{{s: s, at: t.place(), isLocal: t.reason() != ""}}
}

// reason says why the text is no certain value, or is empty.
func (t text) reason() string {
	for _, p := range t {
		if p.isLocal {
			return "CI passes a path on its own machine"
		} else if p.unknown != "" {
			return p.unknown
		}
	}
	return ""
}

// join gives an unknown for what is too long, since a text that is doubled in a loop would fill the memory.
func join(texts ...text) text {
	joined := slices.Concat(texts...)
	if joined.size()+16*len(joined) > 2*mostBytes {
		return unknown("CI passes a text that is too long to read", joined.place())
	}
	return joined
}

// slice takes offsets in the text's string.
func (t text) slice(from, to int) (part text) {
	for len(t) > 0 && len(t[0].s) <= from {
		t, from, to = t[1:], from-len(t[0].s), to-len(t[0].s)
	}
	count := 0
	for size := 0; count < len(t) && size < to; count++ {
		size += len(t[count].s)
	}
	if from < to {
		part = slices.Grow(part, count)
	}
	for _, p := range t[:count] {
		start, end := max(from, 0), min(to, len(p.s))
		from, to = from-len(p.s), to-len(p.s)
		if start < end {
			if isVerbatim := p.at.to-p.at.from == len(p.s) && p.unknown == ""; isVerbatim {
				p.at.from, p.at.to = p.at.from+start, p.at.from+end
			}
			p.s = p.s[start:end]
			part = append(part, p)
		}
	}
	return part
}

func (t text) from(offset int) text { return t.slice(offset, math.MaxInt) }

func (t text) cut(separator string) (before, after text, found bool) {
	at := strings.Index(t.String(), separator)
	if at < 0 {
		return t, nil, false
	}
	return t.slice(0, at), t.from(at + len(separator)), true
}

func (t text) trim() text {
	s := t.String()
	return t.slice(len(s)-len(strings.TrimLeft(s, " \t\r\n")), len(strings.TrimRight(s, " \t\r\n")))
}

// split gives the trimmed parts, between any of some characters, that are not empty.
func (t text) split(separators string) (parts []text) {
	s := t.String()
	for start := 0; start < len(s); {
		length := strings.IndexAny(s[start:], separators)
		if length < 0 {
			length = len(s) - start
		}
		if part := t.slice(start, start+length).trim(); len(part) > 0 {
			parts = append(parts, part)
		}
		start += length + 1
	}
	return parts
}

// replace puts a value in the place of each opening, inside and closing, as in ${{ inside }}.
func (t text) replace(opening, closing string, value func(inside text) text) text {
	var parts []text
	for s, done := t.String(), 0; ; {
		before, rest, _ := strings.Cut(s[done:], opening)
		inside, _, found := strings.Cut(rest, closing)
		switch {
		case !found && done == 0:
			return t
		case !found:
			return join(append(parts, t.from(done))...)
		}
		start := done + len(before) + len(opening)
		parts = append(parts, t.slice(done, done+len(before)), value(t.slice(start, start+len(inside)).trim()))
		done = start + len(inside) + len(closing)
	}
}

func joinWith(texts []text, separator string) text {
	var parts []text
	for i, t := range texts {
		if i > 0 {
			parts = append(parts, plain(separator))
		}
		parts = append(parts, t)
	}
	return join(parts...)
}

// passed gives the text as a value that is passed at a place, or else where it is written.
func (t text) passed(name string, at place) model.Passed {
	if at.file == nil {
		at = t.place()
	}
	passed := model.Passed{Name: name, Unknown: t.reason(), At: at.span()}
	if passed.Unknown != "" {
		return passed
	}
	for _, p := range t {
		switch {
		case p.at.file == nil && len(passed.Parts) > 0:
			passed.Parts[len(passed.Parts)-1].Text += p.s
		case p.at.file == nil:
			passed.Parts = append(passed.Parts, model.Literal{Text: p.s, Span: passed.At})
		case p.s != "":
			passed.Parts = append(passed.Parts, model.Literal{Text: p.s, Span: p.at.span()})
		}
	}
	return passed
}

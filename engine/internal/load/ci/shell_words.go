package ci

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word expands a word, which may be nil, without splitting it.
func (s *shell) word(w *syntax.Word) text {
	if w == nil {
		return nil
	}
	return s.parts(w.Parts, false)
}

func (s *shell) parts(parts []syntax.WordPart, isQuoted bool) text {
	var values []text
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			values = append(values, unescaped(s.written(p), isQuoted))
		case *syntax.SglQuoted:
			if written := s.written(p); p.Dollar {
				values = append(values, notWritten("a text with escapes", written.place()))
			} else {
				values = append(values, written.slice(1, len(written.String())-1))
			}
		case *syntax.DblQuoted:
			values = append(values, s.parts(p.Parts, true))
		case *syntax.ParamExp:
			values = append(values, s.parameter(p))
		case *syntax.CmdSubst:
			values = append(values, s.outputOf(func(child *shell) { child.statements(p.Stmts) }))
		default:
			values = append(values, notWritten("the result of arithmetic", s.written(p).place()))
		}
	}
	return join(values...)
}

func (s *shell) outputOf(do func(child *shell)) text {
	output := s.capture(func() { s.inChild(false, do) })
	return output.slice(0, len(strings.TrimRight(output.String(), "\n")))
}

// unescaped drops the backslashes that quote a character, and those that join lines.
func unescaped(t text, isQuoted bool) text {
	var parts []text
	for {
		before, rest, _ := t.cut(`\`)
		next := rest.String()
		switch parts = append(parts, before); {
		case next == "":
			return join(parts...)
		case next[0] == '\n' || strings.HasPrefix(next, "\r\n"):
			_, t, _ = rest.cut("\n")
		case isQuoted && !strings.ContainsAny(next[:1], "$`\"\\"):
			parts, t = append(parts, plain(`\`)), rest
		case next[0] == '\\':
			parts, t = append(parts, rest.slice(0, 1)), rest.from(1)
		default:
			t = rest
		}
	}
}

// fields expands a command's words, and splits what is not quoted.
func (s *shell) fields(words []*syntax.Word) (all []text) {
	for _, word := range words {
		if word == nil {
			continue
		} else if array, ok := s.wholeArray(word.Parts); ok {
			all = append(all, array...)
			continue
		}
		var current text
		isStarted := false
		flush := func() {
			if isStarted {
				all = append(all, current)
			}
			current, isStarted = nil, false
		}
		for i, part := range word.Parts {
			value := s.parts(word.Parts[i:i+1], false)
			switch part.(type) {
			case *syntax.ParamExp, *syntax.CmdSubst:
				if value.isUnset() && len(word.Parts) == 1 {
					continue
				}
				for n, field := range value.split(" \t\n") {
					if n > 0 || strings.HasPrefix(value.String(), " ") {
						flush()
					}
					current, isStarted = join(current, field), true
				}
			default:
				current, isStarted = join(current, value), true
			}
		}
		flush()
	}
	return all
}

// wholeArray gives the words of "$@" or "${name[@]}".
func (s *shell) wholeArray(parts []syntax.WordPart) ([]text, bool) {
	if len(parts) != 1 {
		return nil, false
	} else if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
		return s.wholeArray(quoted.Parts)
	}
	p, ok := parts[0].(*syntax.ParamExp)
	if !ok || p.Param == nil || p.Length || p.Excl || p.Exp != nil || p.Repl != nil {
		return nil, false
	}
	items := s.vars[p.Param.Value].elements()
	if p.Slice != nil && p.Param.Value == "@" && p.Slice.Offset != nil && p.Slice.Length == nil {
		from, err := strconv.Atoi(s.written(p.Slice.Offset).String())
		return items[min(max(from-1, 0), len(items)):], err == nil
	}
	return items, p.Slice == nil && (p.Param.Value == "@" || p.Index != nil && s.written(p.Index).String() == "@")
}

func (s *shell) setArguments(args []text) {
	s.vars["@"] = variable{value: joinWith(args, " "), items: slices.Clip(args)}
}

func (s *shell) named(name string, at place) text {
	args := s.vars["@"]
	position, err := strconv.Atoi(name)
	switch {
	case name == "*":
		return args.value
	case name != "#" && (err != nil || position == 0):
		return s.lookup(name, at)
	case args.items == nil && len(args.value) > 0: // a shift under a condition
		return args.value
	case name == "#":
		return plain(strconv.Itoa(len(args.items)))
	case position <= len(args.items):
		return args.items[position-1]
	}
	return nil
}

func (s *shell) parameter(p *syntax.ParamExp) text {
	at := s.written(p).place()
	computed := notWritten("a text that its script computes", at)
	if p.Param == nil || p.Length || p.Excl || p.Slice != nil || p.Repl != nil || p.Index != nil && p.Param.Value != "BASH_SOURCE" {
		return computed
	}
	value := s.named(p.Param.Value, at)
	if p.Exp == nil {
		return value
	}
	// ${a-b} is ${a:-b}, but for a variable that is set and empty.
	operator, isMissing := p.Exp.Op.String(), isEmpty(value)
	if _, isSet := s.vars[p.Param.Value]; isSet && !strings.HasPrefix(operator, ":") {
		isMissing = no
	}
	switch operator = strings.TrimPrefix(operator, ":"); {
	case operator == "?", isMissing == no && (operator == "-" || operator == "="):
		return value
	case isMissing == maybe && (operator == "-" || operator == "="):
		return value.as("")
	case operator == "-" || operator == "=":
		if value = s.word(p.Exp.Word); operator == "=" {
			s.set(p.Param.Value, value, at)
		}
		return value
	case operator == "+" && isMissing == yes:
		return nil
	case operator == "+" && isMissing == no:
		return s.word(p.Exp.Word)
	case !value.isKnown():
	case operator == ",,":
		return value.as(strings.ToLower(value.String()))
	case operator == "^^":
		return value.as(strings.ToUpper(value.String()))
	case operator[0] == '#' || operator[0] == '%':
		if glob := s.word(p.Exp.Word); glob.isKnown() && len(value.String()) < 200 {
			return trimmed(value, glob, operator)
		}
	}
	return computed
}

// trimmed works out ${value#glob} and its like.
func trimmed(value, glob text, operator string) text {
	size := len(value.String())
	for n := range size + 1 {
		if isLongest := len(operator) == 2; isLongest {
			n = size - n
		}
		if operator[0] == '#' && matches(value.slice(0, n), glob) == yes {
			return value.from(n)
		} else if operator[0] == '%' && matches(value.from(size-n), glob) == yes {
			return value.slice(0, size-n)
		}
	}
	return value
}

// words splits a text as a shell would split it as a command's arguments.
func (s *shell) words(arguments text) []text {
	child := s.fork()
	child.script = join(plain(": "), joinWith(arguments.split("\n"), " "))
	if file, err := parseScript(child.script.String()); err == nil && len(file.Stmts) == 1 {
		if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok {
			return child.fields(call.Args[1:])
		}
	}
	return []text{notWritten("arguments that cannot be read", arguments.place())}
}

package model

import (
	"fmt"
	"strconv"
)

// MarshalJSON gives the value with null for an unknown and "(sensitive)" for a
// masked part.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// AppendJSON is MarshalJSON into a buffer.
func (v Value) AppendJSON(out []byte) []byte { return v.appendJSON(out, new(bool)) }

// AppendJSONWithFlags is AppendJSON, followed by the members "unknown" and "sensitive" of the
// object that holds the value. Most values have no flag, and are then walked only once.
func (v Value) AppendJSONWithFlags(out []byte) []byte {
	var flagged bool
	out = append(v.appendJSON(out, &flagged), `,"unknown":`...)
	if !flagged {
		return v.appendNoFlags(append(v.appendNoFlags(out), `,"sensitive":`...))
	}
	return v.AppendSensitiveJSON(append(v.AppendUnknownJSON(out), `,"sensitive":`...))
}

// appendJSON sets flagged if a part is unknown or sensitive.
func (v Value) appendJSON(out []byte, flagged *bool) []byte {
	plain, _ := v.raw.Unmark()
	kind := v.Kind()
	*flagged = *flagged || kind == KindUnknown || v.Sensitive()
	switch kind {
	case KindMasked:
		return append(out, `"(sensitive)"`...)
	case KindBool:
		return strconv.AppendBool(out, plain.True())
	case KindNumber:
		if plain.AsBigFloat().IsInf() {
			return AppendJSONString(out, plain.AsBigFloat().String())
		}
		return appendNumber(out, plain)
	case KindString:
		return AppendJSONString(out, plain.AsString())
	case KindList, KindMap:
		out = append(out, brackets(kind)[0])
		start := len(out)
		for key, element := range v.elements() {
			out = element.appendJSON(appendMember(out, start, kind, key), flagged)
		}
		return append(out, brackets(kind)[1])
	default:
		return append(out, "null"...)
	}
}

// AppendUnknownJSON writes the tree that has true at each unknown part, as a
// JSON plan does.
func (v Value) AppendUnknownJSON(out []byte) []byte {
	return v.appendFlags(out, func(part Value) bool { return Reveal(part.raw).Kind() == KindUnknown })
}

// AppendSensitiveJSON writes the tree that has true at each sensitive part, as
// a JSON plan does.
func (v Value) AppendSensitiveJSON(out []byte) []byte {
	return v.appendFlags(out, Value.Sensitive)
}

func (v Value) appendFlags(out []byte, flagged func(Value) bool) []byte {
	out, found := v.appendFlagged(out, flagged)
	if found {
		return out
	}
	return v.appendNoFlags(out)
}

func (v Value) appendNoFlags(out []byte) []byte {
	if v.Kind() == KindMap {
		return append(out, "{}"...)
	}
	return append(out, "false"...)
}

// appendFlagged leaves the buffer as it was if no part is flagged.
func (v Value) appendFlagged(out []byte, flagged func(Value) bool) ([]byte, bool) {
	if flagged(v) {
		return append(out, "true"...), true
	}
	if v.Len() == 0 {
		return out, false
	}
	kind, before, some := v.Kind(), len(out), false
	out = append(out, brackets(kind)[0])
	for key, element := range v.elements() {
		member := len(out)
		var found bool
		out, found = element.appendFlagged(appendMember(out, before+1, kind, key), flagged)
		switch {
		case found:
			some = true
		case kind == KindMap:
			out = out[:member]
		default:
			out = append(out, "false"...)
		}
	}
	if !some {
		return out[:before], false
	}
	return append(out, brackets(kind)[1]), true
}

func brackets(kind Kind) string {
	if kind == KindMap {
		return "{}"
	}
	return "[]"
}

// appendMember writes what stands before an element of the collection whose
// content begins at start.
func appendMember(out []byte, start int, kind Kind, key string) []byte {
	if len(out) > start {
		out = append(out, ',')
	}
	if kind == KindMap {
		out = append(AppendJSONString(out, key), ':')
	}
	return out
}

// AppendJSONString quotes a text, and also escapes what JSON allows but a terminal would act on.
func AppendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	start := 0
	for i, r := range text {
		if r != '"' && r != '\\' && !actsOnTerminal(r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			out = append(out, text[start:i]...)
		}
		start = -1
		switch r {
		case '"', '\\':
			out = append(out, '\\', byte(r))
		case '\n':
			out = append(out, `\n`...)
		default:
			out = fmt.Appendf(out, `\u%04x`, r)
		}
	}
	if start >= 0 {
		out = append(out, text[start:]...)
	}
	return append(out, '"')
}

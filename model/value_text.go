package model

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// String gives the value in HCL syntax on one line, with (sensitive) and
// (unknown) for what cannot be shown.
func (v Value) String() string { return v.Brief(math.MaxInt) }

// Brief is String cut to about limit bytes. A huge map is given by its size, since
// its first keys are found only by sorting all of them.
func (v Value) Brief(limit int) string {
	var b strings.Builder
	v.writeLine(&b, limit)
	return Cut(b.String(), limit)
}

// Cut shortens text to at most limit bytes of whole characters, and ends it with … if any are lost.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit, 0)], "") + "…"
}

// Pretty gives the value in HCL syntax with one element on each line.
func (v Value) Pretty() string {
	var b strings.Builder
	v.writeIndented(&b, "")
	return b.String()
}

const manyKeys = 1000

func (v Value) writeLine(b *strings.Builder, limit int) {
	if v.Len() == 0 {
		b.WriteString(v.leafText(limit))
		return
	}
	keyed := v.Kind() == KindMap
	if keyed && limit < math.MaxInt && v.Len() > manyKeys {
		fmt.Fprintf(b, "{ %d keys }", v.Len())
		return
	}
	separator, closer := "[", "]"
	if keyed {
		separator, closer = "{ ", " }"
	}
	for key, element := range v.elements() {
		if b.Len() > limit {
			return
		}
		b.WriteString(separator)
		separator = ", "
		if keyed {
			b.WriteString(keyText(key) + " = ")
		}
		element.writeLine(b, limit)
	}
	b.WriteString(closer)
}

func (v Value) writeIndented(b *strings.Builder, indent string) {
	if v.Len() == 0 {
		b.WriteString(v.leafText(math.MaxInt))
		return
	}
	keyed := v.Kind() == KindMap
	opener, ending, closer := "[\n", ",\n", "]"
	if keyed {
		opener, ending, closer = "{\n", "\n", "}"
	}
	b.WriteString(opener)
	for key, element := range v.elements() {
		b.WriteString(indent + "  ")
		if keyed {
			b.WriteString(keyText(key) + " = ")
		}
		element.writeIndented(b, indent+"  ")
		b.WriteString(ending)
	}
	b.WriteString(indent + closer)
}

func (v Value) leafText(limit int) string {
	plain, _ := v.raw.Unmark()
	switch v.Kind() {
	case KindMasked:
		return "(sensitive)"
	case KindUnknown:
		return cmp.Or(Printable(v.pending().Text), "(unknown)")
	case KindNull:
		return "null"
	case KindBool:
		return strconv.FormatBool(plain.True())
	case KindNumber:
		return string(appendNumber(nil, plain))
	case KindString:
		return Quote(Cut(plain.AsString(), limit))
	case KindList:
		return "[]"
	case KindMap:
		return "{}"
	default:
		return ""
	}
}

func appendNumber(out []byte, number cty.Value) []byte {
	float := number.AsBigFloat()
	if whole, accuracy := float.Int64(); accuracy == big.Exact {
		return strconv.AppendInt(out, whole, 10)
	}
	return float.Append(out, 'f', -1)
}

func keyText(key string) string {
	if IsName(key) && key != "for" {
		return key
	}
	return Quote(key)
}

// IsName reports whether a key is written as .name in an address.
func IsName(text string) bool {
	for i, r := range text {
		letter := r == '_' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		if !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return text != ""
}

// Quote gives a string as an HCL literal, as it stands in an instance's key.
func Quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }) {
		return `"` + text + `"`
	}
	var b strings.Builder
	b.Grow(len(text) + 2)
	b.WriteByte('"')
	for i, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case (r == '$' || r == '%') && strings.HasPrefix(text[i+1:], "{"):
			b.WriteRune(r)
			b.WriteRune(r)
		case r >= ' ' && r < 0x7f || unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// Printable spells out whatever could act on a terminal: control characters,
// line breaks, direction overrides and invalid bytes. A tab becomes two spaces.
func Printable(text string) string {
	if !strings.ContainsFunc(text, actsOnTerminal) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteString("  ")
		case r == '\n':
			b.WriteString(`\n`)
		case r != utf8.RuneError && actsOnTerminal(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func actsOnTerminal(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

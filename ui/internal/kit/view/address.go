package view

import (
	"iter"
	"strings"
)

// Enclosing yields each beginning of an address that ends before a dot or a bracket, the
// shortest first and the address itself last.
func Enclosing(address string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range unquoted(address) {
			if at > 0 && (address[at] == '.' || address[at] == '[') && !yield(address[:at]) {
				return
			}
		}
		yield(address)
	}
}

// SplitAssignment splits ADDRESS = EXPR at the first = outside a quoted key.
func SplitAssignment(text string) (address, expr string) {
	for at := range unquoted(text) {
		if text[at] == '=' {
			return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:])
		}
	}
	return strings.TrimSpace(text), ""
}

// unquoted yields the offsets of the bytes that are outside quotes.
func unquoted(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		quoted := false
		for at := 0; at < len(text); at++ {
			switch {
			case text[at] == '"':
				quoted = !quoted
			case quoted && text[at] == '\\':
				at++
			case !quoted && !yield(at):
				return
			}
		}
	}
}

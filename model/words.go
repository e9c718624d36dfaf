package model

import (
	"strconv"
	"strings"
)

// Some joins the first of some names, and counts the rest.
func Some(names []string, most int) string { return SomeOf(len(names), names, most) }

// SomeOf is Some where only the first of so many names are at hand.
func SomeOf(count int, names []string, most int) string {
	if count <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most-1], ", ") + " and " + strconv.Itoa(count-most+1) + " more"
}

// ShellWord quotes a word for a POSIX shell, if it needs that.
func ShellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

package serve

import (
	"errors"
	"strings"
)

// splitWords splits a guest's command line at spaces, with quotes as in a shell.
// Brackets and what is in them are kept as they are: the guest's own shell has
// already taken one level of quotes off an address such as a.b["c d"].
func splitWords(line string) ([]string, error) {
	var (
		words   []string
		word    strings.Builder
		inWord  bool
		quote   rune
		depth   int
		escaped bool
	)
	for _, r := range line {
		keep := true
		switch {
		case escaped:
			escaped = false
		case r == '\\' && quote != '\'':
			escaped, keep = true, depth > 0
		case r == quote:
			quote, keep = 0, depth > 0
		case quote != 0:
		case r == '"' || r == '\'' && depth == 0:
			quote, keep = r, depth > 0
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth = max(depth-1, 0)
		case depth == 0 && strings.ContainsRune(" \t\n", r):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		}
		inWord = true
		if keep {
			word.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

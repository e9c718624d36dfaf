package supplied

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// fileFormat is the version of the assumption file's format.
const fileFormat = "1"

// ParseFile reads ADDRESS = EXPR entries. A value may span lines inside brackets.
func ParseFile(src []byte, name string, run *expr.Run) (all []*Assumption, err error) {
	tokens, _ := hclsyntax.LexConfig(src, name, hcl.InitialPos) // Parse reports what matters of these
	var entry hclsyntax.Tokens
	depth := 0
	for _, token := range tokens {
		depth += nesting[token.Type]
		ends := token.Type == hclsyntax.TokenEOF || depth <= 0 && bytes.HasSuffix(token.Bytes, []byte("\n"))
		if !ends || token.Type == hclsyntax.TokenCHeredoc {
			if len(entry) > 0 || token.Type != hclsyntax.TokenComment {
				entry = append(entry, token)
			}
			continue
		}
		if len(entry) > 0 {
			if token.Type == hclsyntax.TokenComment && token.Range.Start == entry[len(entry)-1].Range.End { // the rest of a URL
				entry = append(entry, token)
			}
			a, err := parseEntry(src, entry, run)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, entry[0].Range.Start.Line, err)
			}
			if a != nil {
				all = append(all, a)
			}
		}
		entry, depth = nil, 0
	}
	return all, nil
}

// nesting says which tokens open a bracket or a heredoc, and which close one.
var nesting = map[hclsyntax.TokenType]int{
	hclsyntax.TokenOBrace: 1, hclsyntax.TokenOBrack: 1, hclsyntax.TokenOParen: 1, hclsyntax.TokenOHeredoc: 1,
	hclsyntax.TokenCBrace: -1, hclsyntax.TokenCBrack: -1, hclsyntax.TokenCParen: -1, hclsyntax.TokenCHeredoc: -1,
}

func parseEntry(src []byte, entry hclsyntax.Tokens, run *expr.Run) (*Assumption, error) {
	at := hcl.RangeBetween(entry[0].Range, entry[len(entry)-1].Range)
	text := strings.ReplaceAll(string(at.SliceBytes(src)), "\r\n", "\n")
	if name, version, _ := strings.Cut(text, "="); strings.TrimSpace(name) == "format" {
		if version = strings.TrimSpace(version); version != fileFormat {
			return nil, fmt.Errorf("this tfpeel reads assumption files of format %s, not %s", fileFormat, version)
		}
		return nil, nil
	}
	a, err := Parse(text, run)
	if err != nil {
		return nil, err
	}
	for i, token := range entry[:len(entry)-1] {
		if token.Type == hclsyntax.TokenEqual {
			a.Range = hcl.RangeBetween(entry[i+1].Range, at)
			break
		}
	}
	return a, nil
}

// FormatFile writes what ParseFile reads.
func FormatFile(all []*Assumption) []byte {
	text := []byte("# Values that tfpeel cannot know offline. Use with --assume-file.\nformat = " + fileFormat + "\n\n")
	for _, a := range all {
		text = fmt.Appendf(text, "%s = %s\n", a.Address, a.Text)
	}
	return text
}

// Package safehcl refuses text that is nested too deeply to parse. HCL's
// parsers recurse without a limit, and a stack overflow cannot be recovered.
package safehcl

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxDepth counts open brackets and template directives, and the operators
// chained inside each of them.
const maxDepth = 2000

// Check reports an error if a file or an expression is nested too deeply.
func Check(src []byte, filename string) hcl.Diagnostics {
	return check(src, filename, hclsyntax.LexConfig)
}

// CheckTemplate is Check for a bare template.
func CheckTemplate(src []byte, filename string) hcl.Diagnostics {
	return check(src, filename, hclsyntax.LexTemplate)
}

// check tries ever longer beginnings of a large text first, since a bracket takes a hundred bytes as a token.
func check(src []byte, filename string, lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)) hcl.Diagnostics {
	if shallow(src) {
		return nil
	}
	for end := 1 << 15; end < len(src)/4; end *= 4 {
		tokens, _ := lex(src[:end], filename, hcl.InitialPos)
		// A comment that is cut short is lexed as a slash, a star and code.
		opensComment := func(t hclsyntax.Token) bool {
			return t.Type == hclsyntax.TokenSlash && src[t.Range.End.Byte] == '*'
		}
		if at := slices.IndexFunc(tokens, opensComment); at >= 0 {
			tokens = tokens[:at]
		}
		if diags := measure(tokens); diags != nil {
			return diags
		}
	}
	tokens, _ := lex(src, filename, hcl.InitialPos) // the parser reports these
	return measure(tokens)
}

// CheckJSON is Check for a JSON document.
func CheckJSON(src []byte, filename string) hcl.Diagnostics {
	depth, line, quoted := 0, 1, false
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == '\n':
			line++
			quoted = false
		case quoted && c == '\\' && i+1 < len(src) && src[i+1] != '\n':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				at := hcl.Pos{Line: line, Column: 1, Byte: i}
				return tooDeep(hcl.Range{Filename: filename, Start: at, End: at})
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// shallow spares most files a second lexing: they have too few brackets and
// operators to reach the limit in any arrangement.
func shallow(src []byte) bool {
	count := 0
	for _, c := range src {
		switch c {
		case '(', '[', '{', '!', '-', '+', '*', '/', '%', '?', '<', '>', '&', '|', '.':
			count++
		}
	}
	return count+bytes.Count(src, []byte("==")) < maxDepth
}

type level struct {
	closer hclsyntax.TokenType
	// chained counts the operators of the expression in progress.
	chained int
	// byLine is set where a line break ends an expression.
	byLine bool
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

func measure(tokens hclsyntax.Tokens) hcl.Diagnostics {
	stack, depth := []level{{byLine: true}}, 0
	for i, token := range tokens {
		top := &stack[len(stack)-1]
		change := chainChange(top, token, tokens[i+1:])
		top.chained += change
		depth += change
		if closer, opens := closers[token.Type]; opens {
			byLine := token.Type == hclsyntax.TokenOBrace && firstWord(tokens[i+1:]) != "for"
			stack = append(stack, level{closer: closer, byLine: byLine})
			depth++
		} else if len(stack) > 1 && token.Type == top.closer {
			depth -= top.chained + 1
			stack = stack[:len(stack)-1]
		}
		if depth > maxDepth {
			return tooDeep(token.Range)
		}
	}
	return nil
}

// chainChange gives the amount by which a token lengthens the chain at its level.
func chainChange(top *level, token hclsyntax.Token, rest hclsyntax.Tokens) int {
	switch token.Type {
	case hclsyntax.TokenComma:
		return -top.chained
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if top.byLine && bytes.HasSuffix(token.Bytes, []byte("\n")) {
			return -top.chained
		}
	case hclsyntax.TokenTemplateControl:
		switch firstWord(rest) {
		case "if", "for":
			return 1
		case "endif", "endfor":
			return -min(top.chained, 1)
		}
	case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus,
		hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenQuestion,
		hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
		hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan,
		hclsyntax.TokenGreaterThanEq, hclsyntax.TokenDot:
		return 1
	case hclsyntax.TokenOBrack:
		return 1 // an index chain deepens the tree, as an operator does
	}
	return 0
}

func firstWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}

func tooDeep(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{{
		Severity: hcl.DiagError,
		Summary:  "Nesting limit exceeded",
		Detail:   fmt.Sprintf("Brackets, operators and template directives are nested or chained more than %d deep here, which is tfpeel's limit.", maxDepth),
		Subject:  &at,
	}}
}

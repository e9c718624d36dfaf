package address

import (
	"errors"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Parse reads an address. A key may be left unquoted, as a shell leaves it.
func Parse(text string) (Path, error) {
	var path Path
	for rest := "." + strings.TrimSpace(text); rest != ""; {
		step, tail, err := parseStep(rest)
		if err != nil {
			return nil, err
		}
		path, rest = append(path, step), tail
	}
	return path, nil
}

func parseStep(text string) (step Step, rest string, err error) {
	switch {
	case text[0] == '.':
		end := strings.IndexAny(text[1:], ".[") + 1
		if end == 0 {
			end = len(text)
		}
		if end == 1 {
			return Step{}, "", errors.New("a name is missing")
		}
		return Step{Kind: Attr, Name: text[1:end]}, text[end:], nil
	case strings.HasPrefix(text, `["`):
		return parseQuoted(text[1:])
	case text[0] == '[':
		key, rest, closed := strings.Cut(text[1:], "]")
		if !closed || key == "" {
			return Step{}, "", errors.New("a [ needs a key and a ]")
		}
		if index, err := strconv.Atoi(key); err == nil && strconv.Itoa(index) == key {
			return At(index), rest, nil
		}
		return Step{Kind: Key, Name: cty.NormalizeString(key)}, rest, nil
	default:
		return Step{}, "", errors.New("a . or a [ must follow a ]")
	}
}

func parseQuoted(text string) (step Step, rest string, err error) {
	end := 1
	for ; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if end >= len(text) || !strings.HasPrefix(text[end:], `"]`) {
		return Step{}, "", errors.New(`a [" is not closed`)
	}
	quoted, key := text[:end+1], text[1:end]
	if strings.ContainsAny(key, `\{`) {
		// Escaping the braces' markers keeps HCL from reading a template.
		plain := strings.NewReplacer("$${", `\u0024{`, "%%{", `\u0025{`, "${", `\u0024{`, "%{", `\u0025{`).Replace(quoted)
		parsed, diags := hclsyntax.ParseTraversalAbs([]byte("k["+plain+"]"), "", hcl.InitialPos)
		if diags.HasErrors() || len(parsed) != 2 {
			return Step{}, "", errors.New("a key has a wrong escape")
		}
		key = FromTraversal(parsed)[0].Name
	}
	return Step{Kind: Key, Name: cty.NormalizeString(key)}, text[end+2:], nil
}

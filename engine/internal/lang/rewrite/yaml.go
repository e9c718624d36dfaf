package rewrite

import (
	"bytes"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

var (
	anchorAndTag = lazy.Pattern(`^(?:\x{FEFF}|\s|[&!]\S*)*`)
	quotedScalar = lazy.Pattern(`^(?:"(?:\\[\s\S]|[^"\\])*"|'(?:[^']|'')*')`)
	plainWord    = lazy.Pattern(`^[A-Za-z][\w./-]*$`)
	// Terraform reads YAML 1.1, in which these are no strings.
	keyword = lazy.Pattern(`(?i)^(?:y|n|yes|no|on|off|true|false|null)$`)

	errYAML = errors.New("in YAML, only a single value or a collection in brackets can be replaced, and only a key added")
)

func asYAML(value cty.Value) string {
	if value.Type() == cty.String && !value.IsNull() && plainWord().MatchString(value.AsString()) && !keyword().MatchString(value.AsString()) {
		return value.AsString()
	}
	return asJSON(value)
}

// inYAML is Part for the value that starts at from. A value with no quotes or brackets ends at to.
func inYAML(src []byte, from, to int, path address.Path, value cty.Value) ([]byte, error) {
	from += len(anchorAndTag().Find(src[from:to]))
	rest, edit, replaced := src[from:], Edit{from, to, asYAML(value)}, 1
	switch quoted := quotedScalar().Find(rest); {
	case len(path) > 0 && !path[0].Named():
		return nil, errYAML
	case len(path) > 0: // the new key goes before the first
		entry := asYAML(cty.StringVal(path[0].Name)) + ": " + asYAML(nested(path[1:], value))
		if bytes.HasPrefix(rest, []byte("{")) {
			return Apply(src, Insert(from+1, entry+", ")), nil
		}
		column := len(bytes.TrimPrefix(src[lineStart(src, from):from], []byte("\ufeff")))
		return Apply(src, Insert(from, entry+"\n"+strings.Repeat(" ", column))), nil
	case quoted != nil:
		edit.To, edit.Text = from+len(quoted), asJSON(value)
	case bytes.HasPrefix(rest, []byte("[")) || bytes.HasPrefix(rest, []byte("{")):
		// The collection ends at the first bracket up to which it parses.
		for replaced, edit.To = 0, from; replaced == 0 && edit.To < len(src); {
			if edit.To++; src[edit.To-1] == ']' || src[edit.To-1] == '}' {
				replaced = countNodes(src[from:edit.To])
			}
		}
	case countNodes(src[from:to]) > 1:
		return nil, errYAML
	case from == to: // nothing follows the colon
		edit.Text = " " + edit.Text
	}
	isBlockText := bytes.IndexAny(rest, "|>") == 0
	if quotedScalar().Find(rest) == nil && !isBlockText && bytes.Contains(src[from:edit.To], []byte(" #")) {
		return nil, errComments
	}
	// The end of a value of several lines is a guess, so the rest of the file is counted.
	edited := Apply(src, edit)
	if countNodes(edited) != countNodes(src)-replaced+countNodes([]byte(edit.Text)) {
		return nil, errYAML
	}
	return edited, nil
}

// countNodes counts the keys, values and collections in YAML. It gives 0 for what does not parse.
func countNodes(src []byte) (count int) {
	var document yaml.Node
	if yaml.Unmarshal(src, &document) != nil {
		return 0
	}
	for nodes := document.Content; len(nodes) > 0; count++ {
		nodes = append(nodes[1:], nodes[0].Content...)
	}
	return count
}

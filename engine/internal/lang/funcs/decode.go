package funcs

import (
	"errors"
	"fmt"
	"io"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// checkJSON bounds nesting and numbers without parsing.
func checkJSON(args []cty.Value) error {
	if !ctyval.HasValue(args[0]) {
		return nil
	}
	src, depth, quoted := args[0].AsString(), 0, false
	for i := 0; i < len(src); i++ {
		var err error
		switch c := src[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			err = checkNesting(depth)
		case c == ']' || c == '}':
			depth--
		case isDigit(c):
			start := i
			for i+1 < len(src) && isNumberByte(src[i+1]) {
				i++
			}
			if number := src[start : i+1]; len(number) > 100 || strings.ContainsAny(number, "eE") {
				err = checkNumberText(number)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func yamlDecode(args []cty.Value) (cty.Value, error) {
	src := args[0].AsString()
	if err := checkYAML(src); err != nil {
		return cty.NilVal, err
	}
	out, err := ctyyaml.Standard.Unmarshal([]byte(src), cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, err
	}
	return out, checkParts(out, checkExponent)
}

// YAMLKey gives the name that yamldecode makes of a key: no becomes "false", and 1.10 becomes "1.1".
func YAMLKey(key *yaml.Node) string {
	if key.Style != 0 || key.Tag == "!!str" && len(key.Value) > len("off") && !isDigit(key.Value[0]) {
		return key.Value
	}
	decoded, err := ctyyaml.Standard.Unmarshal([]byte(key.Value+": 0"), cty.DynamicPseudoType)
	if err == nil && decoded.Type().IsObjectType() {
		for name := range decoded.Type().AttributeTypes() {
			return name
		}
	}
	return key.Value
}

// checkYAML measures a document that might be deep or might expand, using a
// parser that bounds its own depth and leaves aliases as links.
func checkYAML(src string) error {
	aliased := strings.Contains(src, "*") && strings.Contains(src, "&")
	risky := aliased || deepestPossible(src) > limits.Nesting
	if !risky && !strings.Contains(src, "<<") {
		return nil
	}
	var document yaml.Node
	switch err := yaml.NewDecoder(strings.NewReader(src)).Decode(&document); {
	case err != nil && !risky, errors.Is(err, io.EOF):
		return nil
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return checkNesting(limits.Nesting + 1)
	case err != nil:
		return err
	}
	_, err := measureYAML(&document, map[*yaml.Node]yamlSize{})
	return err
}

// deepestPossible is at least the depth of a YAML document. A flow collection
// needs a bracket and may hold an unbracketed pair; block collections go at
// most two levels deeper for each column.
func deepestPossible(src string) int {
	if strings.ContainsAny(src, "\u0085\u2028\u2029\ufeff") {
		return len(src) // These hide where a line's indentation starts.
	}
	columns := 0
	for line := range strings.FieldsFuncSeq(src, func(r rune) bool { return r == '\n' || r == '\r' }) {
		columns = max(columns, len(line)-len(strings.TrimLeft(line, " \t-?:")))
	}
	return 2 * (1 + columns + strings.Count(src, "[") + strings.Count(src, "{"))
}

// mergesSequence finds what the library accepts but Terraform does not.
func mergesSequence(node *yaml.Node) bool {
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		if key.Value == "<<" && value.Kind == yaml.SequenceNode {
			return true
		}
	}
	return false
}

// A yamlSize is the size of a YAML node with its aliases expanded.
type yamlSize struct{ nodes, depth int }

func measureYAML(node *yaml.Node, anchored map[*yaml.Node]yamlSize) (yamlSize, error) {
	if node.Kind == yaml.AliasNode {
		return anchored[node.Alias], nil
	}
	if mergesSequence(node) {
		return yamlSize{}, fmt.Errorf("line %d: << takes one mapping, not a sequence", node.Line)
	}
	size := yamlSize{nodes: 1}
	for _, child := range node.Content {
		inner, err := measureYAML(child, anchored)
		if err != nil {
			return size, err
		}
		size.nodes += inner.nodes
		size.depth = max(size.depth, inner.depth)
		if err := checkNodes(size.nodes); err != nil {
			return size, err
		}
	}
	if node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode {
		size.depth++
	}
	if node.Anchor != "" {
		anchored[node] = size
	}
	return size, checkNesting(size.depth)
}

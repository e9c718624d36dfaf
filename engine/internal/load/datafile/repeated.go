package datafile

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Repeat is a key that one object has twice, with different values.
type Repeat struct {
	// Path leads to the entry.
	Path       address.Path
	Lost, Kept hcl.Range
}

// Repeats lists the repeated keys of a text that yamldecode or jsondecode accepted.
func Repeats(format funcs.Format, src []byte, name string) []Repeat {
	switch format {
	case funcs.YAML:
		var root yaml.Node
		if yaml.Unmarshal(src, &root) == nil && len(root.Content) > 0 {
			return newLineIndex(src, name).yamlRepeats(root.Content[0], nil)
		}
	case funcs.JSON:
		if root, diags := syntax.ParseJSON(src, name); !diags.HasErrors() {
			return jsonRepeats(root, nil)
		}
	}
	return nil
}

func (t *lineIndex) yamlRepeats(node *yaml.Node, path address.Path) (found []Repeat) {
	earlier := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode {
			found = append(found, t.yamlRepeats(child, path.Then(address.At(i)))...)
		}
		if node.Kind != yaml.MappingNode || i%2 == 1 || child.Tag == "!!merge" {
			continue
		}
		key := funcs.YAMLKey(followAlias(child))
		entry := path.Then(address.Step{Kind: address.Key, Name: key})
		if at, seen := earlier[key]; seen && !sameYAML(node.Content[at+1], node.Content[i+1]) {
			found = append(found, Repeat{entry, t.yamlRange(node.Content[at]), t.yamlRange(child)})
		}
		earlier[key] = i
		found = append(found, t.yamlRepeats(node.Content[i+1], entry)...)
	}
	return found
}

// sameYAML compares aliases by their names.
func sameYAML(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameYAML)
}

func jsonRepeats(node hclsyntax.Expression, path address.Path) (found []Repeat) {
	switch e := node.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, element := range e.Exprs {
			found = append(found, jsonRepeats(element, path.Then(address.At(i)))...)
		}
	case *hclsyntax.ObjectConsExpr:
		earlier := map[string]hclsyntax.ObjectConsItem{}
		for _, item := range e.Items {
			key, _ := item.KeyExpr.Value(nil) // JSON has only constants
			entry := path.Then(address.Step{Kind: address.Key, Name: key.AsString()})
			if first, seen := earlier[key.AsString()]; seen && key.AsString() != "//" {
				lost, _ := first.ValueExpr.Value(nil)
				if kept, _ := item.ValueExpr.Value(nil); !lost.RawEquals(kept) {
					found = append(found, Repeat{entry, first.KeyExpr.Range(), item.KeyExpr.Range()})
				}
			}
			earlier[key.AsString()] = item
			found = append(found, jsonRepeats(item.ValueExpr, entry)...)
		}
	}
	return found
}

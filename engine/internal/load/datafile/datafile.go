// Package datafile finds where a part of a decoded YAML, JSON or CSV file is
// written.
package datafile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Locator gives the place of a part, or else of the nearest part around it.
type Locator func(address.Path) hcl.Range

// Open reads a file that one of yamldecode, jsondecode and csvdecode accepted.
func Open(format funcs.Format, src []byte, name string) Locator {
	t := newLineIndex(src, name)
	switch format {
	case funcs.YAML:
		t.mappings = map[*yaml.Node]map[string][2]*yaml.Node{}
		var root yaml.Node
		if yaml.Unmarshal(src, &root) == nil && len(root.Content) > 0 {
			return func(path address.Path) hcl.Range { return t.inYAML(root.Content[0], path) }
		}
	case funcs.JSON:
		if root, diags := syntax.ParseJSON(src, name); !diags.HasErrors() {
			objects := map[*hclsyntax.ObjectConsExpr]map[string]hclsyntax.ObjectConsItem{}
			return func(path address.Path) hcl.Range { return inJSON(root, path, objects) }
		}
	case funcs.CSV:
		return t.csvLocator(src)
	}
	return func(address.Path) hcl.Range { return WholeFile(src, name) }
}

// WholeFile is the range of all of a file.
func WholeFile(src []byte, name string) hcl.Range {
	src = bytes.TrimRight(src, "\r\n")
	last := src[bytes.LastIndexByte(src, '\n')+1:]
	end := hcl.Pos{Line: bytes.Count(src, []byte("\n")) + 1, Column: utf8.RuneCount(last) + 1, Byte: len(src)}
	return hcl.Range{Filename: name, Start: hcl.InitialPos, End: end}
}

// keyOrValue picks the key if the rest of a path asks for it.
func keyOrValue[T any](key, value T, rest address.Path) T {
	if len(rest) == 1 && rest[0].Kind == address.KeyOf {
		return key
	}
	return value
}

// inJSON keeps in objects the items of each object that it meets, by key.
func inJSON(node hclsyntax.Expression, path address.Path, objects map[*hclsyntax.ObjectConsExpr]map[string]hclsyntax.ObjectConsItem) hcl.Range {
	for i, step := range path.Parts() {
		outer := node
		switch e := node.(type) {
		case *hclsyntax.TupleConsExpr:
			if step.Index < len(e.Exprs) {
				node = e.Exprs[step.Index]
			}
		case *hclsyntax.ObjectConsExpr:
			if objects[e] == nil {
				objects[e] = map[string]hclsyntax.ObjectConsItem{}
				for _, item := range e.Items { // the last of a repeated key wins
					key, _ := item.KeyExpr.Value(nil)
					objects[e][key.AsString()] = item
				}
			}
			if item, found := objects[e][step.Text()]; found {
				node = keyOrValue(item.KeyExpr, item.ValueExpr, path[i+1:])
			}
		}
		if node == outer {
			break
		}
	}
	return node.Range()
}

// lineIndex turns lines and columns into ranges.
type lineIndex struct {
	name   string
	lines  []string
	starts []int
	// mappings holds the key and value of each entry of the YAML mappings met so far.
	mappings map[*yaml.Node]map[string][2]*yaml.Node
}

func newLineIndex(src []byte, name string) *lineIndex {
	t := &lineIndex{name: name}
	start := 0
	for line := range strings.Lines(string(src)) {
		t.lines, t.starts = append(t.lines, strings.TrimRight(line, "\r\n")), append(t.starts, start)
		start += len(line)
	}
	t.lines, t.starts = append(t.lines, ""), append(t.starts, start)
	return t
}

// pos takes a line from 1 and an offset in bytes within it.
func (t *lineIndex) pos(line, offset int) hcl.Pos {
	line = min(max(line, 1), len(t.lines))
	offset = min(offset, len(t.lines[line-1]))
	return hcl.Pos{Line: line, Column: utf8.RuneCountInString(t.lines[line-1][:offset]) + 1, Byte: t.starts[line-1] + offset}
}

func (t *lineIndex) inYAML(node *yaml.Node, path address.Path) hcl.Range {
	for i, step := range path.Parts() {
		node = followAlias(node)
		if node.Kind == yaml.SequenceNode && step.Index < len(node.Content) {
			node = node.Content[step.Index]
			continue
		}
		entry, found := t.yamlEntries(node)[step.Text()]
		if !found {
			break
		}
		node = keyOrValue(entry[0], entry[1], path[i+1:])
	}
	return t.yamlRange(followAlias(node))
}

func followAlias(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// yamlEntries indexes a mapping by its keys. As in the decoder, the last mention wins,
// whether it is the mapping's own or comes through <<.
func (t *lineIndex) yamlEntries(mapping *yaml.Node) map[string][2]*yaml.Node {
	entries, indexed := t.mappings[mapping]
	if indexed || mapping.Kind != yaml.MappingNode {
		return entries
	}
	entries = map[string][2]*yaml.Node{}
	t.mappings[mapping] = entries
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Tag == "!!merge" {
			maps.Copy(entries, t.yamlEntries(followAlias(pair[1])))
		} else {
			entries[funcs.YAMLKey(followAlias(pair[0]))] = [2]*yaml.Node(pair)
		}
	}
	return entries
}

// yamlRange covers a scalar on its line, and for anything longer the lines that are
// indented under its first.
func (t *lineIndex) yamlRange(node *yaml.Node) hcl.Range {
	number := min(max(node.Line, 1), len(t.lines))
	line := t.lines[number-1]
	runes := []rune(line)
	offset := len(string(runes[:min(max(node.Column-1, 0), len(runes))]))
	start := t.pos(number, offset)
	if at := strings.Index(line[offset:], node.Value); at >= 0 && node.Value != "" && node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
		end := offset + at + len(node.Value)
		if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
			end++
		}
		return hcl.Range{Filename: t.name, Start: start, End: t.pos(number, end)}
	}
	last := number
	for next := number + 1; next <= len(t.lines); next++ {
		following := t.lines[next-1]
		if strings.TrimSpace(following) == "" {
			continue
		}
		if indent(following) <= indent(line) {
			break
		}
		last = next
	}
	return hcl.Range{Filename: t.name, Start: start, End: t.pos(last, len(t.lines[last-1]))}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func (t *lineIndex) csvLocator(src []byte) Locator {
	reader := csv.NewReader(bytes.NewReader(src))
	var header []string
	var rows [][]hcl.Range
	for fields, err := reader.Read(); err == nil; fields, err = reader.Read() {
		row := make([]hcl.Range, len(fields))
		for i, field := range fields {
			line, column := reader.FieldPos(i)
			// A field ends before the comma ahead of the next one, or else with its last line.
			endLine, end := line+strings.Count(field, "\n"), len(src)
			if i+1 < len(fields) {
				endLine, end = reader.FieldPos(i + 1)
				end -= 2
			}
			row[i] = hcl.Range{Filename: t.name, Start: t.pos(line, column-1), End: t.pos(endLine, max(end, 0))}
		}
		if header == nil {
			header = fields
		}
		rows = append(rows, row)
	}
	return func(path address.Path) hcl.Range {
		parts := path.Parts()
		if len(parts) == 0 || parts[0].Index+1 >= len(rows) {
			return WholeFile(src, t.name)
		}
		row := rows[parts[0].Index+1]
		if len(parts) == 1 || !slices.Contains(header, parts[1].Text()) {
			return hcl.RangeBetween(row[0], row[len(row)-1])
		}
		return keyOrValue(rows[0], row, path[2:])[slices.Index(header, parts[1].Text())]
	}
}

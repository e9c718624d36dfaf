package ci

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// node is a YAML value with its anchors and merge keys resolved, or the value of an expression. A nil one is absent.
type node struct {
	kind yaml.Kind
	// tag is YAML's, as in !!bool.
	tag     string
	text    text
	items   []*node
	entries []entry
}

type entry struct {
	name  string
	key   text
	value *node
}

func scalar(t text) *node { return &node{kind: yaml.ScalarNode, tag: "!!str", text: t} }

func mapping() *node { return &node{kind: yaml.MappingNode} }

func (n *node) is(kind yaml.Kind) bool { return n != nil && n.kind == kind }

func (n *node) get(names ...string) *node {
	for _, name := range names {
		at := slices.IndexFunc(n.fields(), func(e entry) bool { return e.name == name })
		if at < 0 {
			return nil
		}
		n = n.entries[at].value
	}
	return n
}

func (n *node) fields() []entry {
	if n == nil {
		return nil
	}
	return n.entries
}

// list gives a sequence's items, and anything else as the only one.
func (n *node) list() []*node {
	if n == nil || n.tag == "!!null" {
		return nil
	} else if n.kind == yaml.SequenceNode {
		return n.items
	}
	return []*node{n}
}

func (n *node) value() text {
	if n == nil {
		return nil
	}
	return n.text
}

func (n *node) String() string { return n.value().String() }

// with gives a mapping that also has some entries, in the place of any of the same name.
func (n *node) with(entries ...entry) *node {
	merged := &node{kind: yaml.MappingNode, entries: slices.Clone(n.fields())}
	for _, e := range entries {
		if at := slices.IndexFunc(merged.entries, func(old entry) bool { return old.name == e.name }); at >= 0 {
			merged.entries[at] = e
		} else {
			merged.entries = append(merged.entries, e)
		}
	}
	return merged
}

func (n *node) set(name string, value *node) *node { return n.with(entry{name: name, value: value}) }

// mapped gives a copy in which f has replaced each scalar.
func (r *reading) mapped(n *node, f func(*node) *node) *node {
	if n == nil || !r.spend() {
		return nil
	} else if n.kind == yaml.ScalarNode {
		return f(n)
	}
	copied := &node{kind: n.kind, tag: n.tag, entries: slices.Grow([]entry(nil), len(n.entries))}
	for _, item := range n.items {
		copied.items = append(copied.items, r.mapped(item, f))
	}
	for _, e := range n.entries {
		copied.entries = append(copied.entries, entry{e.name, e.key, r.mapped(e.value, f)})
	}
	return copied
}

// encoded gives a scalar's text, and a collection as JSON.
func (r *reading) encoded(n *node) text {
	if n == nil || n.kind == yaml.ScalarNode {
		return n.value()
	}
	element := func(n *node) text {
		switch {
		case n == nil || n.tag == "!!null" || !r.spend():
			return plain("null")
		case n.tag == "!!str":
			return n.text.as(strconv.Quote(n.String()))
		}
		return r.encoded(n)
	}
	var parts []text
	for _, item := range n.items {
		parts = append(parts, element(item))
	}
	for _, e := range n.entries {
		parts = append(parts, join(plain(strconv.Quote(e.name)+":"), element(e.value)))
	}
	if n.kind == yaml.MappingNode {
		return join(plain("{"), joinWith(parts, ","), plain("}"))
	}
	return join(plain("["), joinWith(parts, ","), plain("]"))
}

// rewritten matches the bare numbers that some tools pass as written and others do not, such as 1.10, 007 and 1e3.
var rewritten = lazy.Pattern(`^[-+]?(0[\dxo_]|\d*\.\d*0$|[\d.]+[eE_])`)

// converter turns YAML's nodes into ours, each once however many aliases it has.
type converter struct {
	file *source
	done map[*yaml.Node]*node
}

func (c converter) convert(y *yaml.Node) *node {
	y = cmp.Or(y.Alias, y)
	if n, ok := c.done[y]; ok {
		return n
	}
	c.done[y] = nil // an alias inside its own anchor is absent
	n := &node{kind: y.Kind, tag: y.ShortTag()}
	switch y.Kind {
	case yaml.ScalarNode:
		if n.text = c.locate(y); n.tag == "!!null" {
			n.text = n.text.as("")
		} else if (n.tag == "!!int" || n.tag == "!!float") && rewritten().MatchString(y.Value) {
			n.text = unknown("CI may rewrite this number, which has no quotes", n.text.place())
		}
	case yaml.MappingNode:
		var inherited []entry
		for pair := range slices.Chunk(y.Content, 2) {
			value := c.convert(pair[1])
			if pair[0].ShortTag() != "!!merge" {
				n.entries = append(n.entries, entry{pair[0].Value, c.locate(pair[0]), value})
				continue
			}
			for _, merged := range slices.Backward(value.list()) {
				inherited = mapping().with(inherited...).with(merged.fields()...).entries
			}
		}
		if inherited != nil {
			n = mapping().with(inherited...).with(n.entries...)
		}
	default:
		for _, item := range y.Content {
			n.items = append(n.items, c.convert(item))
		}
	}
	c.done[y] = n
	return n
}

// locate finds a scalar in its file: whole, or else line by line, or where lines are folded word by word.
func (c converter) locate(y *yaml.Node) (located text) {
	content := c.file.content
	cursor := min(c.file.lineStarts[min(max(y.Line, 1), len(c.file.lineStarts))-1]+max(y.Column-1, 0), len(content))
	lineEnd := func() int {
		line, _, _ := strings.Cut(content[cursor:], "\n")
		return cursor + len(line)
	}
	var find func(s string, separators ...string)
	find = func(s string, separators ...string) {
		const slack = 200 // for an anchor, a comment and indentation
		trimmed := strings.TrimRight(s, " \n")
		switch at := strings.Index(content[cursor:min(cursor+len(s)+slack, len(content))], trimmed); {
		case at >= 0:
			cursor += at + len(trimmed)
			located = append(located, piece{s: trimmed, at: place{c.file, cursor - len(trimmed), cursor}})
			if trimmed != s {
				located = append(located, piece{s: s[len(trimmed):]})
			}
		case len(separators) == 0: // it has escapes
			located = append(located, piece{s: s, at: place{c.file, cursor, lineEnd()}})
		default:
			for part := range strings.SplitAfterSeq(s, separators[0]) {
				if part != "" {
					find(part, separators[1:]...)
				}
			}
		}
	}
	find(y.Value, "\n", " ")
	return located
}

package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// block is a schema as a provider of any version sends it.
type block struct {
	attributes map[string]attribute
	blocks     map[string]*block
	// A nested block is a list unless it isSingle. No probed provider keeps blocks in a map.
	isSingle    bool
	least, most int
	// size counts the attributes at any depth, which is what a call costs.
	size int
}

type attribute struct {
	// ty is the type's JSON, decoded.
	ty                                      any
	required, optional, computed, writeOnly bool
}

func readBlock(m message) *block {
	b := &block{attributes: map[string]attribute{}, blocks: map[string]*block{}, size: len(m[2])}
	for _, encoded := range m[2] {
		in := parse(encoded)
		a := attribute{required: in.small(4) > 0, optional: in.small(5) > 0, computed: in.small(6) > 0, ty: "dynamic"}
		if in.bytes(2) != nil { // or it has a nested type, which is not probed
			check(json.Unmarshal(in.bytes(2), &a.ty))
			a.writeOnly = in.small(10)+in.small(11) > 0 // one field in each protocol
		}
		b.attributes[in.text(1)] = a
	}
	for _, encoded := range m[3] {
		const nestingList, nestingSet = 2, 3
		in := parse(encoded)
		nested := readBlock(in.child(2))
		nested.isSingle, nested.least, nested.most = in.small(3) != nestingList && in.small(3) != nestingSet, in.small(4), in.small(5)
		b.blocks[in.text(1)], b.size = nested, b.size+nested.size
	}
	return b
}

// kindOf gives "string" for that type, and "list" for a list of anything.
func kindOf(ty any) string {
	if parts, ok := ty.([]any); ok {
		ty = parts[0]
	}
	return ty.(string)
}

func blank(ty any) any {
	return object{"string": "", "number": 0.0, "bool": false, "list": []any{}, "set": []any{}, "map": object{}}[kindOf(ty)]
}

func sorted[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// holding gives the value of these nested blocks.
func (b *block) holding(elements ...any) any {
	switch {
	case !b.isSingle:
		return append([]any{}, elements...)
	case len(elements) > 0:
		return elements[0]
	}
	return nil
}

// elementsOf is the reverse of holding.
func elementsOf(v any) []any {
	if one, ok := v.(object); ok {
		return []any{one}
	}
	all, _ := v.([]any)
	return all
}

func firstOf(v any) (first object) {
	if all := elementsOf(v); len(all) > 0 {
		first, _ = all[0].(object)
	}
	return first
}

// at gives what is at a path, in the first of each block on the way.
func at(v object, path string) any {
	if name, rest, isNested := strings.Cut(path, "."); isNested {
		return at(firstOf(v[name]), rest)
	}
	return v[path]
}

// allAt gives what is at a path in each of the blocks on the way. The path may go on into a map.
func allAt(v any, path string) (all []any) {
	name, rest, _ := strings.Cut(path, ".")
	if path == "" || v == (unknown{}) {
		return []any{v}
	}
	for _, element := range elementsOf(v) {
		content, _ := element.(object)
		if part, ok := content[name]; ok {
			all = append(all, allAt(part, rest)...)
		} else {
			all = append(all, element)
		}
	}
	return all
}

// with gives a copy of v in which at finds part.
func (b *block) with(v object, path string, part any) object {
	name, rest, isNested := strings.Cut(path, ".")
	if isNested {
		part = b.blocks[name].holding(b.blocks[name].with(firstOf(v[name]), rest, part))
	}
	edited := maps.Clone(v)
	if v == nil {
		edited = b.complete(nil)
	}
	edited[name] = part
	return edited
}

// build makes a value of the block from each attribute of v, and of the blocks in it.
func (b *block) build(v, other object, attributeOf func(name string, a attribute, v, other any) any) object {
	built := make(object, len(b.attributes)+len(b.blocks))
	for name, a := range b.attributes {
		built[name] = attributeOf(name, a, v[name], other[name])
	}
	for name, nested := range b.blocks {
		var elements []any
		for i, element := range elementsOf(v[name]) {
			var counterpart object
			if others := elementsOf(other[name]); i < len(others) {
				counterpart, _ = others[i].(object)
			}
			content, _ := element.(object)
			elements = append(elements, nested.build(content, counterpart, attributeOf))
		}
		built[name] = nested.holding(elements...)
	}
	return built
}

// complete adds what is left out.
func (b *block) complete(v object) object {
	return b.build(v, nil, func(_ string, _ attribute, written, _ any) any { return written })
}

// propose keeps what was computed and is not written, as Terraform does before it asks a provider.
func (b *block) propose(config, prior object) object {
	return b.build(config, prior, func(_ string, a attribute, written, before any) any {
		if a.computed && written == nil {
			return before
		}
		return written
	})
}

// applied makes up a state from a plan. What the cloud would fill in is empty, or else null.
func (b *block) applied(planned object, withNulls bool) object {
	return b.build(planned, nil, func(name string, a attribute, v, _ any) any {
		switch isOpen := v == nil && a.computed || hasUnknown(v); {
		case !isOpen:
			return v
		case a.ty == "string" && name == "id":
			return "made-up"
		case a.ty == "string" && strings.HasSuffix(name, "arn"):
			return "arn:aws:iam::123456789012:role/made-up"
		case withNulls:
			return nil
		}
		return blank(a.ty)
	})
}

func hasUnknown(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, hasUnknown)
	case object:
		return hasUnknown(slices.Collect(maps.Values(v)))
	}
	return v == unknown{}
}

// Package computedpolicy writes the JSON of the data sources for IAM policies, as their providers do. It keeps the
// argument behind each part, and leaves a hole for each unknown. A form that no recorded plan vouches for gives no document.
package computedpolicy

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

// Origin is a part of the data source's arguments.
type Origin struct {
	Path address.Path
	// InJSON goes on into the JSON text that is at Path.
	InJSON address.Path
}

// Part is a document, or a part of one.
type Part struct {
	// leaf is a string or a hole. It is cty.NilVal for a list or an object.
	leaf     cty.Value
	isObject bool
	// keys are those of an object's items, in the order written.
	keys   []string
	items  []*Part
	origin *Origin
}

func text(s string) *Part { return &Part{leaf: cty.StringVal(s)} }

func object() *Part { return &Part{isObject: true} }

func (p *Part) isLeaf() bool { return p.leaf.Type() != cty.NilType }

func (p *Part) isHole() bool { return p != nil && p.isLeaf() && !p.leaf.IsKnown() }

// text is empty for anything but a known string.
func (p *Part) text() string {
	if p == nil || !p.isLeaf() || p.isHole() {
		return ""
	}
	return p.leaf.AsString()
}

func (p *Part) get(key string) *Part {
	if p == nil || !slices.Contains(p.keys, key) {
		return nil
	}
	return p.items[slices.Index(p.keys, key)]
}

// set leaves out a nil item.
func (p *Part) set(key string, item *Part) *Part {
	if at := slices.Index(p.keys, key); at >= 0 {
		p.items[at] = item
	} else if item != nil {
		p.keys, p.items = append(p.keys, key), append(p.items, item)
	}
	return p
}

// setSorted keeps the keys in order.
func (p *Part) setSorted(key string, item *Part) {
	if at, found := slices.BinarySearch(p.keys, key); found {
		p.items[at] = item
	} else {
		p.keys, p.items = slices.Insert(p.keys, at, key), slices.Insert(p.items, at, item)
	}
}

// list gives a list's items, a leaf alone, or nothing for nil.
func (p *Part) list() []*Part {
	switch {
	case p == nil:
		return nil
	case p.isLeaf():
		return []*Part{p}
	}
	return slices.Clone(p.items)
}

// orNil drops an empty string or collection.
func (p *Part) orNil() *Part {
	if p == nil || !p.isHole() && p.text() == "" && len(p.items) == 0 {
		return nil
	}
	return p
}

// Value gives the document as jsondecode would, with an unknown in each hole.
func (p *Part) Value() cty.Value {
	if p.isLeaf() {
		return p.leaf
	}
	items, named := make([]cty.Value, len(p.items)), map[string]cty.Value{}
	for i, item := range p.items {
		items[i] = item.Value()
	}
	if !p.isObject {
		return cty.TupleVal(items)
	}
	for i, key := range p.keys {
		named[key] = items[i]
	}
	return cty.ObjectVal(named)
}

// JSON gives the text, which is unknown if there is a hole.
func (p *Part) JSON(indented bool) cty.Value {
	var compact, spread bytes.Buffer
	if !p.write(&compact) {
		return cty.UnknownVal(cty.String)
	}
	if indented && json.Indent(&spread, compact.Bytes(), "", "  ") == nil {
		return cty.StringVal(spread.String())
	}
	return cty.StringVal(compact.String())
}

func (p *Part) write(out *bytes.Buffer) (whole bool) {
	quote := func(s string) {
		quoted, _ := json.Marshal(s) // any string can be written
		out.Write(quoted)
	}
	if p.isLeaf() {
		quote(p.text())
		return !p.isHole()
	}
	brackets := "[]"
	if p.isObject {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, item := range p.items {
		if i > 0 {
			out.WriteByte(',')
		}
		if p.isObject {
			quote(p.keys[i])
			out.WriteByte(':')
		}
		if !item.write(out) {
			return false
		}
	}
	out.WriteByte(brackets[1])
	return true
}

// OriginAt gives the argument that a leaf of Value is made from, or nil for what the provider adds.
func (p *Part) OriginAt(path address.Path) *Origin {
	if len(path.Parts()) < len(path) && path[len(path)-1].Kind == address.KeyOf {
		return nil
	}
	for _, step := range path.Parts() {
		switch {
		case p.isObject && p.get(step.Text()) != nil:
			p = p.get(step.Text())
		case !p.isObject && !step.Named() && step.Index >= 0 && step.Index < len(p.items):
			p = p.items[step.Index]
		default:
			return p.origin
		}
	}
	return p.origin
}

// read makes a part of what is written. It gives nil for a null, and clears ok for a null in a list.
func read(v cty.Value, at Origin, ok *bool) *Part {
	part := &Part{origin: &at, isObject: v.Type().IsObjectType()}
	switch {
	case v.IsNull():
		return nil
	case !v.IsKnown() || v.Type() == cty.String:
		part.leaf, part.isObject = v, false
		return part
	case v.Type() == cty.Bool && len(at.InJSON) == 5 && at.InJSON[2].Name == "Condition":
		part.leaf = cty.StringVal(strconv.FormatBool(v.True()))
		return part
	case !v.CanIterateElements():
		*ok = false
		return nil
	}
	for step, element := range address.Elements(v) {
		inner := Origin{Path: at.Path.Then(step)}
		if at.InJSON != nil {
			inner = Origin{at.Path, at.InJSON.Then(step)}
		}
		switch item := read(element, inner, ok); {
		case item == nil:
			*ok = *ok && part.isObject && at.InJSON == nil
		case part.isObject:
			part.set(step.Name, item)
		default:
			part.items = append(part.items, item)
		}
	}
	return part
}

// holeOver stands for something whose keys are not known, and is traced to the block that has them.
func holeOver(block *Part) *Part { return &Part{leaf: cty.DynamicVal, origin: block.origin} }

package secret

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/model"
)

// Reach says how far into a value a secret goes.
type Reach uint8

// The reaches. A name has Direct: passwords = { ann = "…" } holds secrets, and secrets = { db = { size = "s" } } holds none.
const (
	None Reach = iota
	// Text is the value itself, if it is a string.
	Text
	// Direct is the value itself, or the strings directly in it.
	Direct
	Everything
)

// Into gives the reach for an element, whose key is empty in a list.
func (r Reach) Into(key string) Reach {
	switch {
	case r == Everything:
		return r
	case r == Direct && !Describes(key):
		return Text
	}
	return None
}

// Takes reports whether a plain value is a secret. A switch, a small number and a reference to a secret are not.
func (r Reach) Takes(v cty.Value) bool {
	switch {
	case r == None || v.IsMarked() || !ctyval.HasValue(v):
		return false
	case v.Type() == cty.Number:
		return r != Text && v.GreaterThan(cty.NumberIntVal(999)).True()
	case v.Type() != cty.String:
		return false
	}
	text := v.AsString()
	return text != "" && text != "true" && text != "false" && !strings.HasPrefix(text, "arn:") && !strings.HasPrefix(text, "projects/")
}

// Part is a part of a value that is used as a secret. A step of the kind address.Member stands for any element.
type Part struct {
	Path  address.Path
	Reach Reach
}

// Mark marks the secrets in a value: by its own name, which may be empty, by the keys in it, and in the parts given.
func Mark(name string, v cty.Value, parts ...Part) (marked cty.Value, changed bool) {
	return mark(v, reachOf(name), parts)
}

func reachOf(name string) Reach {
	if name != "" && IsName(name) {
		return Direct
	}
	return None
}

func mark(v cty.Value, reach Reach, parts []Part) (cty.Value, bool) {
	for _, part := range parts {
		if len(part.Path) == 0 {
			reach = max(reach, part.Reach)
		}
	}
	ty := v.Type()
	switch {
	case reach.Takes(v):
		return v.Mark(model.Suspected), true
	case ty == cty.NilType || v.IsMarked() || address.IsLeaf(v):
		return v, false
	case reach == None && parts == nil && !mayHaveName(ty):
		return v, false
	}
	type place struct {
		key   string
		index int
	}
	var changed map[place]cty.Value
	visit := func(at place, element cty.Value) {
		own := max(reach.Into(at.key), reachOf(at.key))
		if at.key == "value" && namesSecret(v) {
			own = max(own, Direct)
		}
		if marked, ok := mark(element, own, partsInto(parts, at.key, at.index)); ok {
			if changed == nil {
				changed = map[place]cty.Value{}
			}
			changed[at] = marked
		}
	}
	if ty.IsObjectType() { // its iterator would sort the names
		for name := range ty.AttributeTypes() {
			visit(place{key: name}, v.GetAttr(name))
		}
	} else {
		for step, element := range address.Elements(v) {
			visit(place{step.Name, step.Index}, element)
		}
	}
	if changed == nil {
		return v, false
	}
	return open.MapParts(v, func(key string, index int, element cty.Value) cty.Value {
		if ctyval.IsMap(ty) {
			index = 0
		}
		if marked, ok := changed[place{key, index}]; ok {
			return marked
		}
		return element
	}), true
}

// mayHaveName reports whether a value of a type may have a key that names a secret. A type is much quicker to walk than its value.
func mayHaveName(ty cty.Type) bool {
	switch {
	case ty.IsPrimitiveType():
		return false
	case ty.IsListType() || ty.IsSetType():
		return mayHaveName(ty.ElementType())
	case ty.IsTupleType():
		return slices.ContainsFunc(ty.TupleElementTypes(), mayHaveName)
	case !ty.IsObjectType():
		return ty.IsMapType()
	}
	for name, inner := range ty.AttributeTypes() {
		if name == "value" || IsName(name) || mayHaveName(inner) {
			return true
		}
	}
	return false
}

func partsInto(parts []Part, key string, index int) (inner []Part) {
	for _, part := range parts {
		if len(part.Path) > 0 && Picks(part.Path[0], key, index) {
			inner = append(inner, Part{part.Path[1:], part.Reach})
		}
	}
	return inner
}

// Picks reports whether a step of a Part leads to an element. Its key is empty in a list.
func Picks(step address.Step, key string, index int) bool {
	return step.Kind == address.Member || key != "" && step.Text() == key || key == "" && step.Kind == address.Index && step.Index == index
}

// NameKeys are the keys that name the value beside them, as in { name = "DB_PASSWORD", value = "…" }.
var NameKeys = []string{"name", "key"}

func namesSecret(pair cty.Value) bool {
	return slices.ContainsFunc(NameKeys, func(key string) bool {
		name, found := address.Follow(pair, address.Path{{Kind: address.Attr, Name: key}})
		return found && name.Type() == cty.String && !name.IsMarked() && ctyval.HasValue(name) && IsName(name.AsString())
	})
}

// Cleared takes model.Suspected off a value as a whole, for one that tells nothing of the secret that it came from.
func Cleared(v cty.Value) cty.Value {
	if !v.HasMark(model.Suspected) {
		return v
	}
	plain, marks := v.Unmark()
	delete(marks, model.Suspected)
	return plain.WithMarks(marks)
}

// Hide masks each leaf of a value from a private file, and leaves its shape.
func Hide(v cty.Value) cty.Value {
	switch {
	case !ctyval.IsPresent(v) || v.IsMarked() || !ctyval.HasValue(v):
		return v
	case v.Type().IsPrimitiveType():
		return v.Mark(model.Hidden)
	case address.IsLeaf(v):
		return v
	}
	return open.MapParts(v, func(_ string, _ int, element cty.Value) cty.Value { return Hide(element) })
}

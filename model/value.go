package model

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// Value is a Terraform value on its way to a reader. Unless it was made by
// Reveal, no method gives away the content or the shape of a sensitive part.
// The zero Value is absent.
type Value struct {
	raw    cty.Value
	reveal bool
	sealed bool
}

// Mask wraps a value and hides the parts that carry a mark.
func Mask(v cty.Value) Value { return Value{raw: v} }

// Seal is Mask for a value that a guest had a hand in. Its secrets are Equal to any
// other secret, so that no comparison tells whether a guess was right.
func Seal(v cty.Value) Value { return Value{raw: v, sealed: true} }

// Reveal wraps a value and hides nothing.
func Reveal(v cty.Value) Value { return Value{raw: v, reveal: true} }

// Kind is the broad sort of a value.
type Kind int

// The kinds. KindList covers tuples and sets, and KindMap covers objects.
const (
	KindAbsent Kind = iota
	KindMasked
	KindUnknown
	KindNull
	KindBool
	KindNumber
	KindString
	KindList
	KindMap
)

// Kind tells what sort of value this is.
func (v Value) Kind() Kind {
	ty := v.raw.Type()
	switch {
	case ty == cty.NilType:
		return KindAbsent
	case v.raw.IsMarked() && !v.reveal:
		return KindMasked
	case !v.raw.IsKnown():
		return KindUnknown
	case v.raw.IsNull():
		return KindNull
	case ty == cty.String:
		return KindString
	case ty == cty.Number:
		return KindNumber
	case ty == cty.Bool:
		return KindBool
	case ty.IsObjectType() || ty.IsMapType():
		return KindMap
	case ty.IsCapsuleType():
		return KindUnknown
	default:
		return KindList
	}
}

// Sensitive reports whether the value as a whole is masked, or is one that Terraform takes for a secret.
func (v Value) Sensitive() bool { return v.raw.IsMarked() && !v.reveal || IsDeclaredSecret(v.raw) }

// TypeName gives the type in a word or a few, as in "map of string".
func (v Value) TypeName() string {
	if kind := v.Kind(); kind == KindAbsent || kind == KindMasked {
		return ""
	}
	return v.raw.Type().FriendlyName()
}

// Len is the number of children. It is 0 for a leaf.
func (v Value) Len() int {
	if kind := v.Kind(); kind != KindList && kind != KindMap {
		return 0
	}
	plain, _ := v.raw.Unmark()
	if ty := plain.Type(); ty.IsObjectType() && ty.HasAttribute(RestKey) && isAbsentRest(plain.GetAttr(RestKey)) {
		return plain.LengthInt() - 1
	}
	return plain.LengthInt()
}

// RestKey is the key of an unknown that stands for the attributes of an object
// whose names are not known.
const RestKey = "…"

// isAbsentRest picks the engine's note that an object has no more attributes, as far as it knows.
func isAbsentRest(element cty.Value) bool { return element.Type().IsCapsuleType() && element.IsNull() }

// Content gives a string's own text, and for any other value what String gives.
func (v Value) Content() string {
	if v.Kind() != KindString {
		return v.String()
	}
	plain, _ := v.raw.Unmark()
	return plain.AsString()
}

// Equal reports whether two values are the same, secrets included unless one was made by Seal. Unknowns
// are equal if they have the same Identity.
func (v Value) Equal(other Value) bool {
	return sameValue(v.raw, other.raw, v.sealed || other.sealed)
}

func sameValue(a, b cty.Value, sealed bool) bool {
	if sealed && a.IsMarked() && b.IsMarked() {
		return true
	}
	x, y := Reveal(a), Reveal(b)
	kind := x.Kind()
	if kind != y.Kind() || sealed && a.IsMarked() != b.IsMarked() || x.Sensitive() != y.Sensitive() || x.Len() != y.Len() {
		return false
	}
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	switch kind {
	case KindString:
		return a.AsString() == b.AsString()
	case KindUnknown:
		return x.Identity() == y.Identity()
	case KindBool, KindNumber:
		return a.RawEquals(b)
	case KindList, KindMap:
		if a.LengthInt() != b.LengthInt() {
			return false
		}
		if isOneMap(a, b) {
			return true
		}
		left, right := a.ElementIterator(), b.ElementIterator()
		for left.Next() && right.Next() {
			leftKey, leftValue := left.Element()
			rightKey, rightValue := right.Element()
			if kind == KindMap && leftKey.AsString() != rightKey.AsString() || !sameValue(leftValue, rightValue, sealed) {
				return false
			}
		}
	}
	return true
}

// isOneMap reports whether two large maps are the same in memory, as a setting is that many environments share.
// cty has no such test, so this looks at its field v, and gives false if that is gone.
func isOneMap(a, b cty.Value) bool {
	if a.LengthInt() < 32 || !a.Type().IsObjectType() && !a.Type().IsMapType() {
		return false
	}
	x, y := reflect.ValueOf(a).FieldByName("v"), reflect.ValueOf(b).FieldByName("v")
	return x.IsValid() && x.Elem().Kind() == reflect.Map && y.Elem().Kind() == reflect.Map && x.Elem().Pointer() == y.Elem().Pointer()
}

// Fingerprint is the same for equal values. It leaves out what is masked, and the keys whose value is null.
func (v Value) Fingerprint() string { return string(v.appendFingerprint(nil)) }

func (v Value) appendFingerprint(text []byte) []byte {
	brackets := "[]"
	switch v.Kind() {
	case KindAbsent, KindNull:
		return text
	case KindUnknown:
		return append(append(text, '?'), v.Identity()...)
	case KindMap:
		brackets = "{}"
	case KindList:
	default:
		return append(text, v.String()...)
	}
	text = append(text, brackets[0])
	for key, element := range v.elements() {
		if key == "" || element.Kind() != KindNull {
			text = element.appendFingerprint(append(append(text, key...), 0))
		}
	}
	return append(text, brackets[1])
}

// Pending is what a comparison knows of an unknown. The engine puts it in a capsule in the unknown's place.
type Pending struct {
	// Identity tells it from those that wait for something else. It is not for showing.
	Identity string
	// Text is shown in place of (unknown), if set. It is as Provenance.Partial.
	Text string
}

// Identity is that of an unknown's Pending. Only the values in a Change have one.
func (v Value) Identity() string { return v.pending().Identity }

func (v Value) pending() Pending {
	if plain, _ := v.raw.Unmark(); v.Kind() == KindUnknown && plain.IsKnown() {
		if held, ok := plain.EncapsulatedValue().(*Pending); ok {
			return *held
		}
	}
	return Pending{}
}

// Child is one element of a collection.
type Child struct {
	// Key is a map's key, or the digits of a position.
	Key string
	// Step continues the parent's address: .name, ["key"] or [0].
	Step  string
	Value Value
}

// Children yields the elements in Terraform's order.
func (v Value) Children() iter.Seq[Child] {
	return func(yield func(Child) bool) {
		keyed, object := v.Kind() == KindMap, v.raw.Type().IsObjectType()
		position := 0
		for key, element := range v.elements() {
			child := Child{Key: key, Value: element}
			switch {
			case !keyed:
				child.Key = strconv.Itoa(position)
				child.Step = "[" + child.Key + "]"
			case object && IsName(key):
				child.Step = "." + key
			default:
				child.Step = "[" + Quote(key) + "]"
			}
			if !yield(child) {
				return
			}
			position++
		}
	}
}

// elements yields the children with their keys, which are empty in a list.
func (v Value) elements() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		kind := v.Kind()
		if kind != KindList && kind != KindMap {
			return
		}
		plain, marks := v.raw.Unmark()
		eachElement(plain, kind == KindMap, func(key string, element cty.Value) bool {
			if isAbsentRest(element) {
				return true
			}
			if marks != nil {
				element = element.WithMarks(marks)
			}
			return yield(key, Value{element, v.reveal, v.sealed})
		})
	}
}

func eachElement(plain cty.Value, keyed bool, visit func(string, cty.Value) bool) {
	if ty := plain.Type(); ty.IsObjectType() { // go-cty's iterator would make a value of each name
		names := slices.AppendSeq(make([]string, 0, 16), maps.Keys(ty.AttributeTypes()))
		slices.Sort(names)
		for _, name := range names {
			if !visit(name, plain.GetAttr(name)) {
				return
			}
		}
		return
	}
	for it := plain.ElementIterator(); it.Next(); {
		key, element := it.Element()
		name := ""
		if keyed {
			name = key.AsString()
		}
		if !visit(name, element) {
			return
		}
	}
}

// Leaves yields each string, number, bool, null, unknown, masked value and
// empty collection, with the path that continues the address of the whole.
func (v Value) Leaves() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { v.leaves("", yield) }
}

func (v Value) leaves(path string, yield func(string, Value) bool) bool {
	if v.Len() == 0 {
		return v.Kind() == KindAbsent || yield(path, v)
	}
	for child := range v.Children() {
		if !child.Value.leaves(path+child.Step, yield) {
			return false
		}
	}
	return true
}

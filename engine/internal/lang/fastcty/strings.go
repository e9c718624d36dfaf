package fastcty

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Every way that go-cty offers to search a set sorts the whole set first, and
// every way to read a list allocates for each element. The functions here read
// the storage through reflection instead. They only read, and report false if
// it is not laid out as they expect.

// storage returns what v holds: for a known, unmarked value, a Go string,
// slice, map or set.
func storage(v cty.Value) reflect.Value {
	const index = 1
	value := reflect.ValueOf(v)
	if value.NumField() <= index || value.Field(index).Kind() != reflect.Interface {
		return reflect.Value{}
	}
	return value.Field(index).Elem()
}

var (
	sliceType   = reflect.TypeFor[[]any]()
	bucketsType = reflect.TypeFor[map[int][]any]()
	unknownHash = reflect.ValueOf(cty.UnknownVal(cty.String).Hash())
)

// buckets returns the hash table of a set of known strings.
func buckets(set cty.Value) (reflect.Value, bool) {
	if ty := set.Type(); !ty.IsSetType() || ty.ElementType() != cty.String || set.IsMarked() || !set.IsKnown() || set.IsNull() {
		return reflect.Value{}, false
	}
	held := storage(set)
	if held.Kind() != reflect.Struct || held.NumField() == 0 || held.Field(0).Type() != bucketsType {
		return reflect.Value{}, false
	}
	table := held.Field(0)
	// All unknown strings hash alike, so one look shows that there are none.
	return table, !table.MapIndex(unknownHash).IsValid()
}

// IsKnownStringSet reports in constant time that v is an unmarked, wholly
// known set of strings. It may miss one.
func IsKnownStringSet(v cty.Value) bool {
	_, ok := buckets(v)
	return ok
}

// SetHas reports in constant time whether a set holds s. It is sure only of
// an unmarked, wholly known set of strings.
func SetHas(set cty.Value, s string) (has, sure bool) {
	table, ok := buckets(set)
	if !ok {
		return false, false
	}
	sought := cty.StringVal(s)
	members := table.MapIndex(reflect.ValueOf(sought.Hash()))
	if !members.IsValid() {
		return false, true
	}
	at, sure := scan(members, sought.AsString())
	return at >= 0, sure
}

// SetStrings returns the members of an unmarked set of strings in order. It
// reports false for any other value, or if a member is unknown or null.
func SetStrings(set cty.Value) ([]string, bool) {
	table, ok := buckets(set)
	if !ok {
		return nil, false
	}
	members := make([]string, 0, table.Len())
	for entries := table.MapRange(); entries.Next(); {
		held := entries.Value()
		for i := range held.Len() {
			member := held.Index(i).Elem()
			if member.Kind() != reflect.String {
				return nil, false
			}
			members = append(members, member.String())
		}
	}
	slices.Sort(members)
	return members, true
}

// IndexOf returns the first position of s in a list or tuple, or -1. It is not
// sure if it meets anything but a known, unmarked string on the way.
func IndexOf(sequence cty.Value, s string) (at int, sure bool) {
	held := storage(sequence)
	if !held.IsValid() || held.Type() != sliceType {
		return -1, false
	}
	return scan(held, s)
}

func scan(slice reflect.Value, s string) (at int, sure bool) {
	for i := range slice.Len() {
		elem := slice.Index(i).Elem()
		if elem.Kind() != reflect.String {
			return -1, false
		}
		if elem.String() == s {
			return i, true
		}
	}
	return -1, true
}

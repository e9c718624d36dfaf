package steps

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// elements gives a collection's keys and values by position.
type elements struct {
	// collection has no outer marks.
	collection cty.Value
	// keys and values are listed on first use, for a map or a set.
	keys, values []cty.Value
}

func elementsOf(collection cty.Value) *elements {
	plain, _ := open.Listed(collection).Unmark()
	return &elements{collection: plain}
}

// len is 0 for anything that cannot be iterated yet.
func (e *elements) len() int { return ctyval.Len(e.collection) }

func (e *elements) at(i int) (key, value cty.Value) {
	if ctyval.IsList(e.collection.Type()) {
		key = cty.NumberIntVal(int64(i))
		return key, e.collection.Index(key)
	}
	if e.keys == nil {
		e.list()
	}
	return e.keys[i], e.values[i]
}

func (e *elements) list() {
	if e.collection.Type().IsSetType() {
		if members, ok := fastcty.SetStrings(e.collection); ok {
			for _, member := range members {
				e.keys = append(e.keys, cty.StringVal(member))
			}
			e.values = e.keys
			return
		}
	}
	for it := e.collection.ElementIterator(); it.Next(); {
		key, value := it.Element()
		e.keys, e.values = append(e.keys, key), append(e.values, value)
	}
}

func (e *elements) path(i int) address.Path {
	key, _ := e.at(i)
	return elementPath(e.collection, i, key)
}

// elementPath leads from a collection to its element at a position. In a set, the key is the element.
func elementPath(collection cty.Value, i int, key cty.Value) address.Path {
	if collection.Type().IsSetType() {
		return address.Path{{Kind: address.Member, Index: i, Member: key}}
	}
	return address.Path{address.FromKey(key)}
}

// bindings binds a loop's variables to the elements of its collection.
type bindings struct {
	*elements
	binder *expr.Loop
	parent expr.Scope
	// scopes holds those that were looked into, so that their loops are found again.
	scopes map[int]expr.Scope
}

func iterate(binder *expr.Loop, scope expr.Scope, collection cty.Value) bindings {
	return bindings{elementsOf(collection), binder, expr.Within(scope, collection), map[int]expr.Scope{}}
}

// bind gives a scope for passing use.
func (b bindings) bind(i int) expr.Scope {
	key, value := b.at(i)
	return b.binder.Bind(b.parent, key, value)
}

func (b bindings) scope(i int) expr.Scope {
	if b.scopes[i] == nil {
		b.scopes[i] = b.bind(i)
	}
	return b.scopes[i]
}

func (b bindings) name(i int) string {
	key, _ := b.at(i)
	return identify(key)
}

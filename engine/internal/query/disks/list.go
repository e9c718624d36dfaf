package disks

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// element is one part of an expression's value.
type element struct {
	node trace.Node
	path address.Path
}

// pick follows the one element that is read from a list which is unknown only since the ids in it are.
// It reports whether that was possible.
func (s *search) pick(v trace.Visit, call *expr.Call) bool {
	list, path := v.Node, v.Path
	if call.Function == "element" && len(call.Args) == 2 {
		index := s.Trace.Unmarked(v.Node.With(call.Args[1]))
		if !index.IsKnown() || index.IsNull() || index.Type() != cty.Number {
			return false
		}
		list, path = v.Node.With(call.Args[0]), path.Under(address.FromKey(index))
	}
	if path.Whole() || s.Trace.Value(list).IsKnown() {
		return false
	}
	if call.Function == "try" {
		taken, ok := s.takenBy(list)
		if ok {
			s.follow(taken, path)
		}
		return ok
	}
	all := s.elements(list)
	if len(all) == 0 || path[0].Kind != address.Index || path[0].Index < 0 {
		return false
	}
	picked := all[path[0].Index%len(all)]
	s.follow(picked.node, picked.path.Then(path[1:]...))
	return true
}

func (s *search) takenBy(try trace.Node) (trace.Node, bool) {
	operands := s.Trace.Operands(try)
	if taken := trace.FirstTaken(operands); taken >= 0 {
		return operands[taken].Node, true
	}
	return try, false
}

// elements lists what a list will hold, given that an id is not empty and has no separator in it. It is nil if that cannot be told.
func (s *search) elements(n trace.Node) (all []element) {
	if value := s.Trace.Unmarked(n); value.IsKnown() {
		if value.IsNull() || !ctyval.IsList(value.Type()) {
			return nil
		}
		all = make([]element, value.LengthInt())
		for i := range all {
			all[i] = element{n, address.Path{address.At(i)}}
		}
		return all
	}
	n, call := s.maker(n)
	switch {
	case call == nil || len(call.Args) == 0 || call.ExpandFinal:
	case call.Function == "try":
		if taken, ok := s.takenBy(n); ok {
			return s.elements(taken)
		}
	case call.Function == "compact":
		return slices.DeleteFunc(s.elements(n.With(call.Args[0])), func(e element) bool {
			value, _ := address.Follow(s.Trace.Value(e.node), e.path) // the path was found in the value
			text, known := plainText(value)
			return value.IsNull() || known && text == ""
		})
	case call.Function == "split" && len(call.Args) == 2:
		joined, join := s.maker(n.With(call.Args[1]))
		if join != nil && join.Function == "join" && len(join.Args) == 2 &&
			s.Trace.Value(n.With(call.Args[0])).RawEquals(s.Trace.Value(joined.With(join.Args[0]))) {
			return s.elements(joined.With(join.Args[1]))
		}
	}
	return nil
}

// maker gives the call whose result a value is, through any locals, variables and outputs.
func (s *search) maker(n trace.Node) (made trace.Node, call *expr.Call) {
	s.Trace.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool {
		if e, ok := v.Node.Expr.(*expr.Call); ok && v.Copied && v.Path.Whole() && call == nil {
			made, call = v.Node, e
		}
		return v.Copied && call == nil
	}})
	return made, call
}

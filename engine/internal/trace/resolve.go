package trace

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/model"
)

// Types are converted silently in many places, so a path that was right for one
// value may not be for the one before it: a set's member was a list's element,
// or a list's position was one in a set. Each visit first matches the path to
// the value at hand.

var (
	keyOf = address.Step{Kind: address.KeyOf}
	shape = address.Step{Kind: address.Shape}
)

// sequenceKey names a list or set inside the value of a node, cell or instance.
type sequenceKey struct {
	node     Node
	cell     *eval.Cell
	instance *eval.Instance
	written  bool
	path     string
}

type sequence struct {
	elements []cty.Value
	// byFingerprint groups the positions by fingerprint.
	byFingerprint map[string][]int
}

func (t *Tracer) sequence(key sequenceKey, v cty.Value) *sequence {
	build := func() *sequence { return &sequence{elements: v.AsValueSlice()} }
	if v.Type().IsSetType() || v.LengthInt() > 8 {
		key.node = outsideLoops(key.node)
		return t.sequences.get(key, build)
	}
	return build()
}

// outsideLoops gives the same Node in every iteration, for an expression that no
// loop variable affects. Otherwise each iteration would build its own index.
func outsideLoops(n Node) Node {
	invariant := false
	switch e := n.Expr.(type) {
	case *expr.Memo:
		invariant = true
	case *expr.For:
		invariant = e.Invariant
	case *expr.Ref:
		invariant = e.Loop == nil
	}
	if invariant {
		n.Scope = expr.FrameOf(n.Scope).Root
	}
	return n
}

// positions finds the elements that a member may have been converted from.
func (s *sequence) positions(member cty.Value) (found []int) {
	if s.byFingerprint == nil {
		s.byFingerprint = make(map[string][]int, len(s.elements))
		for i, element := range s.elements {
			mark := fingerprint(element)
			s.byFingerprint[mark] = append(s.byFingerprint[mark], i)
		}
	}
	if found = s.byFingerprint[fingerprint(member)]; found != nil {
		return found
	}
	for i, element := range s.elements {
		if resembles(element, member) {
			found = append(found, i)
		}
	}
	return found
}

// fingerprint is the same for most values that convert to each other.
func fingerprint(v cty.Value) string {
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown():
		return "?"
	case v.IsNull():
		return ""
	case v.Type().IsPrimitiveType():
		return "=" + expr.Text(v)
	case !v.CanIterateElements():
		return "!"
	}
	var text strings.Builder
	for step, part := range address.Elements(v) {
		if mark := fingerprint(part); mark != "" {
			text.WriteString(step.Name + "\x00" + mark + "\x00")
		}
	}
	return "(" + text.String() + ")"
}

// resembles reports whether raw may have become converted, by dropping
// attributes, parsing numbers or making sets.
func resembles(raw, converted cty.Value) bool {
	raw, _ = raw.Unmark()
	converted, _ = converted.Unmark()
	switch {
	case !raw.IsKnown() || !converted.IsKnown():
		return raw.IsKnown() == converted.IsKnown()
	case raw.IsNull() || converted.IsNull():
		return raw.IsNull() == converted.IsNull()
	case raw.Type() == cty.String && converted.Type() == cty.Number:
		number, err := cty.ParseNumberVal(raw.AsString())
		return err == nil && number.RawEquals(converted)
	case !raw.CanIterateElements() || !converted.CanIterateElements():
		return fingerprint(raw) == fingerprint(converted)
	}
	for step, part := range address.Elements(converted) {
		same := part.IsNull()
		if step.Kind == address.Member || raw.Type().IsSetType() {
			same = len((&sequence{elements: raw.AsValueSlice()}).positions(part)) > 0
		} else if before, _, ok := address.Pick(raw, step); ok {
			same = resembles(before, part)
		}
		if !same {
			return false
		}
	}
	return true
}

func pathKey(path address.Path) string {
	var text strings.Builder
	for _, step := range path {
		if step.Kind == address.Member {
			text.WriteString(fingerprint(step.Member))
		} else {
			text.WriteString(step.Text())
		}
		text.WriteByte(0)
	}
	return text.String()
}

// partFunc goes on at a part of a value.
type partFunc func(c cursor, path address.Path, part cty.Value)

// matchPath calls found for each part of v that the path stands for. Past an unknown
// the path is kept as it is. If there is no such part, it gives the longest start
// of the path that matches.
func (c cursor) matchPath(key sequenceKey, v cty.Value, path address.Path, from int, found partFunc) (nearest address.Path, ok bool) {
	for i := from; ; i++ {
		last := i == len(path) || path[i].Ends()
		if v.IsMarked() {
			c.inSecret, c.secretKeys = true, c.secretKeys || !last
			v, _ = v.Unmark()
		}
		if last || !v.IsKnown() {
			found(c, path, v)
			return nil, true
		}
		step, ty := path[i], v.Type()
		if ctyval.IsListOrSet(ty) && !v.IsNull() && ty.IsSetType() != (step.Kind == address.Member) {
			key.path = pathKey(path[:i])
			return c.matchInSequence(key, v, path, i, found)
		}
		part, _, fromPositions := address.Pick(v, step)
		switch {
		case fromPositions:
			v = part
		case c.role != Overridden && open.MayHaveMore(v):
			v = cty.DynamicVal
		default:
			return path[:i], false
		}
	}
}

func (c cursor) matchInSequence(key sequenceKey, v cty.Value, path address.Path, i int, found partFunc) (nearest address.Path, ok bool) {
	seq, step := c.sequence(key, v), path[i]
	positions := []int{step.Index}
	if step.Kind == address.Member {
		positions = seq.positions(step.Member)
	} else if step.Named() || step.Index < 0 || step.Index >= len(seq.elements) {
		return path[:i], false
	}
	for _, position := range positions {
		matched := path.Then()
		matched[i] = address.At(position)
		if step.Kind != address.Member {
			matched[i].Kind, matched[i].Member = address.Member, seq.elements[position]
		}
		_, reached := c.matchPath(key, seq.elements[position], matched, i+1, found)
		ok = ok || reached
	}
	return path[:i], ok
}

// eachLeaf calls next with paths that lead to a leaf, or that end in KeyOf or
// Shape. A path to a collection stands for all of its leaves and keys.
func (c cursor) eachLeaf(key sequenceKey, v cty.Value, path address.Path, next partFunc) {
	var found partFunc
	found = func(c cursor, path address.Path, part cty.Value) {
		switch {
		case c.HolesOnly && part.IsKnown() && (address.IsLeaf(part) || len(path.Parts()) < len(path)):
		case len(path.Parts()) < len(path):
			next(c, path, part)
		case address.IsLeaf(part):
			next(c.at(part), path, part)
		case c.role == Overridden:
			next(c, path.Then(shape), part)
		default:
			inner := c.computed()
			inner.secretKeys = c.inSecret
			for step, child := range address.Elements(part) {
				c.Run.Spend(1)
				inner.matchPath(key, child, path.Then(step), len(path)+1, found)
				if step.Named() && !c.HolesOnly {
					next(inner.withoutSteps(), path.Then(step, keyOf), child)
				}
			}
		}
	}
	if nearest, ok := c.matchPath(key, v, path, 0, found); !ok {
		// Conversion made this part, so the collection around it is the origin.
		c.computed().matchPath(key, v, nearest.Then(shape), 0, found)
	}
}

// pathText gives a name and a path into it, for a step's text.
func (c cursor) pathText(name string, path address.Path) string {
	if !c.wantsSteps() {
		return ""
	}
	var text strings.Builder
	text.WriteString(name)
	for _, step := range path {
		switch {
		case c.secretKeys:
			return text.String() + "[…]"
		case step.Kind == address.Member && step.Member.Type().IsPrimitiveType() && !c.inSecret:
			text.WriteString("[" + model.Mask(step.Member).Brief(40) + "]")
		case step.Kind == address.Member:
			text.WriteString("[…]")
		default:
			text.WriteString(step.String())
		}
	}
	return text.String()
}

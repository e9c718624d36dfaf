package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// ParseValue reads the value that a user typed. A bare word is text, since a shell takes the quotes off.
func ParseValue(text string, library *expr.Library) (cty.Value, error) {
	text = strings.TrimSpace(text)
	parsed, diags := syntax.ParseExpression([]byte(text+"\n"), "<value>")
	if word, ok := parsed.(*hclsyntax.ScopeTraversalExpr); ok {
		if len(word.Traversal) > 1 && slices.Contains([]string{"var", "local", "module", "data", "each"}, word.Traversal.RootName()) {
			return cty.NilVal, errors.New("the new value is written as data, so it cannot be a reference")
		}
		return cty.StringVal(text), nil
	}
	var value cty.Value
	if !diags.HasErrors() {
		_, value, diags = expr.NewRun(library).Constant(parsed, nil)
	}
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf(`the new value must be a constant, with text in "quotes": %s`, diags[0].Summary)
	}
	return value, nil
}

// matches reports whether an unmarked value is the wanted one, but for its type.
// If allowsMore is set its objects may have more attributes, as optional() adds them.
func matches(got, want cty.Value, allowsMore bool) bool {
	switch {
	case !got.IsKnown() || !want.IsKnown():
		return got.IsKnown() == want.IsKnown()
	case got.IsNull() || want.IsNull():
		return got.IsNull() == want.IsNull()
	case !got.CanIterateElements() || !want.CanIterateElements():
		converted, err := convert.Convert(want, got.Type())
		return err == nil && converted.RawEquals(got)
	case ctyval.IsMap(got.Type()) != ctyval.IsMap(want.Type()):
		return false
	case got.Type().IsSetType():
		members, wanted := got.AsValueSlice(), want.AsValueSlice()
		isExtra := func(member cty.Value) bool {
			return !slices.ContainsFunc(wanted, func(w cty.Value) bool { return matches(member, w, allowsMore) })
		}
		isLacking := func(w cty.Value) bool {
			return !slices.ContainsFunc(members, func(member cty.Value) bool { return matches(member, w, allowsMore) })
		}
		return !slices.ContainsFunc(members, isExtra) && !slices.ContainsFunc(wanted, isLacking)
	}
	for step, wanted := range address.Elements(want) {
		if part, _, ok := address.Pick(got, step); !ok || !matches(part, wanted, allowsMore) {
			return false
		}
	}
	return got.LengthInt() == want.LengthInt() || allowsMore && got.Type().IsObjectType()
}

// holds is matches for the part at a path. A member of a set may be any, since a change moves it.
func holds(whole cty.Value, path address.Path, want cty.Value, allowsMore bool) bool {
	switch {
	case len(path) == 0:
		return matches(whole, want, allowsMore)
	case address.IsLeaf(whole):
		return false
	case whole.Type().IsSetType():
		return slices.ContainsFunc(whole.AsValueSlice(), func(member cty.Value) bool { return holds(member, path[1:], want, allowsMore) })
	}
	part, _, ok := address.Pick(whole, path[0])
	return ok && holds(part, path[1:], want, allowsMore)
}

// withPart gives an unmarked value with another part at a path. It adds a key, or an element at the end.
func withPart(whole cty.Value, path address.Path, value cty.Value) (_ cty.Value, ok bool) {
	switch {
	case len(path) == 0:
		return value, true
	case whole.IsNull():
		whole = cty.EmptyObjectVal
	case !whole.IsKnown() || !whole.CanIterateElements():
		return cty.NilVal, false
	}
	step, absent := path[0], cty.NullVal(cty.DynamicPseudoType)
	if ctyval.IsMap(whole.Type()) {
		parts := map[string]cty.Value{step.Text(): absent}
		for key, part := range address.Elements(whole) {
			parts[key.Name] = part
		}
		if parts[step.Text()], ok = withPart(parts[step.Text()], path[1:], value); !ok {
			return cty.NilVal, false
		}
		return cty.ObjectVal(parts), true
	}
	parts, at := whole.AsValueSlice(), step.Index
	if step.Kind == address.Member {
		member, _ := step.Member.UnmarkDeep()
		at = slices.IndexFunc(parts, func(part cty.Value) bool { return matches(member, part, true) })
	}
	if step.Named() || at < 0 || at > len(parts) {
		return cty.NilVal, false
	} else if at == len(parts) {
		parts = append(parts, absent)
	}
	if parts[at], ok = withPart(parts[at], path[1:], value); !ok {
		return cty.NilVal, false
	}
	return cty.TupleVal(parts), true
}

// differences lists the smallest parts to set so that an unmarked value becomes the wanted one.
// A set, or a collection that loses an element, is one part.
func differences(at string, got, want cty.Value) (parts []Assignment) {
	whole := []Assignment{{at, want}}
	switch {
	case matches(got, want, false):
		return nil
	case address.IsLeaf(got) || address.IsLeaf(want) || got.Type().IsSetType() || ctyval.IsMap(got.Type()) != ctyval.IsMap(want.Type()):
		return whole
	}
	for step := range address.Elements(got) {
		if _, _, stays := address.Pick(want, step); !stays {
			return whole
		}
	}
	for step, wanted := range address.Elements(want) {
		if part, _, ok := address.Pick(got, step); ok {
			parts = append(parts, differences(at+step.String(), part, wanted)...)
		} else {
			parts = append(parts, Assignment{at + step.String(), wanted})
		}
	}
	return parts
}

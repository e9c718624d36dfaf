package eval

import (
	"crypto/sha1" //nolint:gosec // providers store this digest in place of a script
	"encoding/hex"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// edit is a part of an instance that may not be what the state holds. A side that lacks it is cty.NilVal.
type edit struct {
	path            address.Path
	stored, written cty.Value
}

// change is an edit that was found.
type change struct {
	edit
	// storedPath differs from path where the state has a set in another order.
	storedPath address.Path
	// isHidden is set for a secret that a guest may not compare.
	isHidden bool
}

// blockShape describes a block, or with a nesting other than Single the blocks of one type. It is nil for an argument.
type blockShape struct {
	bodies  []*expr.Body
	schema  *schema.Block
	nesting schema.Nesting
}

// editsSince lists where what is written differs from a stored object, apart from what ignore_changes names.
func (i *Instance) editsSince(stored cty.Value) []change {
	stored = expr.MarkSecrets(stored, i.Cell.Layout.Schema, schema.Single)
	return i.edits(edit{stored: stored, written: i.Planned()}, &blockShape{[]*expr.Body{i.Cell.Body}, i.Cell.Layout.Schema, schema.Single})
}

func (i *Instance) edits(e edit, shape *blockShape) []change {
	r := i.Cell.Module.Result
	stored, written := ctyval.Unmarked(e.stored), ctyval.Unmarked(e.written)
	switch {
	case len(e.path) > 0 && i.ignores(e.path):
		return nil
	case (e.stored.IsMarked() || e.written.IsMarked()) && (r.SecretsAsUnknown || r.Guesses.Any()):
		return []change{{e, e.path, true}} // the answer would confirm a guest's guess
	case !written.IsKnown():
	case isBlank(written) && isBlank(stored) && i.Cell.Type != terraformData, written.IsNull() && stored.IsNull():
		return nil
	case written.IsNull() || !ctyval.HasValue(stored):
	case ctyval.IsMap(written.Type()) && ctyval.IsMap(stored.Type()) && shape != nil && shape.nesting == schema.Single:
		return i.editsInBlock(e.path, stored, written, shape)
	case ctyval.IsMap(written.Type()) && ctyval.IsMap(stored.Type()):
		return i.editsByKey(e.path, stored, written, shape)
	case ctyval.IsListOrSet(written.Type()) && ctyval.IsListOrSet(stored.Type()) && written.LengthInt() == stored.LengthInt():
		return i.editsInList(e.path, stored, written, shape)
	case shape != nil && ctyval.Len(written) == 1 && ctyval.IsList(written.Type()) && ctyval.IsMap(stored.Type()): // a lone block with no schema
		return i.edits(edit{e.path, stored, written.Index(cty.Zero)}, shape.element())
	case ctyval.IsScalar(written) && ctyval.IsScalar(stored) && i.isStoredAs(expr.Text(written), expr.Text(stored)):
		return nil
	}
	return []change{{e, e.path, false}}
}

func (s *blockShape) element() *blockShape {
	if s == nil {
		return nil
	}
	return &blockShape{s.bodies, s.schema, schema.Single}
}

// editsInBlock goes by the stored names, since the state has each one that the user's provider knows.
func (i *Instance) editsInBlock(at address.Path, stored, written cty.Value, shape *blockShape) (found []change) {
	for step, old := range address.Elements(stored) {
		var attr *schema.Attribute
		if shape.schema != nil {
			attr = shape.schema.Attributes[step.Name]
		}
		e := edit{at.Then(step), old, attribute(written, step.Name)}
		switch group, bodies := groupOf(shape.bodies, step.Name); {
		case attr != nil && attr.WriteOnly, i.isFilter(step.Name, attr):
			found = append(found, i.editsInFilter(e)...)
		case group != nil && (!e.written.IsKnown() || !address.IsLeaf(e.written)):
			found = append(found, i.edits(e, &blockShape{bodies, group.Schema, group.Nesting})...)
		case group == nil && !e.written.IsNull():
			found = append(found, i.edits(e, nil)...)
		case i.wasWritten(e, attr):
			found = append(found, i.edits(e, nil)...)
		}
	}
	return found
}

// editsInFilter compares only the keys that are written. A write-only argument is never stored, so it has no edit.
func (i *Instance) editsInFilter(e edit) []change {
	if e.stored.IsNull() {
		return nil
	}
	return slices.DeleteFunc(i.edits(e, nil), func(part change) bool {
		return part.written.IsNull() || ctyval.IsScalar(part.written) && hasWildcard(part.written)
	})
}

func (i *Instance) editsByKey(at address.Path, stored, written cty.Value, shape *blockShape) (found []change) {
	for step, now := range address.Elements(written) {
		old, _, _ := address.Pick(stored, step) // cty.NilVal if it is not there
		// In an object of a schema's type, null is what is left to the provider.
		if !now.IsNull() || !written.Type().IsObjectType() || i.Cell.Type == terraformData {
			found = append(found, i.edits(edit{at.Then(step), old, now}, shape.element())...)
		}
	}
	for step, old := range address.Elements(stored) {
		if _, _, isWritten := address.Pick(written, step); !isWritten {
			found = append(found, i.edits(edit{at.Then(step), old, cty.NilVal}, nil)...)
		}
	}
	return found
}

// editsInList compares lists of one length. Where the order may be the provider's, equal elements pair up first.
func (i *Instance) editsInList(at address.Path, stored, written cty.Value, shape *blockShape) (found []change) {
	old, now := stored.AsValueSlice(), written.AsValueSlice()
	unordered := written.Type().IsSetType() || i.Cell.Layout.Schema == nil || shape != nil && shape.nesting == schema.Set
	compare := func(was, is int) []change {
		return i.edits(edit{at.Then(address.At(is)), old[was], now[is]}, shape.element())
	}
	var unpaired, changed []int
	for n := range old {
		unpaired = append(unpaired, n)
	}
	for is := range now {
		same := -1
		if unordered && len(now) > 1 {
			same = slices.IndexFunc(unpaired, func(was int) bool { return len(compare(was, is)) == 0 })
		}
		if same >= 0 {
			unpaired = slices.Delete(unpaired, same, same+1)
		} else {
			changed = append(changed, is)
		}
	}
	for n, is := range changed {
		for _, c := range compare(unpaired[n], is) {
			c.storedPath = slices.Concat(at, address.Path{address.At(unpaired[n])}, c.storedPath[len(at)+1:])
			found = append(found, c)
		}
	}
	return found
}

// isBlank picks what providers store for an argument that is left out.
func isBlank(v cty.Value) bool {
	v = ctyval.Unmarked(v)
	if ctyval.IsScalar(v) {
		return slices.Contains([]string{"", "0", "false"}, expr.Text(v))
	}
	return v.IsNull() || v.IsKnown() && ctyval.Len(v) == 0
}

// isStoredAs allows for the forms in which providers store a text: JSON in their own layout, a script's digest,
// a name as its link, and an Azure location without spaces.
func (i *Instance) isStoredAs(written, stored string) bool {
	if written == stored || i.Cell.Kind == model.BlockResource && storesAsWritten(i.Cell.Type) {
		return written == stored
	}
	var a, b any
	if json.Unmarshal([]byte(written), &a) == nil && json.Unmarshal([]byte(stored), &b) == nil {
		return reflect.DeepEqual(a, b)
	}
	digest := sha1.Sum([]byte(written)) //nolint:gosec // see the import
	isLink := strings.HasPrefix(stored, "https://www.googleapis.com/") || strings.HasPrefix(stored, "projects/")
	return stored == hex.EncodeToString(digest[:]) ||
		isLink && (path.Base(stored) == path.Base(written) || strings.Contains(stored, "/images/"+path.Base(written)+"-")) ||
		strings.HasPrefix(i.Cell.Type, "azurerm_") && stored == strings.ToLower(strings.ReplaceAll(written, " ", ""))
}

func storesAsWritten(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains([]string{"terraform", "null", "random", "local", "tls", "time"}, provider)
}

// judge asks what the provider makes of an edit.
func (i *Instance) judge(stored cty.Value, e change) schema.Verdict {
	if e.isHidden { // no rule may go by the value
		stored = cty.DynamicVal
	}
	return i.Cell.Rules().Judge(schema.Side{Whole: stored, Path: e.storedPath}, schema.Side{Whole: i.Written, Path: e.path})
}

// wasWritten reports whether a stored argument or block that is not written now must have been, since the provider does not set it.
func (i *Instance) wasWritten(e edit, attr *schema.Attribute) bool {
	if isBlank(e.stored) || attr != nil && attr.Computed {
		return false
	}
	rule, isProbed := i.Cell.Rules().At(e.path)
	switch {
	case attr != nil && (!ctyval.IsScalar(e.stored) || i.Cell.Type == terraformData): // only a single value has a default
		return true
	case !isProbed || i.Cell.Kind != model.BlockResource || rule.Computed:
		return false
	}
	return rule.Unset != schema.Same
}

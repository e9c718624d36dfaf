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

// blockShape describes a block, or with a nesting other than Single the blocks of one type. It is nil for an argument.
type blockShape struct {
	bodies  []*expr.Body
	schema  *schema.Block
	nesting schema.Nesting
}

// editsSince lists where what is written differs from a stored object, apart from what ignore_changes names.
func (i *Instance) editsSince(stored cty.Value) []edit {
	stored = expr.MarkSecrets(stored, i.Cell.Layout.Schema, schema.Single)
	return i.edits(edit{stored: stored, written: i.Written}, &blockShape{[]*expr.Body{i.Cell.Body}, i.Cell.Layout.Schema, schema.Single})
}

func (i *Instance) edits(e edit, shape *blockShape) []edit {
	r := i.Cell.Module.Result
	stored, written := ctyval.Unmarked(e.stored), ctyval.Unmarked(e.written)
	switch {
	case len(e.path) > 0 && i.ignores(e.path):
		return nil
	case (e.stored.IsMarked() || e.written.IsMarked()) && (r.SecretsAsUnknown || r.Guesses.Any()):
		return []edit{{path: e.path, stored: cty.DynamicVal, written: cty.DynamicVal}} // the answer would confirm a guest's guess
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
	return []edit{{e.path, stored, written}}
}

func (s *blockShape) element() *blockShape {
	if s == nil {
		return nil
	}
	return &blockShape{s.bodies, s.schema, schema.Single}
}

// editsInBlock goes by the stored names, since the state has each one that the user's provider knows.
func (i *Instance) editsInBlock(at address.Path, stored, written cty.Value, shape *blockShape) (found []edit) {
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
		case attr != nil && !attr.Computed && !isBlank(old) && !i.isDefault(e):
			found = append(found, i.edits(e, nil)...) // the argument was removed
		}
	}
	return found
}

// editsInFilter compares only the keys that are written. A write-only argument is never stored, so it has no edit.
func (i *Instance) editsInFilter(e edit) []edit {
	if e.stored.IsNull() {
		return nil
	}
	return slices.DeleteFunc(i.edits(e, nil), func(part edit) bool {
		return part.written.IsNull() || ctyval.IsScalar(part.written) && hasWildcard(part.written)
	})
}

func (i *Instance) editsByKey(at address.Path, stored, written cty.Value, shape *blockShape) (found []edit) {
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
func (i *Instance) editsInList(at address.Path, stored, written cty.Value, shape *blockShape) (found []edit) {
	old, now := stored.AsValueSlice(), written.AsValueSlice()
	unordered := written.Type().IsSetType() || i.Cell.Layout.Schema == nil || shape != nil && shape.nesting == schema.Set
	var changed []int
	for n := range now {
		isSame := func(v cty.Value) bool {
			return len(i.edits(edit{at.Then(address.At(n)), v, now[n]}, shape.element())) == 0
		}
		if !unordered || len(now) == 1 {
			changed = append(changed, n)
		} else if same := slices.IndexFunc(old, isSame); same >= 0 {
			old = slices.Delete(old, same, same+1)
		} else {
			changed = append(changed, n)
		}
	}
	for k, n := range changed {
		found = append(found, i.edits(edit{at.Then(address.At(n)), old[k], now[n]}, shape.element())...)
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

func (i *Instance) mayReplace(e edit) bool {
	if len(e.path) == 0 {
		return true
	}
	name := e.path[0].Name
	return name != "tags" && name != "labels" && (i.Cell.Type != terraformData || name != "input")
}

// isDefault reports whether a stored value that is not written may be the provider's default.
func (i *Instance) isDefault(e edit) bool {
	return i.Cell.Type != terraformData && ctyval.IsScalar(e.stored)
}

package expr

import (
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
)

// Library is what every Run of one project shares. It is safe for concurrent use.
type Library struct {
	Files files.Reader
	Tofu  bool
	// Guarded keeps secrets from templatestring, whose template a guest may set.
	Guarded bool

	functions map[string]function.Function
	*shared
}

type shared struct {
	// OtherMajor holds the providers that the configuration wants in another
	// major version than the bundled schema's. It is set while loading.
	OtherMajor map[string]bool
	planTime   time.Time

	mu        sync.Mutex
	templates map[templateKey]*parsedTemplate
	// loose holds the bundled schemas in use, by their number of names.
	loose map[int]map[*schema.Block]bool
}

// NewLibrary gives the functions of a dialect, which read through reader.
func NewLibrary(reader files.Reader, tofu bool) *Library {
	base := Library{Tofu: tofu, shared: &shared{planTime: time.Now(), templates: map[templateKey]*parsedTemplate{}, loose: map[int]map[*schema.Block]bool{}}}
	return base.Reading(reader)
}

// Reading gives the same library with another reader.
func (l Library) Reading(reader files.Reader) *Library {
	l.Files = reader.ForData()
	l.functions = funcs.Table(funcs.Options{Files: l.Files, Tofu: l.Tofu, PlanTime: l.planTime})
	return &l
}

// ownFunctions need the evaluator, and are not in the table.
var ownFunctions = []string{"try", "can", "templatefile", "templatestring"}

// FunctionNames lists the functions that an expression can call, in no order.
func (l *Library) FunctionNames() []string {
	names := slices.Clone(ownFunctions)
	for name := range l.functions {
		names = append(names, name)
	}
	return names
}

// Loosen notes a schema that may be of another version than the user's, so that
// a name missing from an object of its shape is unknown and no error.
func (l *Library) Loosen(block *schema.Block) {
	l.mu.Lock()
	defer l.mu.Unlock()
	size := len(block.Attributes) + len(block.Blocks)
	if l.loose[size] == nil {
		l.loose[size] = map[*schema.Block]bool{}
	}
	l.loose[size][block] = true
}

// OpenMarker is an attribute, always unknown, that stands for those of an
// object whose names are not known.
const OpenMarker = "…"

// IsOpen reports whether an object has attributes beyond those that it lists.
func IsOpen(v cty.Value) bool {
	ty := v.Type()
	return ty.IsObjectType() && ty.HasAttribute(OpenMarker)
}

// HoldsOpen reports whether any part of a type is an open object.
func HoldsOpen(ty cty.Type) bool {
	switch {
	case ty.IsObjectType():
		for name, part := range ty.AttributeTypes() {
			if name == OpenMarker || HoldsOpen(part) {
				return true
			}
		}
	case ty.IsTupleType():
		for _, part := range ty.TupleElementTypes() {
			if HoldsOpen(part) {
				return true
			}
		}
	case ty.IsCollectionType():
		return HoldsOpen(ty.ElementType())
	}
	return false
}

// MayHaveMore reports whether an attribute that v lacks might exist all the same.
func (l *Library) MayHaveMore(v cty.Value) bool {
	ty := v.Type()
	if !ty.IsObjectType() || v.IsNull() {
		return false
	}
	if ty.HasAttribute(OpenMarker) {
		return true
	}
	if !ty.HasAttribute("id") {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
candidates:
	for block := range l.loose[len(ty.AttributeTypes())] {
		for name := range ty.AttributeTypes() {
			if block.Attributes[name] == nil && block.Blocks[name] == nil {
				continue candidates
			}
		}
		return true
	}
	return false
}

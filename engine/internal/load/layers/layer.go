// Package layers reads the sources of root variable values, in the order in
// which Terraform applies them.
package layers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// Layer is one source of values. It never changes, and may be in many stacks.
type Layer struct {
	Kind model.LayerKind
	Name string
	// Settings are in the order written.
	Settings []*Setting
	// Diags hold whether or not a later layer replaces the values.
	Diags hcl.Diagnostics
	// HasSyntaxError is set for a file that does not parse.
	HasSyntaxError bool
	// Over, if set, makes the layer again, since its values depend on the layers beneath it.
	Over func(beneath Stack) *Layer

	byName map[string]*Setting
	// overrides are what the settings of a layer that sets parts are worked out from.
	overrides []override
}

// Setting is one assignment to a root variable.
type Setting struct {
	Name string
	// Expr needs no module to be evaluated in.
	Expr  expr.Expr
	Value cty.Value
	// Range covers the name and the value.
	Range hcl.Range
	// Text is the value as typed, where it is in no file.
	Text string
	// SecretsAsUnknown is set if secrets in the value may have been replaced by unknowns.
	SecretsAsUnknown bool
	// Base, if set, is the earlier setting whose other parts this one keeps.
	Base *Placed
	// Diags count only if this setting wins.
	Diags hcl.Diagnostics
}

// Setting gives the layer's assignment to a variable, or nil.
func (l *Layer) Setting(name string) *Setting { return l.byName[name] }

// Add is for making a layer. The setting replaces any of the same name.
func (l *Layer) Add(setting *Setting) {
	if l.byName == nil {
		l.byName = map[string]*Setting{}
	}
	if old := l.byName[setting.Name]; old != nil {
		l.Settings = slices.DeleteFunc(l.Settings, func(s *Setting) bool { return s == old })
	}
	l.Settings, l.byName[setting.Name] = append(l.Settings, setting), setting
}

// ID names a layer whatever its index, so that it is found again after a reload.
type ID struct {
	Kind model.LayerKind
	Name string
	// Added is set for a layer that a what-if brought in.
	Added bool
	// Repeat tells apart those that are otherwise the same, as when a file is given twice.
	Repeat int
}

// Entry is a layer at its place in a stack.
type Entry struct {
	*Layer
	ID  ID
	Off bool
	// Automatic is the index that the layer has when no what-if moves it, if
	// Terraform reads it without a flag. Otherwise it is 0.
	Automatic int
}

// Stack is the layers in order. The first is always the defaults, and is empty:
// they are in the variables' declarations.
type Stack []Entry

func (s Stack) indexOf(id ID) int {
	return slices.IndexFunc(s, func(e Entry) bool { return e.ID == id })
}

// newID gives an ID that no layer of the stack has.
func (s Stack) newID(kind model.LayerKind, name string, added bool) ID {
	id := ID{Kind: kind, Name: name, Added: added}
	for s.indexOf(id) >= 0 {
		id.Repeat++
	}
	return id
}

// With gives a stack with a layer on top.
func (s Stack) With(layer *Layer) Stack {
	return append(slices.Clip(s), Entry{Layer: layer, ID: s.newID(layer.Kind, layer.Name, false)})
}

// WithAutomatic is With for a layer that no flag names.
func (s Stack) WithAutomatic(layer *Layer) Stack {
	s = s.With(layer)
	s[len(s)-1].Automatic = len(s) - 1
	return s
}

// WithAutomaticIfSet is WithAutomatic, but leaves out a layer that sets nothing.
func (s Stack) WithAutomaticIfSet(layer *Layer) Stack {
	if len(layer.Settings) == 0 {
		return s
	}
	return s.WithAutomatic(layer)
}

// Placed is a setting and the index of its layer.
type Placed struct {
	*Setting
	Index int
	Layer *Layer
}

// History lists the settings of a variable, from the earliest to the one that wins.
func (s Stack) History(name string) (history []Placed) {
	for i, entry := range s {
		if setting := entry.byName[name]; setting != nil && !entry.Off {
			history = append(history, Placed{setting, i, entry.Layer})
		}
	}
	return history
}

// Values gives the value that wins for each variable that is set.
func (s Stack) Values() map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, entry := range s {
		for _, setting := range entry.Settings {
			if !entry.Off {
				values[setting.Name] = setting.Value
			}
		}
	}
	return values
}

// HasSyntaxError reports whether a layer that is on does not parse.
func (s Stack) HasSyntaxError() bool {
	return slices.ContainsFunc(s, func(e Entry) bool { return e.HasSyntaxError && !e.Off })
}

// IndexOfFile gives the last layer that a file is read as, or model.NoLayer.
func (s Stack) IndexOfFile(name string) int {
	for i, entry := range slices.Backward(s) {
		if entry.Kind.IsInFile() && entry.Name == name {
			return i
		}
	}
	return model.NoLayer
}

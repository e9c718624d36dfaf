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

// Layer is one source of values. It never changes.
type Layer struct {
	Kind model.LayerKind
	Name string
	// Settings are in the order written.
	Settings []*Setting
	// Diags hold whether or not a later layer replaces the values.
	Diags hcl.Diagnostics
	// HasSyntaxError is set for a file that does not parse.
	HasSyntaxError bool
	// Automatic is the index that a layer has by itself, if Terraform reads it
	// without a flag. Otherwise it is 0.
	Automatic int

	byName map[string]*Setting
}

// Setting is one assignment to a root variable.
type Setting struct {
	Name string
	// Expr is compiled as a constant.
	Expr  expr.Expr
	Value cty.Value
	// Range covers the name and the value.
	Range hcl.Range
	// Text is the value as typed, where it is in no file.
	Text string
	// SecretsAsUnknown is set if secrets in the value may have been replaced by unknowns.
	SecretsAsUnknown bool
	// Diags count only if this setting wins.
	Diags hcl.Diagnostics
}

// Setting gives the layer's assignment to a variable, or nil.
func (l *Layer) Setting(name string) *Setting { return l.byName[name] }

func (l *Layer) add(setting *Setting) {
	if l.byName == nil {
		l.byName = map[string]*Setting{}
	}
	if old := l.byName[setting.Name]; old != nil {
		l.Settings = slices.DeleteFunc(l.Settings, func(s *Setting) bool { return s == old })
	}
	l.Settings, l.byName[setting.Name] = append(l.Settings, setting), setting
}

// Slot is a layer at its place in a stack.
type Slot struct {
	*Layer
	Off bool
}

// Stack is the layers in order. The first is always the defaults, and is empty:
// they are in the variables' declarations.
type Stack []Slot

// Placed is a setting and the index of its layer.
type Placed struct {
	*Setting
	Index int
	Layer *Layer
}

// History lists the settings of a variable, from the earliest to the one that wins.
func (s Stack) History(name string) (history []Placed) {
	for i, slot := range s {
		if setting := slot.byName[name]; setting != nil && !slot.Off {
			history = append(history, Placed{setting, i, slot.Layer})
		}
	}
	return history
}

// Values gives the value that wins for each variable that is set.
func (s Stack) Values() map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, slot := range s {
		for _, setting := range slot.Settings {
			values[setting.Name] = setting.Value
		}
	}
	return values
}

// IndexOfFile gives the last layer that a file is read as, or model.NoLayer.
func (s Stack) IndexOfFile(name string) int {
	for i, slot := range slices.Backward(s) {
		if slot.Kind == model.LayerFile && slot.Name == name {
			return i
		}
	}
	return model.NoLayer
}

// Package address reads and writes the paths that name a part of a
// configuration or of a value.
package address

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model"
)

// StepKind says how a step picks a part.
type StepKind uint8

// The kinds of step. The last two end a path, and are never typed.
const (
	// Attr is .name, and Key is ["name"]. They pick the same part.
	Attr StepKind = iota
	Key
	// Index is [0].
	Index
	// Member is an element of a set, which is known by its value.
	Member
	// KeyOf stands for the key that the part before it is held under.
	KeyOf
	// Shape stands for the size and keys of the part before it, not its content.
	Shape
)

// Step is one step into a value.
type Step struct {
	Kind StepKind
	Name string
	// Index is also the position of a Member, where that is known.
	Index  int
	Member cty.Value
}

// Path is a series of steps. Its methods never change it.
type Path []Step

// Named reports whether the step picks by name.
func (s Step) Named() bool { return s.Kind == Attr || s.Kind == Key }

// Ends reports whether the step is one of the two that end a path.
func (s Step) Ends() bool { return s.Kind == KeyOf || s.Kind == Shape }

// Text gives a step's name, or the digits of its index.
func (s Step) Text() string {
	if s.Named() {
		return s.Name
	}
	return strconv.Itoa(s.Index)
}

func (s Step) String() string {
	switch s.Kind {
	case Attr:
		return "." + s.Name
	case Key:
		return "[" + model.Quote(s.Name) + "]"
	case Index, Member:
		return "[" + strconv.Itoa(s.Index) + "]"
	default:
		return ""
	}
}

func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		text.WriteString(step.String())
	}
	return text.String()
}

// Address is String for a path that begins with a name.
func (p Path) Address() string { return strings.TrimPrefix(p.String(), ".") }

// Under puts steps in front of the path.
func (p Path) Under(steps ...Step) Path {
	return append(append(make(Path, 0, len(steps)+len(p)), steps...), p...)
}

// Then puts steps after the path.
func (p Path) Then(steps ...Step) Path { return Path(steps).Under(p...) }

// Whole reports whether the path picks no part.
func (p Path) Whole() bool { return len(p) == 0 || p[0].Ends() }

// Parts drops the step that ends the path, if it has one.
func (p Path) Parts() Path {
	if len(p) > 0 && p[len(p)-1].Ends() {
		return p[:len(p)-1]
	}
	return p
}

// At gives the step for a position.
func At(i int) Step { return Step{Kind: Index, Index: i} }

// Name gives the step for a name in a value of a type, spelled as
// model.Value.Children spells it.
func Name(name string, in cty.Type) Step {
	if in.IsMapType() || !model.IsName(name) {
		return Step{Kind: Key, Name: name}
	}
	return Step{Kind: Attr, Name: name}
}

// FromKey gives the step for a key, which is a known, unmarked primitive.
func FromKey(key cty.Value) Step {
	switch key.Type() {
	case cty.String:
		return Step{Kind: Key, Name: key.AsString()}
	case cty.Number:
		if whole, _ := key.AsBigFloat().Int64(); key.AsBigFloat().IsInt() && int64(int(whole)) == whole {
			return At(int(whole))
		}
	}
	return Step{Kind: Key, Name: model.Reveal(key).String()}
}

// FromTraversal gives the path for HCL's literal steps.
func FromTraversal(steps hcl.Traversal) Path {
	path := make(Path, 0, len(steps))
	for _, step := range steps {
		if _, isRoot := step.(hcl.TraverseRoot); !isRoot {
			path = append(path, FromTraverser(step))
		}
	}
	return path
}

// FromTraverser gives the step for an attribute or an index.
func FromTraverser(step hcl.Traverser) Step {
	if index, ok := step.(hcl.TraverseIndex); ok {
		return FromKey(index.Key)
	}
	attr, _ := step.(hcl.TraverseAttr)
	return Step{Kind: Attr, Name: attr.Name}
}

// Package view is the contract between the explorer and the screens in it.
//
// A [View] draws itself and lists its keys. It reaches the rest of the
// explorer through a [Shell], and the engine through an [Answer]. All of this
// happens on the UI goroutine, except the work functions.
package view

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// View fills the body of the screen.
type View interface {
	// Show gives the scene to draw from, and the view keeps its place in it.
	// It comes before any Draw, Here, Go or key. It comes again with the same
	// Snapshot once the scene's changes and findings are known.
	Show(scene *Scene)
	// Draw follows every event, so its cost must be bounded by the size. It may
	// ask an Answer for what it lacks.
	Draw(size draw.Size) draw.Block
	// Bindings lists every key of the view, always the same ones in the same
	// order, even before Show. They take precedence over the explorer's.
	Bindings() []Binding
	// Here describes the selection.
	Here() Spot
}

// Scene is a project at one layer, with what the views mark on it. It never changes.
type Scene struct {
	Project  *engine.Project
	Snapshot *engine.Snapshot
	// Environment names the one of Environments that is shown. Both are zero if the module has none.
	Environment  string
	Environments *Environments
	// Cause says what Changes come from, or what they are compared with.
	Cause string
	// IsAlternative is set if Changes are from another environment, and so are nothing that Terraform would carry out.
	IsAlternative bool
	// Unmarked is set where nothing is compared, so no Changes will come.
	Unmarked bool
	// Empty holds the tabs that have nothing to show. It is known once Problems are complete.
	Empty map[Name]bool
	Counts
	Changes  Changes
	Problems Problems
}

// Likely gives the text to offer for a root variable that is unknown, or nothing. Below the last layer, a later one may set it.
func (s *Scene) Likely(variable string) string {
	if likely := s.Project.Likely(variable); likely != "" && s.Snapshot.Layer == len(s.Project.Layers())-1 {
		return likely
	}
	return ""
}

// Base is for embedding in a view. It keeps the scene, and has nothing selected.
type Base struct {
	Shell Shell
	Scene *Scene
}

// Show implements [View].
func (b *Base) Show(scene *Scene) { b.Scene = scene }

// Here implements [View].
func (b *Base) Here() Spot { return Spot{} }

// Tab is one of the numbered views.
type Tab interface {
	View
	// Go selects an address, or the nearest thing that the view has to it.
	Go(address string)
}

// TextInput is a view with a text field.
type TextInput interface {
	// Typing reports whether the field has the focus. While it does, the
	// explorer's own keys are off, and Type gets what Bindings do not take.
	Typing() bool
	Type(key tea.KeyMsg)
}

// Name identifies a tab. Tours use the same words.
type Name string

// The names of the tabs.
const (
	Instances Name = "instances"
	Layers    Name = "layers"
	Expand    Name = "expand"
	Disks     Name = "disks"
	Templates Name = "templates"
	Findings  Name = "findings"
	Matrix    Name = "matrix"
)

// Tabs lists the tabs in the order of their keys.
var Tabs = []Name{Instances, Layers, Expand, Disks, Templates, Findings, Matrix}

// Spot is what is selected. The explorer's keys act on it, and any part may be zero.
type Spot struct {
	Address string
	Value   model.Value
	// Place is the line to edit.
	Place model.Place
	// Scope is the console's. If it is zero, Address is used.
	Scope engine.Scope
	// Input is an ADDRESS = EXPR to offer when the user asks to change the value.
	Input string
	// Lacking is set on a root variable that has no known value, to its address.
	Lacking string
	// Fetchable is set on a module call that Shell.Fetch would load.
	Fetchable bool
	// Answer, if set, gives what is selected as text for a chat, off the UI goroutine. It is copied in place of the value.
	Answer func() string
	// Command holds the arguments of tfpeel that show the Answer again, without those that choose the inputs.
	Command []string
	// Return puts the view back exactly here. Without it, going back uses Go.
	Return func()
}

// Target is somewhere to go: an Address in a View, which is Instances unless
// named, or else a Place in a file.
type Target struct {
	View    Name
	Address string
	Place   model.Place
	// Environment, if set, is stepped to first.
	Environment string
	// In, if set, is the root that has the Address. The Place is still named from the open one.
	In model.OtherRoot
}

// IsZero reports whether the target leads nowhere.
func (t Target) IsZero() bool {
	return t.View == "" && t.Address == "" && t.Place.IsZero() && t.In.IsZero()
}

// Question asks for one line of text, at the foot of the screen.
type Question struct {
	Label, Text string
	// Changed, if set, is called after each edit, and with an empty text if the user cancels.
	Changed func(text string)
	// Done, if set, is called with the text that the user entered.
	Done func(text string)
}

// Change derives one project from another. It runs off the UI goroutine.
type Change func(*engine.Project) (*engine.Project, error)

// Runner runs work in the background.
type Runner interface {
	// Start runs work off the UI goroutine, and then done on it with work's
	// error, unless cancel was called first. See Answer and Run.
	Start(work func(context.Context) error, done func(error)) (cancel func())
}

// Shell is the explorer as a view sees it.
type Shell interface {
	Runner
	// Follow and Open go elsewhere, and remember the way back.
	Follow(target Target)
	Open(page View)
	// Back returns from the last Follow or Open, and reports whether there was one.
	Back() bool
	// Say and Fail put a message at the foot of the screen until the next key.
	Say(text string)
	Fail(err error)
	Ask(question Question)
	// SetLayer steps to a layer.
	SetLayer(index int)
	// Try applies a what-if that the user can undo.
	Try(description string, change Change)
	// Set asks for an ADDRESS = EXPR, starting from text, and tries it.
	Set(text string)
	// Supply assumes the likely value of a root variable, or asks for a value if there is none.
	Supply(variable string)
	// Fetch gets the modules that are not loaded, and then reloads.
	Fetch()
}

// Package tour reads guided tours: HCL files that walk a reader through a
// module in the explorer and end in an exercise. The format is described in
// docs/tours.md.
//
// A tour is plain data. This package neither opens the files that a tour
// names nor evaluates its checks.
package tour

import "github.com/tfpeel/tfpeel/ui/internal/kit/view"

// FileName is the name of a sample's tour, in the sample's folder.
const FileName = "tour.hcl"

// MaxText is the most characters in a piece of narration: three lines of an
// 80-column screen.
const MaxText = 220

// LastLayer is the [Step.Layer] of a step that shows every layer applied.
const LastLayer = -1

// A Tour is a parsed tour file. Its prose is single paragraphs with no control
// characters, and its paths use slashes and stay within the module's folder.
type Tour struct {
	Title    string
	Summary  string
	VarFiles []string // the default layers, relative to the module's folder
	Steps    []Step   // at least one
	Exercise Exercise
}

// A Step is some narration and the place in the explorer that it is about.
// Whatever the file leaves out is filled in with its default.
type Step struct {
	Title       string
	Text        string
	Dir         string   // the root module to show: "." or a folder below it
	VarFiles    []string // relative to Dir; the tour's unless the step has its own
	Environment string   // one of the module's environments, in place of Dir, VarFiles and State; or ""
	State       string   // a state file relative to Dir, or "" for none
	Layer       int      // 0 is the defaults; or LastLayer
	View        view.Name
	Address     string // what to select, or "" for nothing in particular
}

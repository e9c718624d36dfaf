// Package tour reads guided tours: HCL files that walk a reader through a
// module in the explorer and set exercises. The format is described in
// docs/tours.md.
//
// A tour is plain data. This package neither opens the files that a tour
// names nor evaluates its checks.
package tour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// FileName is the name of a module's tour, in the module's folder.
const FileName = "tour.hcl"

// MaxText is the most characters in a piece of narration: three lines of an
// 80-column screen.
const MaxText = 220

// MaxCodeLines is the most lines of a step's code, which leaves a 24-row screen room for a view.
const MaxCodeLines = 5

// LastLayer is the [Step.Layer] of a step that shows every layer applied.
const LastLayer = -1

// A Tour is a parsed tour file. Its prose is single paragraphs with no control
// characters, and its paths use slashes and stay within the module's folder.
type Tour struct {
	// Format is the number that the file gives.
	Format   int
	Title    string
	Summary  string
	VarFiles []string // the default layers, relative to the module's folder
	Steps    []Step   // at least one, with the exercises among them
	Lines    Lines
	// File is the tour's path in the module's file system, if it was read from one.
	File string
	// Mistakes are those that the tour was opened in spite of.
	Mistakes []Mistake
}

// Lines gives the line of each attribute of a block by its name, and under "" that of the block.
type Lines map[string]int

// Of gives an attribute's line, or the block's if it is left out.
func (l Lines) Of(attribute string) int { return cmp.Or(l[attribute], l[""]) }

// A Mistake is where a tour and its module disagree.
type Mistake struct {
	Line int
	Text string
}

// In gives the mistake as FILE:LINE: TEXT, safe for a terminal.
func (m Mistake) In(file string) string {
	return model.Printable(fmt.Sprintf("%s:%d: %s", file, m.Line, m.Text))
}

// A Step is some narration and the place in the explorer that it is about.
// Whatever the file leaves out is filled in with its default.
type Step struct {
	Title       string
	Text        string
	Code        []string // lines to show under the text
	Dir         string   // the root module to show: "." or a folder below it
	VarFiles    []string // relative to Dir; the tour's unless the step has its own
	Environment string   // one of the module's environments, in place of Dir, VarFiles and State; or ""
	State       string   // a state file relative to Dir, or "" for none
	Layer       int      // 0 is the defaults; or LastLayer
	LayerFile   string   // the var-file whose layer to show, in place of Layer; or ""
	View        view.Name
	Address     string    // what to select, or "" for nothing in particular
	Exercise    *Exercise // set if Text is a task
	Lines       Lines
}

// LayerAmong gives the index of the step's layer, or LastLayer.
func (s Step) LayerAmong(layers []model.Layer) (int, error) {
	last := layers[len(layers)-1]
	switch at := slices.IndexFunc(layers, func(l model.Layer) bool { return l.Name == s.LayerFile }); {
	case s.LayerFile != "" && at < 0:
		return LastLayer, fmt.Errorf("%s is not one of this step's layers", s.LayerFile)
	case s.LayerFile != "":
		return at, nil
	case s.Layer > last.Index:
		return LastLayer, fmt.Errorf("there is no layer %d: the last is %d, %s", s.Layer, last.Index, last.Name)
	}
	return s.Layer, nil
}

// AllInputs lists the steps, and a step for the inputs of each check that has its own.
func (t *Tour) AllInputs() []Step {
	all := slices.Clone(t.Steps)
	for _, step := range t.Steps {
		for i := 0; step.Exercise != nil && i < len(step.Exercise.Checks); i++ {
			if inputs := step.Exercise.Checks[i].Inputs; inputs != nil {
				all = append(all, *inputs)
			}
		}
	}
	return all
}

// An Exercise asks the reader to change one file of the module, which is then
// evaluated with all of its step's layers. It is solved when there is no
// error, every check holds and none of WithoutFindings is reported.
type Exercise struct {
	Number          int // among the tour's exercises, from 1
	Hint            string
	File            string // relative to the step's Dir
	Checks          []Check
	WithoutFindings []string // finding codes
	Solution        []Edit   // at least one
}

// A Check is a condition on the edited module.
type Check struct {
	Condition string // the source of an expression
	Scope     string // the module instance that it is evaluated in, or "" for the root
	Message   string // shown while the condition does not hold
	Inputs    *Step  // the var-files or the environment to evaluate it with, or nil for the exercise's
	Line      int
}

// Compared gives A for a condition of the form A == B, to show the reader what they have. It is empty for any other.
func (c Check) Compared() string {
	parsed, _ := hclsyntax.ParseExpression([]byte(c.Condition), "", hcl.InitialPos) // the tour has been parsed with it
	if equality, ok := parsed.(*hclsyntax.BinaryOpExpr); ok && equality.Op == hclsyntax.OpEqual {
		return string(equality.LHS.Range().SliceBytes([]byte(c.Condition)))
	}
	return ""
}

// An Edit replaces the one occurrence of some text.
type Edit struct {
	Replace string
	With    string
	Line    int
}

// Solve applies the solution's edits in order to the original text of
// [Exercise.File]. Each must match exactly once, so that a solution that has
// drifted from its module fails rather than changing the wrong line. A text
// with Windows line endings keeps them.
func (e Exercise) Solve(text string) (string, error) {
	crlf := strings.Contains(text, "\r\n")
	text = unixLines(text)
	for _, edit := range e.Solution {
		old := unixLines(edit.Replace)
		if n := strings.Count(text, old); n != 1 {
			return "", fmt.Errorf("the solution needs %q once in %s, but it is there %d times", old, e.File, n)
		}
		text = strings.Replace(text, old, unixLines(edit.With), 1)
	}
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, nil
}

func unixLines(s string) string {
	return strings.ReplaceAll(s, "\r\n", "\n")
}

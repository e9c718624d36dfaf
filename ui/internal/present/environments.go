package present

import (
	"strconv"

	"github.com/tfpeel/tfpeel/model"
)

// HowKnown says how tfpeel knows of an environment, in a word or two. The place is the line that shows it, if one does, by its path.
func HowKnown(e model.Environment) (word string, at model.Place) {
	switch {
	case e.IsDeclared():
		return "declared", model.Place{File: e.File, Start: model.Position{Line: e.Line}}
	case e.IsDeployed():
		return "deployed", e.Deployment.At.Place
	case e.IsNeverDeployed:
		return "never deployed", at
	}
	return "guessed", at
}

// Evidence is HowKnown as a phrase, whose file is spelled by name.
func Evidence(e model.Environment, name func(path string) string) string {
	word, at := HowKnown(e)
	switch line := ":" + strconv.Itoa(at.Start.Line); {
	case e.IsDeclared():
		return word + " in " + name(at.File) + line
	case e.IsDeployed():
		return word + " by " + name(at.File) + line
	case e.IsNeverDeployed:
		return word
	}
	return word + " from names"
}

// Unread gives a warning for each pipeline that could not be read, with its file spelled by name.
func Unread(all []model.Environment, name func(path string) string) (warnings []model.Diagnostic) {
	if len(all) == 0 {
		return nil
	}
	for _, unread := range all[0].Unread { // they are the same for all
		warnings = append(warnings, unread.Diagnostic(name(unread.File)))
	}
	return warnings
}

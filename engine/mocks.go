package engine

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/model"
)

// NotesMocks reports whether a snapshot's diagnostics say that mocks stand for the state of a dependency.
func NotesMocks(diagnostics []model.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d model.Diagnostic) bool { return strings.HasPrefix(d.Summary, terragrunt.MockNote) })
}

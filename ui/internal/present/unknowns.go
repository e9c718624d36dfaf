package present

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Unknowns keeps the engine's ranking, but puts last what Terraform's own plan
// leaves unknown too, unless a block waits for it.
func Unknowns(all []model.Unknown) []model.Unknown {
	return MovedFirst(all, func(u model.Unknown) bool { return !u.AfterApply || len(u.Blocks) > 0 })
}

// NoUnknowns stands for an empty list. An error or a waiting block may hide values, so all is known only without them.
func NoUnknowns(waitingBlocks, errorCount int) draw.Line {
	if waitingBlocks+errorCount > 0 {
		return draw.Text(draw.Plain, "Nothing that is unknown here can be assumed.")
	}
	return draw.Text(draw.Good, "Every value is known.")
}

// UnknownReason says what an unknown waits for, and how much waits for it.
func UnknownReason(unknown model.Unknown) string {
	if unknown.Values+len(unknown.Blocks) == 0 { // nothing is known of what it holds
		return strings.TrimSuffix(unknown.Reason, ".")
	}
	held := draw.Count(unknown.Values, "value")
	if len(unknown.Blocks) > 0 {
		held = draw.Count(len(unknown.Blocks), "block") + " and " + held
	}
	return strings.TrimSuffix(unknown.Reason, ".") + "; needed by " + held
}

// NotChecked adds a note for each part that is not loaded, unless a diagnostic at its place says so already.
func NotChecked(diagnostics []model.Diagnostic, notLoaded []model.Unknown) []model.Diagnostic {
	for _, part := range notLoaded {
		if slices.ContainsFunc(diagnostics, func(d model.Diagnostic) bool { return d.Place == part.Place }) {
			continue
		}
		note := model.Diagnostic{Severity: model.Note, Summary: part.Address + " is not checked", Place: part.Place, Address: part.Address}
		if note.Detail = "Nothing in it was read, since " + part.Reason; part.Get != "" {
			note.Mend = "To load it: " + part.Get
		}
		diagnostics = append(diagnostics, note)
	}
	return diagnostics
}

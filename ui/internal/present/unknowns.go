package present

import (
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
	held := draw.Count(unknown.Values, "value")
	if len(unknown.Blocks) > 0 {
		held = draw.Count(len(unknown.Blocks), "block") + " and " + held
	}
	return strings.TrimSuffix(unknown.Reason, ".") + "; needed by " + held
}

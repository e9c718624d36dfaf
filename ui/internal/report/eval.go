package report

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// Eval prints an expression's value, or what is wrong with the expression.
func (p *Printer) Eval(ctx context.Context, snapshot *engine.Snapshot, result *engine.Result) error {
	if p.JSON {
		return p.document(struct {
			header
			Type string `json:"type"`
			valueJSON
		}{headerWith(slices.Concat(result.Diagnostics, snapshot.Diagnostics)), result.Value.TypeName(), toValueJSON(result.Value)})
	}
	if Count(result.Diagnostics, model.Error) == 0 {
		for line := range strings.SplitSeq(result.Value.Pretty(), "\n") {
			p.line(plain(line))
		}
	}
	p.diagnostics(ctx, snapshot, result.Diagnostics)
	return nil
}

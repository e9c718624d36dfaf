package report

import (
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type unknownJSON struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
	placeJSON
	Blocks []string `json:"blocks"`
	Values int      `json:"values"`
	Assume string   `json:"assume,omitempty"`
	Get    string   `json:"get,omitempty"`
}

// Unknowns prints what cannot be known offline.
func (p *Printer) Unknowns(ctx context.Context, snapshot *engine.Snapshot) error {
	unknowns, err := snapshot.Unknowns(ctx)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			header
			Unknowns []unknownJSON `json:"unknowns"`
		}{headerOf(snapshot), each(unknowns, func(u model.Unknown) unknownJSON {
			return unknownJSON{u.Address, u.Reason, toPlaceJSON(u.Place), orEmpty(u.Blocks), u.Values, u.Assume, u.Get}
		})})
	}
	if len(unknowns) == 0 {
		p.line(present.NoUnknowns(view.CountIn(snapshot).Waiting, Count(snapshot.Diagnostics, model.Error)))
	}
	for _, unknown := range present.Unknowns(unknowns) {
		p.section(bold(unknown.Address), accent(strings.TrimRight("  "+unknown.Place.String(), " ")))
		p.prose(draw.Space(2), present.UnknownReason(unknown))
		for _, block := range unknown.Blocks {
			p.line(draw.Space(4), dim(block))
		}
		if unknown.Get != "" {
			p.line(draw.Space(2), draw.Text(draw.Warning, unknown.Get))
		}
		if unknown.Assume != "" {
			p.assumeFlag(unknown.Assume)
		}
	}
	return nil
}

// assumeFlag prints a flag that can be pasted into a shell.
func (p *Printer) assumeFlag(assumption string) {
	p.line(draw.Space(2), draw.Text(draw.Warning, "--assume '"+strings.ReplaceAll(assumption, "'", `'\''`)+"'"))
}

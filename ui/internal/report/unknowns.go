package report

import (
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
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

// Unknowns prints what cannot be known offline, as the engine ranks it.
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
	if len(unknowns) == 0 && view.CountIn(snapshot).Waiting+Count(snapshot.Diagnostics, model.Error) > 0 {
		p.line(plain("Nothing that is unknown here can be assumed."))
	} else if len(unknowns) == 0 {
		p.line(draw.Text(draw.Good, "Every value is known."))
	}
	for _, unknown := range unknowns {
		p.section(bold(unknown.Address), accent(strings.TrimRight("  "+unknown.Place.String(), " ")))
		held := draw.Count(unknown.Values, "value")
		if len(unknown.Blocks) > 0 {
			held = draw.Count(len(unknown.Blocks), "block") + " and " + held
		}
		p.prose(draw.Space(2), strings.TrimSuffix(unknown.Reason, ".")+"; needed by "+held)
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

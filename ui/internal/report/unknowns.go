package report

import (
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

type unknownJSON struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
	placeJSON
	Blocks []string `json:"blocks"`
	Values int      `json:"values"`
	Assume string   `json:"assume,omitempty"`
}

// Unknowns prints what cannot be known offline, in the order given.
func (p *Printer) Unknowns(snapshot *engine.Snapshot, unknowns []model.Unknown) error {
	if p.JSON {
		return p.document(struct {
			header
			Unknowns []unknownJSON `json:"unknowns"`
		}{headerOf(snapshot), each(unknowns, func(u model.Unknown) unknownJSON {
			return unknownJSON{u.Address, u.Reason, toPlaceJSON(u.Place), orEmpty(u.Blocks), u.Values, u.Assume}
		})})
	}
	if len(unknowns) == 0 {
		p.line(good.of("Every value is known."))
	}
	for _, unknown := range unknowns {
		p.gap()
		p.line(strong.of(unknown.Address), link.of(strings.TrimRight("  "+unknown.Place.String(), " ")))
		held := Count(unknown.Values, "value")
		if len(unknown.Blocks) > 0 {
			held = Count(len(unknown.Blocks), "block") + " and " + held
		}
		p.prose(spaces(2), strings.TrimSuffix(unknown.Reason, ".")+"; holds back "+held)
		for _, block := range unknown.Blocks {
			p.line(spaces(4), faint.of(block))
		}
		if unknown.Assume != "" {
			p.line(spaces(2), caution.of(assumeFlag(unknown.Assume)))
		}
	}
	return nil
}

// assumeFlag can be pasted into a shell.
func assumeFlag(assumption string) string {
	return "--assume '" + strings.ReplaceAll(assumption, "'", `'\''`) + "'"
}

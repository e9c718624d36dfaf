package report

import (
	"context"
	"strconv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// A Match is a leaf that holds the text that was looked for.
type Match struct {
	address string
	value   model.Value
	origins []model.Origin
}

// Matches searches a snapshot, and keeps only what is printed.
func Matches(ctx context.Context, snapshot *engine.Snapshot, text string) ([]Match, error) {
	leaves, err := snapshot.Find(ctx, text)
	return each(leaves, func(leaf model.Provenance) Match { return Match{leaf.Address, leaf.Value, leaf.Origins} }), err
}

type matchJSON struct {
	whereJSON
	Address string `json:"address"`
	valueJSON
	Origins []originJSON `json:"origins"`
}

func matchesJSON(where whereJSON, matches []Match) []matchJSON {
	return each(matches, func(m Match) matchJSON {
		return matchJSON{where, m.address, toValueJSON(m.value), each(m.origins, toOriginJSON)}
	})
}

func (p *Printer) matches(indent int, root string, matches []Match) {
	p.table(indent, each(matches, func(m Match) row {
		return row{plain(m.address), briefValue(m.value), present.Long.Origins(originsFromRoot(root, m.origins))}
	}))
}

// Find prints the leaves that hold a text.
func (p *Printer) Find(ctx context.Context, snapshot *engine.Snapshot, text string) error {
	matches, err := Matches(ctx, snapshot, text)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			header
			Matches []matchJSON `json:"matches"`
		}{headerOf(snapshot), matchesJSON(whereJSON{}, matches)})
	}
	p.matches(0, ".", matches)
	p.section(bold(draw.Count(len(matches), "value") + " found"))
	return nil
}

// AllMatches prints the matches of many environments.
func (p *Printer) AllMatches(answers []Answer[[]Match]) error {
	all, matched := []matchJSON{}, 0
	for _, a := range answers {
		if len(a.Value) == 0 {
			continue
		}
		all, matched = append(all, matchesJSON(a.where(), a.Value)...), matched+1
		if !p.JSON {
			p.environmentHeading(a.where())
			p.matches(2, a.Root, a.Value)
		}
	}
	if p.JSON {
		return p.document(struct {
			allHeader
			Matches []matchJSON `json:"matches"`
		}{allHeaderOf(mergeCauses(answers)), all})
	}
	p.section(bold(draw.Count(len(all), "value") + " found in " + strconv.Itoa(matched) + " of " + draw.Count(len(answers), "environment")))
	return nil
}

package report

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

type useJSON struct {
	Address string `json:"address"`
	Role    string `json:"role"`
	valueJSON
}

var roleHeadings = []struct{ role, verb string }{
	{"value", " is in "},
	{"selects", " chooses "},
	{"overridden", " is overridden in "},
}

// Uses prints the leaves that an input reaches, grouped by its role in them.
func (p *Printer) Uses(ctx context.Context, snapshot *engine.Snapshot, input string) error {
	uses, err := snapshot.Uses(ctx, input)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			header
			Input string    `json:"input"`
			Uses  []useJSON `json:"uses"`
		}{headerOf(snapshot), input, each(uses, func(use model.Use) useJSON {
			return useJSON{use.Address, use.Role, toValueJSON(use.Value)}
		})})
	}
	if len(uses) == 0 {
		p.line(bold(input), plain(" reaches no instance and no output."))
	}
	for _, heading := range roleHeadings {
		var rows []row
		for _, use := range uses {
			if use.Role == heading.role {
				rows = append(rows, row{plain(use.Address), briefValue(use.Value)})
			}
		}
		if len(rows) > 0 {
			p.section(bold(input), plain(heading.verb+draw.Count(len(rows), "value")))
			p.table(2, rows)
		}
	}
	return nil
}

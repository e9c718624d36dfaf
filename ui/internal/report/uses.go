package report

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type useJSON struct {
	whereJSON
	Address string `json:"address"`
	Role    string `json:"role"`
	valueJSON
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
			return useJSON{whereJSON{}, use.Address, use.Role, toValueJSON(use.Value)}
		})})
	}
	p.useGroups(input, uses)
	return nil
}

// AllUses prints the uses in each environment. Roots start at dir, and answers holds the diagnostics of those that were asked.
func (p *Printer) AllUses(answers []Answer[struct{}], dir, input string, uses []model.Use) error {
	where := func(use model.Use) whereJSON { return whereJSON{fspath.Relative(dir, use.In.Root), use.In.Environment} }
	if p.JSON {
		return p.document(struct {
			allHeader
			Input string    `json:"input"`
			Uses  []useJSON `json:"uses"`
		}{allHeaderOf(mergeCauses(answers)), input, each(uses, func(use model.Use) useJSON {
			return useJSON{where(use), use.Address, use.Role, toValueJSON(use.Value)}
		})})
	}
	if len(uses) == 0 {
		p.useGroups(input, nil)
	}
	for _, group := range present.GroupBy(uses, func(use model.Use) string { return use.In.String() }) {
		p.environmentHeading(where(group[0]))
		p.useGroups(input, group)
	}
	return nil
}

func (p *Printer) useGroups(input string, uses []model.Use) {
	if len(uses) == 0 {
		p.line(bold(input), plain(present.NoUses))
	}
	for _, group := range present.Uses(uses) {
		p.section(bold(input), plain(" "+present.UseVerbs[group[0].Role]+" "+draw.Count(len(group), "value")))
		p.table(2, each(group, func(use model.Use) row { return row{plain(use.Address), briefValue(use.Value)} }))
	}
}

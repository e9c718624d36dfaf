package report

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Review prints a review as text.
func (p *Printer) Review(r present.Review) {
	base := r.Commit[:min(len(r.Commit), 7)]
	if !strings.HasPrefix(r.Commit, r.Base) {
		base += " (" + r.Base + ")"
	}
	if left := r.NotCompared(); left != "" {
		base += ", with " + left
	}
	p.line(dim("Against " + base))
	for _, section := range r.Sections() {
		p.section(section.Title)
		for _, paragraph := range section.Paragraphs {
			p.line()
			p.paragraph(paragraph)
		}
	}
	p.section(bold(r.Summary()))
}

func (p *Printer) paragraph(rows present.Paragraph) {
	for _, row := range rows {
		p.line(row.Indented())
	}
}

// MovedBlocks prints the blocks that save re-keyed instances, under the root that each belongs in.
func (p *Printer) MovedBlocks(r present.Review) {
	var roots []string
	for _, environment := range r.Environments {
		isRekeyed := func(e model.Effect) bool { return e.RekeyedFrom != "" }
		if slices.ContainsFunc(environment.Effects, isRekeyed) && !slices.Contains(roots, environment.Root) {
			roots = append(roots, environment.Root)
		}
	}
	if len(roots) == 0 {
		p.line(dim("# No instance is re-keyed."))
	}
	for _, root := range roots {
		p.section(dim("# In the folder " + r.Relative(root, ".")))
		// Environments share their root's blocks, and Terraform allows only one from an address and one to it.
		to, from := map[string]string{}, map[string]string{}
		for i, environment := range r.Environments {
			for _, e := range environment.Effects {
				prefix := ""
				switch {
				case environment.Root != root || e.RekeyedFrom == "" || to[e.MoveFrom] == e.Address:
					continue
				case to[e.MoveFrom] != "" || from[e.Address] != "":
					prefix = "# "
					p.section(dim("# Terraform refuses this beside a block above. Use 'terraform state mv' in " + r.Names(i)))
				default:
					to[e.MoveFrom], from[e.Address] = e.Address, e.MoveFrom
					p.line()
				}
				for _, line := range []string{"moved {", "  from = " + e.MoveFrom, "  to   = " + e.Address, "}"} {
					p.line(plain(prefix + line))
				}
			}
		}
	}
}

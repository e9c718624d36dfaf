package findings

import "github.com/tfpeel/tfpeel/model"

var diskUnattached = &Rule{
	Code: "disk-unattached", Severity: model.Note,
	Description: "No machine uses a disk.",
	Help:        "Attach the disk or remove it. If it is attached by name, check the spelling and the zone.",
	Run:         findUnattached,
}

func findUnattached(p *Pass) {
	for _, disk := range p.Disks.Unused() {
		p.Report(disk.Cell.Range, "", func() model.Diagnostic {
			return model.Diagnostic{
				Summary: "No machine uses " + disk.Address,
				Detail:  disk.Address + " is made, and no machine or attachment in this configuration refers to it or names it.",
				Mend:    p.rule.Help,
				Related: []model.Related{p.related(disk.Cell.Range, "the disk is made here")},
			}
		}, disk.Address)
	}
}

package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/model"
)

var diskUnattached = rule{
	code: "disk-unattached", severity: model.Note,
	description: "No machine uses a disk.",
	help:        "Attach the disk or remove it. If it is attached by name, check the spelling and the zone.",
	run:         (*check).findUnattached,
}

func (c *check) findUnattached() {
	if len(c.layout.Machines) == 0 {
		return
	}
	for _, disk := range c.layout.Unused() {
		c.report(disk.Cell.Range, "", func() model.Diagnostic {
			return model.Diagnostic{
				Summary: fmt.Sprintf("No machine uses %s", disk.Address),
				Detail:  fmt.Sprintf("%s is made, and no machine or attachment in this configuration refers to it or names it.", disk.Address),
				Mend:    "Attach the disk or remove it. If it is attached by name, check the spelling and the zone.",
				Related: []model.Related{c.related(disk.Cell.Range, "the disk is made here")},
			}
		}, disk.Address)
	}
}

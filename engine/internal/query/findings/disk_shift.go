package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/model"
)

// findDiskShifts is the part of index-shift that finds a disk at another LUN, or at another place among its machine's blocks.
func findDiskShifts(p *Pass) {
	earlier := map[string]*disks.Resource{}
	for _, machine := range p.Disks.Machines {
		earlier[machine.Address] = machine
	}
	layer := model.Printable(p.NextLayer.Stack[p.NextLayer.Last].Name)
	for _, machine := range p.NextDisks.Machines {
		old := earlier[machine.Address]
		if old == nil {
			continue
		}
		were := map[string]string{}
		for _, seat := range old.Seats() {
			were[seat.Disk] = seat.Place
		}
		for _, seat := range machine.Seats() {
			if was := were[seat.Disk]; was != "" && was != seat.Place {
				p.Report(seat.At, "", func() model.Diagnostic {
					return model.Diagnostic{
						Summary: fmt.Sprintf("%s moves from %s to %s", seat.Disk, was, seat.Place),
						Detail: fmt.Sprintf("With %s, the disk has another place on %s, so an apply may detach it and attach it again.",
							layer, machine.Address),
						Mend:    "Give each disk a place that does not depend on the others, or add disks only at the end.",
						Related: []model.Related{p.related(seat.At, "the disk is attached here")},
					}
				}, seat.Via)
			}
		}
	}
}

package findings

import (
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/model"
)

var diskConflict = &Rule{
	Code: "disk-conflict", Severity: model.Warning,
	Description: "Disk attachments conflict, so they cannot all hold.",
	Help:        "Give a disk one writer, give each disk of a machine its own device, and attach a machine's disks in one way.",
	Run: func(p *Pass) {
		for _, disk := range p.Disks.Disks {
			findSecondWriters(p, disk)
		}
		for _, machine := range p.Disks.Machines {
			findSharedDevices(p, machine)
			findMixedAttachments(p, machine)
			findOtherZones(p, machine)
		}
	},
}

func findSecondWriters(p *Pass, disk *disks.Resource) {
	var first *disks.Link
	for _, link := range disk.Links {
		switch {
		case link.Possible || link.Machine == nil || link.Machine.IsTemplate() || !link.SoleWriter():
		case first == nil:
			first = link
		case link.Machine != first.Machine:
			p.Report(link.At, "writers", func() model.Diagnostic {
				return model.Diagnostic{
					Summary: fmt.Sprintf("Two machines write to %s", disk.Address),
					Detail: fmt.Sprintf("%s and %s both attach it read-write. It can be on only one of them, so the second fails at apply.",
						first.Machine.Address, link.Machine.Address),
					Mend: "Make a disk for each machine, or share this one: read-only, or as a disk that allows several writers.",
					Related: []model.Related{
						p.related(link.At, "%s attaches it", link.Machine.Address),
						p.related(first.At, "%s attaches it too", first.Machine.Address),
						p.related(disk.Cell.Range, "the disk is made here"),
					},
				}
			}, first.Via, link.Via)
		}
	}
}

func findSharedDevices(p *Pass, machine *disks.Resource) {
	taken := map[string]*disks.Link{}
	for _, link := range machine.Links {
		device, known := link.DeviceKey()
		first := taken[device]
		switch {
		case link.Possible || !known:
		case first == nil:
			taken[device] = link
		default:
			p.Report(link.DeviceAt, "device", func() model.Diagnostic {
				name := p.Show.Brief(link.Device)
				return model.Diagnostic{
					Summary: fmt.Sprintf("Two disks take the %s %s on %s", link.DeviceWord(), name, machine.Address),
					Detail: fmt.Sprintf("%s and %s both ask for %s. The plan is clean, and only one of them can have it at apply.",
						first.Via, link.Via, name),
					Mend: fmt.Sprintf("Give each disk of a machine its own %s.", link.DeviceWord()),
					Related: []model.Related{p.related(link.DeviceAt, "%s takes it", link.Via),
						p.related(first.DeviceAt, "%s has it already", first.Via)},
				}
			}, first.Via, link.Via)
		}
	}
}

func findMixedAttachments(p *Pass, machine *disks.Resource) {
	i := slices.IndexFunc(machine.Links, func(l *disks.Link) bool { return l.Exclusive && !l.Possible && !machine.Cell.Ignores(l.Block) })
	if i < 0 {
		findUnlistedAttachments(p, machine)
		return
	}
	inline := machine.Links[i]
	for _, link := range machine.Links {
		if link.Holder == machine.Cell || link.Possible {
			continue
		}
		p.Report(link.At, "mixed", func() model.Diagnostic {
			return model.Diagnostic{
				Summary: fmt.Sprintf("%s has disks both from %s and from %s", machine.Address, inline.Block, link.Holder.Type),
				Detail: fmt.Sprintf("The provider takes the %s blocks for the machine's whole list of disks. "+
					"It sees the one that %s attaches as drift, and later plans try to undo it.", inline.Block, link.Holder.Address()),
				Mend: fmt.Sprintf("Attach all of the machine's disks in one way, or add lifecycle { ignore_changes = [%s] } to it.",
					inline.Block),
				Related: []model.Related{p.related(link.At, "this attaches a disk from outside"),
					p.related(inline.At, "%s is written in the machine", inline.Block)},
			}
		}, link.Via, inline.Via)
	}
}

func findUnlistedAttachments(p *Pass, machine *disks.Resource) {
	for _, link := range machine.Links {
		block := link.Fights()
		if block == "" || link.Possible || machine.Cell.Ignores(block) {
			continue
		}
		p.Report(link.At, "unlisted", func() model.Diagnostic {
			return model.Diagnostic{
				Summary: fmt.Sprintf("%s will detach the disk that %s attaches", machine.Address, link.Holder.Key),
				Detail: fmt.Sprintf("The provider takes the machine's %s blocks for its whole list of disks, even if there are none. "+
					"Later plans remove the disk, and then attach it again.", block),
				Mend:    fmt.Sprintf("Add lifecycle { ignore_changes = [%s] } to the machine.", block),
				Related: []model.Related{p.related(link.At, "this attaches a disk from outside"), p.related(machine.Cell.Range, "the machine")},
			}
		}, link.Via)
	}
}

func findOtherZones(p *Pass, machine *disks.Resource) {
	for _, link := range machine.Links {
		if link.Possible || !link.CrossesZones() {
			continue
		}
		p.Report(link.At, "zone", func() model.Diagnostic {
			here, there := p.Show.Brief(machine.Zone()), p.Show.Brief(link.Disk.Zone())
			return model.Diagnostic{
				Summary: fmt.Sprintf("%s is in another zone than %s", link.Disk.Address, machine.Address),
				Detail:  fmt.Sprintf("The disk is in %s and the machine in %s. The plan is clean, and attaching fails at apply.", there, here),
				Mend:    "Take the disk's zone from its machine.",
				Related: []model.Related{
					p.related(link.Disk.Cell.Range, "the disk is in %s", there), p.related(machine.Cell.Range, "the machine is in %s", here),
				},
			}
		}, link.Via)
	}
}

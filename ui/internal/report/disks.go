package report

import (
	"cmp"
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Disks prints each machine with its disks, and then the disks that none uses.
func (p *Printer) Disks(ctx context.Context, snapshot *engine.Snapshot) error {
	disks, err := snapshot.Disks(ctx)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			header
			Machines   []machineJSON `json:"machines"`
			Unattached []diskJSON    `json:"unattached"`
			Hidden     []string      `json:"hidden"`
		}{headerOf(snapshot), each(disks.Machines, toMachineJSON), each(disks.Unattached, toDiskJSON), orEmpty(disks.Hidden)})
	}
	p.diskText(disks)
	return nil
}

func (p *Printer) diskText(disks *model.Disks) {
	for _, machine := range disks.Machines {
		facts := strings.Join(strings.Fields(machine.Name+" "+machine.Type+" "+machine.Zone), " "+draw.SignSeparator+" ")
		p.section(bold(machine.Address), dim(strings.TrimRight("  "+facts, " ")))
		if len(machine.Disks) == 0 {
			p.line(dim("  no disks"))
		}
		p.diskTree(machine.Disks)
	}
	if len(disks.Unattached) > 0 {
		p.section(draw.Text(draw.Warning, "On no machine of this configuration"))
		p.diskTree(disks.Unattached)
	}
	if len(disks.Hidden) > 0 {
		p.section(draw.Text(draw.Warning, "Not loaded or not expanded, so machines and disks in these are not listed"))
		for _, address := range disks.Hidden {
			p.line(draw.Space(2), plain(address))
		}
	}
	if !p.started {
		p.line(plain("No machines and no disks."))
	}
}

func (p *Printer) diskTree(disks []model.Disk) {
	rows := make([]row, len(disks))
	for i, disk := range disks {
		var traits []string
		name := cmp.Or(disk.Name, disk.Device, disk.Image, "(unnamed)")
		if disk.Device != "" && disk.Device != name {
			traits = append(traits, disk.Device)
		}
		if disk.UsedBy != "" {
			traits = append(traits, "used by "+disk.UsedBy)
		}
		if disk.Boot {
			traits = append(traits, "boot")
		}
		if disk.ReadOnly {
			traits = append(traits, "read-only")
		}
		if disk.Possible {
			traits = append(traits, "possible")
		}
		rows[i] = row{
			draw.Branch(i == len(disks)-1).Add(draw.Plain, name),
			draw.Gigabytes(draw.Number, disk.SizeGB), plain(disk.Type),
			plain(strings.Join(traits, ", ")), draw.DiskLink(disk.Link), dim(disk.Address),
		}
	}
	p.table(2, rows)
}

type machineJSON struct {
	Address string `json:"address"`
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Zone    string `json:"zone,omitempty"`
	placeJSON
	Disks []diskJSON `json:"disks"`
}

func toMachineJSON(m model.Machine) machineJSON {
	return machineJSON{m.Address, m.Name, m.Type, m.Zone, toPlaceJSON(m.Place), each(m.Disks, toDiskJSON)}
}

type diskJSON struct {
	Address  string     `json:"address,omitempty"`
	Name     string     `json:"name,omitempty"`
	SizeGB   float64    `json:"size_gb,omitempty"`
	Type     string     `json:"type,omitempty"`
	Device   string     `json:"device,omitempty"`
	Image    string     `json:"image,omitempty"`
	Boot     bool       `json:"boot"`
	ReadOnly bool       `json:"read_only"`
	Link     model.Link `json:"link,omitempty"`
	Possible bool       `json:"possible,omitempty"`
	Via      string     `json:"via,omitempty"`
	UsedBy   string     `json:"used_by,omitempty"`
	placeJSON
}

func toDiskJSON(d model.Disk) diskJSON {
	return diskJSON{
		d.Address, d.Name, d.SizeGB, d.Type, d.Device, d.Image, d.Boot, d.ReadOnly, d.Link, d.Possible, d.Via, d.UsedBy,
		toPlaceJSON(d.Place),
	}
}

package report

import (
	"cmp"
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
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
	rows := present.Disks(disks).Rows
	if len(rows) == 0 {
		p.line(plain("No machines and no disks."))
	}
	var table []row
	for _, r := range rows {
		if r.Depth > 0 {
			table = append(table, row{r.Line, r.Size, r.Type, r.Traits, r.Link, dim(cmp.Or(r.Disk.Address, r.Disk.Image))})
			continue
		}
		p.table(2, table)
		table = each(r.Hidden, func(address string) row { return row{plain(address)} })
		if r.Machine.Address == "" {
			p.section(r.Line, dim(" "+r.About))
			continue
		}
		p.section(bold(r.Address), dim(strings.TrimRight("  "+r.About, " ")))
		if len(r.Machine.Disks) == 0 {
			p.line(dim("  no disks"))
		}
	}
	p.table(2, table)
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

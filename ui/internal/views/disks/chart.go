package disks

import (
	"cmp"
	"math"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// chart is a snapshot's machines and disks as rows.
type chart struct {
	rows            []row
	machines, disks int
	total, largest  float64
}

// row is a machine, a disk, the blocks that are not loaded or not expanded (hidden),
// or with nothing set the heading of the unattached disks.
type row struct {
	address string
	place   model.Place
	machine *model.Machine
	disk    *model.Disk
	total   float64
	hidden  []string
	last    bool
}

func newChart(disks *model.Disks) *chart {
	c := &chart{machines: len(disks.Machines)}
	// A disk that two machines share counts once.
	counted := map[string]bool{}
	add := func(machine *model.Machine, list []model.Disk) {
		head, owner := len(c.rows), cmp.Or(machine, &model.Machine{})
		c.rows = append(c.rows, row{address: owner.Address, place: owner.Place, machine: machine})
		for n := range list {
			disk, address := &list[n], cmp.Or(list[n].Address, list[n].Via)
			c.rows = append(c.rows, row{address: address, place: disk.Place, machine: machine, disk: disk, last: n == len(list)-1})
			c.rows[head].total += disk.SizeGB
			c.largest = max(c.largest, disk.SizeGB)
			if disk.Address == "" || !counted[disk.Address] {
				counted[disk.Address] = true
				c.disks, c.total = c.disks+1, c.total+disk.SizeGB
			}
		}
	}
	for n := range disks.Machines {
		add(&disks.Machines[n], disks.Machines[n].Disks)
	}
	if len(disks.Unattached) > 0 {
		add(nil, disks.Unattached)
	}
	if len(disks.Hidden) > 0 {
		c.rows = append(c.rows, row{address: disks.Hidden[0], hidden: disks.Hidden})
	}
	return c
}

func (c *chart) totals() draw.Line {
	const separator = " " + draw.SignSeparator + " "
	line := draw.Text(draw.Dim, draw.Count(c.machines, "machine")+separator+draw.Count(c.disks, "disk"))
	if c.total > 0 {
		line = line.Add(draw.Dim, separator).Join(draw.Gigabytes(draw.Dim, c.total))
	}
	return line
}

// via is the address of the attribute that attaches a disk.
func (r row) via() string { return cmp.Or(r.disk, &model.Disk{}).Via }

// concerns reports whether the row and an address lie one inside the other.
func (r row) concerns(address string) bool {
	return r.address != "" && model.Overlap(address, r.address)
}

func (r row) searchText() string {
	text := r.address
	if r.machine != nil {
		text += " " + r.machine.Address + " " + r.machine.Name + " " + r.machine.Type
	}
	if r.disk != nil {
		text += " " + r.disk.Name + " " + r.disk.Type + " " + r.disk.Device
	}
	return text
}

func (r row) machineName() string {
	if name := r.machine.Name; name != "" && !strings.HasPrefix(name, "(") {
		return name
	}
	return r.machine.Address
}

func diskName(disk *model.Disk) string {
	if disk.Boot {
		return cmp.Or(disk.Name, "boot")
	}
	return cmp.Or(disk.Name, disk.Address, "disk")
}

func (r row) explain() string {
	switch {
	case r.hidden != nil:
		return "Not loaded, or waiting for something unknown (U lists what): " + strings.Join(r.hidden[:min(len(r.hidden), 20)], ", ")
	case r.disk == nil:
		return r.machineName() + " has " + draw.Count(len(r.machine.Disks), "disk") + "."
	case r.machine == nil:
		return "No machine in this configuration uses this disk."
	}
	text := map[model.Link]string{
		model.LinkReference: "Attached by a reference, so Terraform creates the disk first.",
		model.LinkName:      "Attached by name: the machine and the disk only hold the same string.",
		model.LinkInline:    "Declared inside the machine, with no resource of its own.",
		model.LinkExternal:  "Attached, but not made by this configuration.",
	}[r.disk.Link]
	if r.disk.Possible {
		text += " The link depends on a condition that is not known offline."
	}
	if r.disk.Image != "" {
		text += " Its image is " + r.disk.Image + "."
	}
	return text
}

func bar(size, largest float64, width int) draw.Line {
	share := size / largest
	if !(share > 0 && share <= 1) {
		return nil
	}
	return draw.Text(draw.Accent, strings.Repeat(draw.SignSizeBar, int(math.Ceil(share*float64(width)))))
}

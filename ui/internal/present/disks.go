package present

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Chart is a snapshot's machines, each with its disks under it. Then come the disks
// on no machine, and last the blocks where more may be.
type Chart struct {
	Rows []DiskRow
	// Totals counts the machines, the disks and their size. A disk that two machines share counts once.
	Totals    draw.Line
	LargestGB float64
}

// DiskRow is a disk, or at depth 0 a heading. A part that does not apply to it is empty.
type DiskRow struct {
	Row
	Machine model.Machine
	Disk    model.Disk
	// Hidden lists the blocks that are not loaded or not expanded.
	Hidden []string
	// About continues a heading in text.
	About string
	// The columns after the name.
	Size, Type, Traits, Link draw.Line
}

const separator = " " + draw.SignSeparator + " "

// Disks lays out the machines and disks.
func Disks(disks *model.Disks) *Chart {
	chart := &Chart{}
	count, totalGB, counted := 0, 0.0, map[string]bool{}
	add := func(heading DiskRow, list []model.Disk) {
		at, sizeGB := len(chart.Rows), 0.0
		chart.Rows = append(chart.Rows, heading)
		for n, disk := range list {
			chart.Rows = append(chart.Rows, diskRow(heading.Machine, disk, n == len(list)-1))
			sizeGB, chart.LargestGB = sizeGB+disk.SizeGB, max(chart.LargestGB, disk.SizeGB)
			if disk.Address == "" || !counted[disk.Address] {
				counted[disk.Address], count, totalGB = true, count+1, totalGB+disk.SizeGB
			}
		}
		chart.Rows[at].Size = gigabytes(draw.Bold, sizeGB)
	}
	for _, m := range disks.Machines {
		name := m.Name
		if name == "" || strings.HasPrefix(name, "(") { // unknown or masked
			name = m.Address
		}
		add(DiskRow{
			Row: Row{Line: draw.Text(draw.Bold, name), Address: m.Address, Place: m.Place}, Machine: m,
			About: strings.Join(strings.Fields(m.Name+" "+m.Type+" "+m.Zone), separator), Type: draw.Text(draw.Function, m.Type),
		}, m.Disks)
	}
	if used := slices.DeleteFunc(slices.Clone(disks.Unattached), hasNoUser); len(used) > 0 {
		add(DiskRow{Row: Row{Line: draw.Text(draw.Bold, "In use elsewhere")}, About: "than on a machine of this configuration"}, used)
	}
	if rest := slices.DeleteFunc(slices.Clone(disks.Unattached), func(d model.Disk) bool { return !hasNoUser(d) }); len(rest) > 0 {
		add(DiskRow{Row: Row{Line: draw.Text(draw.Warning, "On no known machine")}, About: "of this configuration"}, rest)
	}
	if len(disks.Hidden) > 0 {
		line := draw.Text(draw.Unknown, draw.SignUnknown+" "+draw.Count(len(disks.Hidden), "block")+" may hold more")
		add(DiskRow{Row: Row{Line: line, Address: disks.Hidden[0]}, Hidden: disks.Hidden, About: "(not loaded or not expanded)"}, nil)
	}
	counts := draw.Text(draw.Dim, draw.Count(len(disks.Machines), "machine")+separator+draw.Count(count, "disk"))
	chart.Totals = joined(counts, separator, gigabytes(draw.Dim, totalGB))
	return chart
}

// hasNoUser picks, among the disks on none of the machines, one that nothing attaches or is given.
func hasNoUser(disk model.Disk) bool { return disk.Link == "" && disk.UsedBy == "" }

var diskLinks = map[model.Link]struct {
	style            draw.Style
	words, explained string
}{
	model.LinkReference: {draw.Good, "by reference", "Attached by a reference, so Terraform creates the disk first."},
	model.LinkName:      {draw.Warning, "by name", "Attached by name: the machine and the disk only hold the same string."},
	model.LinkInline:    {draw.Dim, "inline", "Declared inside the machine, with no resource of its own."},
	model.LinkExternal:  {draw.Dim, "external", "Attached, but not made by this configuration."},
}

func diskRow(machine model.Machine, disk model.Disk, isLast bool) DiskRow {
	name := cmp.Or(disk.Name, disk.Address, disk.Device, "disk")
	var traits []string
	if disk.Boot {
		name, traits = cmp.Or(disk.Name, "boot"), []string{"boot"}
	}
	if disk.ReadOnly {
		traits = append(traits, "read-only")
	}
	if disk.UsedBy != "" {
		traits = append(traits, "used by "+disk.UsedBy)
	}
	traits = slices.DeleteFunc(slices.Insert(traits, 0, disk.Device), func(trait string) bool { return trait == "" || trait == name })
	link := draw.Text(diskLinks[disk.Link].style, diskLinks[disk.Link].words)
	if disk.Possible {
		link = link.Add(draw.Unknown, " (possible)")
	}
	imageName := disk.Image[strings.LastIndex(disk.Image, "/")+1:]
	return DiskRow{
		Row:     Row{Line: draw.Branch(isLast).Add(draw.Plain, name), Depth: 1, Address: cmp.Or(disk.Address, disk.Via), Place: disk.Place},
		Machine: machine, Disk: disk, Size: gigabytes(draw.Number, disk.SizeGB), Type: draw.Text(draw.Plain, cmp.Or(disk.Type, imageName)),
		Traits: draw.Text(draw.Dim, strings.Join(traits, ", ")), Link: link,
	}
}

// Explain describes the row in a sentence or two.
func (r *DiskRow) Explain() string {
	switch {
	case r.Hidden != nil:
		return "Not loaded, or waiting for something unknown (U lists what): " + strings.Join(r.Hidden[:min(len(r.Hidden), 20)], ", ")
	case r.Depth == 0 && r.Machine.Address == "":
		return r.Line.String() + " " + r.About + "."
	case r.Depth == 0:
		return r.Line.String() + " has " + draw.Count(len(r.Machine.Disks), "disk") + "."
	}
	text := cmp.Or(diskLinks[r.Disk.Link].explained, "Nothing that was read attaches this disk.")
	switch {
	case r.Disk.UsedBy != "":
		text = "It is given to " + r.Disk.UsedBy + "."
	case r.Disk.Link == model.LinkExternal && r.Machine.Address == "":
		text = "Attached to a machine that this configuration does not make."
	}
	if r.Disk.Possible {
		text += " The link depends on a condition that is not known offline."
	}
	if r.Disk.Image != "" {
		text += " Its image is " + r.Disk.Image + "."
	}
	return text
}

// gigabytes is empty for a size that is not known.
func gigabytes(style draw.Style, size float64) draw.Line {
	if size <= 0 {
		return nil
	}
	return draw.Text(style, strconv.FormatFloat(math.Round(size*100)/100, 'f', -1, 64)+" GB")
}

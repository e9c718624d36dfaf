package disks

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Model gives the layout as plain data, with secrets masked.
func (l *Layout) Model() *model.Disks {
	shown := &model.Disks{Machines: make([]model.Machine, len(l.Machines))}
	for i, r := range l.Machines {
		machine := model.Machine{
			Address: r.Address, Place: syntax.PlaceOf(r.Cell.Range),
			Name: l.text(r.machine.name.in(r.Written)), Type: l.text(r.machine.size.in(r.Written)),
			Zone: l.text(r.machine.zone.in(r.Written)),
		}
		for _, link := range r.Links {
			machine.Disks = append(machine.Disks, l.showLink(link))
		}
		shown.Machines[i] = machine
	}
	users := l.users(slices.DeleteFunc(slices.Clone(l.Disks), func(r *Resource) bool { return len(r.Links) > 0 }))
	for _, r := range l.Disks {
		switch {
		case len(r.Links) == 0:
			disk := l.showResource(r)
			disk.UsedBy = users[r.Instance]
			shown.Unattached = append(shown.Unattached, disk)
		case !slices.ContainsFunc(r.Links, func(link *Link) bool { return link.Machine != nil }): // its machine is made elsewhere
			disk := l.showLink(r.Links[0])
			disk.Link = model.LinkExternal
			shown.Unattached = append(shown.Unattached, disk)
		}
	}
	for _, cell := range l.Hidden {
		shown.Hidden = append(shown.Hidden, cell.Address())
	}
	return shown
}

func (l *Layout) showResource(r *Resource) model.Disk {
	disk := l.showFacts(r.disk.facts, r.Written)
	disk.Address, disk.Place = r.Address, syntax.PlaceOf(r.Cell.Range)
	return disk
}

func (l *Layout) showLink(link *Link) model.Disk {
	spec := link.spec
	disk := l.showFacts(spec.facts, link.value)
	disk.Type, disk.Place = cmp.Or(disk.Type, spec.defaultKind), syntax.PlaceOf(link.At)
	switch {
	case link.Disk != nil:
		disk = l.showResource(link.Disk)
	case link.Kind == model.LinkExternal:
		disk.Name, disk.Image = cmp.Or(disk.Name, path.Base(l.text(link.Source))), ""
	}
	disk.Link, disk.Possible, disk.Via = link.Kind, link.Possible, link.Via
	bootField, _, _ := strings.Cut(string(spec.boot), "=")
	disk.Boot = spec.boot.surely(link.value) || spec.firstBoots && link.first && !ctyval.IsPresent(field(bootField).in(link.value))
	disk.ReadOnly = spec.readOnly.surely(link.value)
	disk.Device = l.text(link.Device)
	if disk.Device != "" && spec.device == lun {
		disk.Device = "LUN " + disk.Device
	}
	return disk
}

func (l *Layout) showFacts(f facts, block cty.Value) model.Disk {
	disk := model.Disk{Name: l.text(f.name.in(block)), Type: l.text(f.kind.in(block)), Image: l.text(f.image.in(block))}
	// A masked or unknown size does not parse.
	if size, err := strconv.ParseFloat(strings.TrimSuffix(l.text(f.size.in(block)), "G"), 64); err == nil && size > 0 && size <= maxSizeGB {
		disk.SizeGB = size
	}
	return disk
}

// maxSizeGB keeps out infinity, which JSON cannot hold.
const maxSizeGB = 1e15

// text gives a value as it may be shown, without quotes.
func (l *Layout) text(v cty.Value) string {
	if !ctyval.IsPresent(v) {
		return ""
	}
	switch shown := l.Show.Value(v); shown.Kind() {
	case model.KindUnknown:
		return "(unknown)"
	case model.KindString:
		return model.Printable(shown.Content())
	case model.KindList:
		var parts []string
		for child := range shown.Children() {
			parts = append(parts, model.Printable(child.Value.Content()))
		}
		return strings.Join(parts, ", ")
	default:
		return l.Show.Brief(v)
	}
}

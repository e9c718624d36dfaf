// Package disks works out which disks hang on which machines.
//
// What differs between providers is data, in providers.go. A link by reference
// is found by tracing the attaching argument back to a disk resource, and a link
// by name by comparing strings.
package disks

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// Layout is the machines and disks of one evaluation.
type Layout struct {
	Machines, Disks []*Resource
	// Hidden holds the calls that are not loaded and the blocks not expanded.
	Hidden []*eval.Cell

	*query.Query
	byInstance map[*eval.Instance]*Resource
	named      map[nameKey][]*Resource
	// diskDecls has one cell for each declaration of a disk.
	diskDecls []*eval.Cell
	// undecidedBlocks holds the blocks that attach a disk which cannot be told offline, or within the limits.
	undecidedBlocks map[*eval.Cell]bool
	waits           map[[2]config.Site]bool
}

// Resource is an instance of a machine or of a disk.
type Resource struct {
	*eval.Instance
	// Links are in the order written.
	Links []*Link

	role
}

// IsTemplate reports whether a machine stands for any number of machines.
func (r *Resource) IsTemplate() bool { return r.machine != nil && r.machine.template }

// Link is one disk on one machine.
type Link struct {
	// Machine and Disk are nil if they are no resource of this configuration.
	Machine, Disk *Resource
	Kind          model.Link
	// Possible is set if the link depends on something unknown.
	Possible bool
	// Holder is the block that makes the link: the machine, or an attachment.
	Holder *eval.Cell
	// Via is the address of the attaching argument or block, and At its place.
	Via string
	At  hcl.Range
	// Source names the disk, and Device is its device name or LUN. Each is
	// cty.NilVal where it is not written.
	Source, Device cty.Value
	DeviceAt       hcl.Range

	// Block is the type of the nested block, and empty for an attachment. Exclusive is as in diskBlock.
	Block     string
	Exclusive bool

	spec *diskBlock
	// value is that of the nested block or attachment.
	value cty.Value
	first bool
}

// DeviceKey gives the device in a form to compare, if it is known. It is not to
// be shown.
func (l *Link) DeviceKey() (string, bool) {
	device, known := plainText(l.Device)
	bus, _ := plainText(l.spec.bus.in(l.value))
	return bus + strings.TrimPrefix(device, "/dev/"), known && device != ""
}

// DeviceWord gives what the provider calls a disk's place on its machine.
func (l *Link) DeviceWord() string {
	if l.spec.device == lun {
		return "LUN"
	}
	return "device"
}

// SoleWriter reports whether the machine surely writes to a disk that is surely
// not made for sharing.
func (l *Link) SoleWriter() bool {
	return l.Disk != nil && !l.spec.readOnly.maybe(l.value) && !l.spec.shared.maybe(l.value) && !l.Disk.disk.shared.maybe(l.Disk.Written)
}

// Find must be called inside Run.Do.
func Find(q *query.Query) *Layout {
	l := &Layout{
		Query: q, byInstance: map[*eval.Instance]*Resource{}, named: map[nameKey][]*Resource{}, waits: map[[2]config.Site]bool{},
		undecidedBlocks: map[*eval.Cell]bool{},
	}
	var attachments []*eval.Cell
	declared := map[config.Site]bool{}
	q.EachCell(func(cell *eval.Cell) {
		role, known := roleOf(cell.Decl)
		if isHidden(cell) && (known || cell.Kind == model.BlockModule) {
			l.Hidden = append(l.Hidden, cell)
		}
		switch {
		case !known:
		case role.attachment != nil:
			attachments = append(attachments, cell)
		default:
			if role.disk != nil && !declared[siteOf(cell)] {
				declared[siteOf(cell)], l.diskDecls = true, append(l.diskDecls, cell)
			}
			for _, instance := range cell.Instances {
				l.add(&Resource{Instance: instance, role: role})
			}
		}
	})
	for _, machine := range l.Machines {
		if q.Run.Limited(machine.Cell.Range, func() { l.readMachine(machine) }) != nil {
			l.undecidedBlocks[machine.Cell] = true
		}
	}
	for _, disk := range l.Disks {
		if disk.disk.machine != "" && q.Run.Limited(disk.Cell.Range, func() { l.readOwnAttachment(disk) }) != nil {
			l.undecidedBlocks[disk.Cell] = true
		}
	}
	for _, cell := range attachments {
		if q.Run.Limited(cell.Range, func() { l.readAttachments(cell) }) != nil {
			l.undecidedBlocks[cell] = true
		}
	}
	return l
}

func isHidden(cell *eval.Cell) bool {
	unloaded := cell.Kind == model.BlockModule && cell.Module.Children[cell.Decl] == nil
	return cell.State != model.Evaluated && len(cell.Instances) == 0 || unloaded && len(cell.Instances) > 0
}

func siteOf(cell *eval.Cell) config.Site { return config.Site{Tree: cell.Module.Tree, Decl: cell.Decl} }

// Waits reports whether Terraform finishes one block before it starts the other.
func (l *Layout) Waits(later, first *eval.Cell) bool {
	key := [2]config.Site{siteOf(later), siteOf(first)}
	waits, asked := l.waits[key]
	if !asked {
		waits = l.Result.Config.Waits(later.Module.Tree, later.Decl, first.Module.Tree, first.Decl)
		l.waits[key] = waits
	}
	return waits
}

package disks

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
)

// Zone gives the zone or zones as written, or cty.NilVal.
func (r *Resource) Zone() cty.Value { return r.zone.in(r.Written) }

// CrossesZones reports whether the disk is surely in no zone of its machine, where it has to be.
func (l *Link) CrossesZones() bool {
	if l.Disk == nil || l.Machine == nil || !l.Disk.provider.zonal {
		return false
	}
	here, there := zonesOf(l.Machine.Zone()), zonesOf(l.Disk.Zone())
	return len(here) > 0 && len(there) > 0 && !slices.ContainsFunc(there, func(zone string) bool { return strings.EqualFold(zone, here[0]) })
}

// Fights gives the machine's block whose changes must be ignored for this attachment to last, if there is one.
func (l *Link) Fights() string { return l.spec.fights }

// MayShift reports whether a declaration may work out the place of a disk from the other disks.
func MayShift(decl *config.Decl) bool {
	role, known := roleOf(decl)
	switch {
	case !known || decl.Body == nil || role.disk != nil:
		return false
	case role.attachment != nil:
		return role.attachment.device == lun && decl.Loop != nil
	}
	return slices.ContainsFunc(role.machine.blocks, func(spec diskBlock) bool {
		group := decl.Body.Group(spec.block)
		return (spec.ordered || spec.device == lun) && group != nil &&
			slices.ContainsFunc(group.Blocks, func(b *expr.Block) bool { return b.Loop != nil })
	})
}

// Seat is a disk and its LUN, or else its position among blocks whose order counts. Its texts hold no secret.
type Seat struct {
	*Link
	Disk, Place string
}

// Seats lists those of a machine's disks that can be told apart, and whose places are known.
func (r *Resource) Seats() (seats []Seat) {
	positions := map[string]int{}
	for _, link := range r.Links {
		if link.Possible {
			break // the positions after it are not known
		}
		seat := Seat{Link: link, Disk: publicText(link.spec.name.in(link.value))}
		if link.Disk != nil {
			seat.Disk = link.Disk.Address
		}
		switch number := publicText(link.Device); {
		case link.spec.device == lun && number != "":
			seat.Place = "LUN " + number
		case link.spec.ordered:
			seat.Place = link.Block + "[" + strconv.Itoa(positions[link.Block]) + "]"
			positions[link.Block]++
		}
		if seat.Disk != "" && seat.Place != "" && !slices.ContainsFunc(seats, func(s Seat) bool { return s.Disk == seat.Disk }) {
			seats = append(seats, seat)
		}
	}
	return seats
}

func publicText(v cty.Value) string {
	if text, known := plainText(v); known && !v.IsMarked() {
		return text
	}
	return ""
}

package disks

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// provider is one row of the table.
type provider struct {
	machines    []machineType
	disks       []diskType
	attachments []attachmentType
	// commands attach a disk from inside a machine's script.
	commands []string
	// zonal is set if a disk must be in its machine's zone.
	zonal bool
	// byName is set if a name, or a path that ends in one, can stand for a
	// resource. The segments are the words of such a path.
	byName                                    bool
	diskSegment, machineSegment, groupSegment string
}

type machineType struct {
	types                   []string
	name, size, zone, group field
	// template is set for a pattern that any number of machines is made from.
	template bool
	blocks   []diskBlock
}

type diskType struct {
	types []string
	facts
	zone, group field
	// machine is the argument by which the disk attaches itself.
	machine string
	// shared holds if several machines may write to the disk.
	shared condition
}

// attachmentType is a resource that joins one disk to one machine.
type attachmentType struct {
	resource string
	machine  string
	zone     field
	diskBlock
}

// facts says where a disk's own properties are written.
type facts struct{ name, size, kind, image field }

// diskBlock is a nested block, or a whole attachment, that gives a machine one disk.
type diskBlock struct {
	block string
	// source is the argument that names an existing disk, where sourceIf holds.
	// outerSource is such an argument of the machine itself. With neither, the
	// disk is inline and has these facts.
	source, outerSource string
	sourceIf            condition
	facts
	defaultKind string
	device      field
	// A block for which unless holds is no disk.
	boot, readOnly, shared, unless condition
	// firstBoots is set if the first block is the boot disk by default.
	firstBoots bool
	// exclusive is set if the provider warns against using attachments as well.
	exclusive bool
	// ordered is set if the provider knows a disk by the position of its block.
	ordered bool
	// bus is what else tells two disks with the same device apart.
	bus field
	// fights is the machine's block that undoes an attachment, even where none is written.
	fights string
}

// field is a path such as ebs.volume_size, which passes through the first of a
// list of blocks. Of several paths joined by | the first that is written counts.
type field string

// lun is the one device that is a number.
const lun field = "lun"

// in gives the field's value with the marks of all that holds it, or cty.NilVal.
func (f field) in(block cty.Value) cty.Value {
	for path := range strings.SplitSeq(string(f), "|") {
		value, found := block, path != ""
		for name := range strings.SplitSeq(path, ".") {
			if found && ctyval.IsListOrSet(value.Type()) {
				value, found = address.Follow(value, address.Path{address.At(0)})
			}
			if found {
				value, found = address.Follow(value, address.Path{{Kind: address.Attr, Name: name}})
			}
		}
		if found && !value.IsNull() {
			return value
		}
	}
	return cty.NilVal
}

// condition is a field that must be written, or field=value. Of several joined
// by | one must hold.
type condition string

const always condition = "*"

func (c condition) surely(block cty.Value) bool { return c.holds(block, false) }
func (c condition) maybe(block cty.Value) bool  { return c.holds(block, true) }

func (c condition) holds(block cty.Value, ifUnknown bool) bool {
	for test := range strings.SplitSeq(string(c), "|") {
		name, wanted, compares := strings.Cut(test, "=")
		value := field(name).in(block)
		text, known := plainText(value)
		if ifUnknown && ctyval.IsPresent(value) && !known || text != "" && (!compares || strings.EqualFold(text, wanted)) {
			return true
		}
	}
	return c == always
}

// plainText gives a known primitive's text, secret or not. It is for comparing,
// never for showing.
func plainText(v cty.Value) (string, bool) {
	if !ctyval.IsPresent(v) || !ctyval.IsScalar(v) {
		return "", false
	}
	return expr.Text(ctyval.Unmarked(v)), true
}

// role is what the table says of one resource type. One of machine, disk and attachment is set.
type role struct {
	provider   *provider
	machine    *machineType
	disk       *diskType
	attachment *attachmentType
	// zone and group are those of the machine or the disk.
	zone, group field
}

func roleOf(decl *config.Decl) (role, bool) {
	if decl.Kind != model.BlockResource {
		return role{}, false
	}
	for i := range providers {
		p := &providers[i]
		if n := slices.IndexFunc(p.machines, func(t machineType) bool { return slices.Contains(t.types, decl.Type) }); n >= 0 {
			return role{provider: p, machine: &p.machines[n], zone: p.machines[n].zone, group: p.machines[n].group}, true
		}
		if n := slices.IndexFunc(p.disks, func(t diskType) bool { return slices.Contains(t.types, decl.Type) }); n >= 0 {
			return role{provider: p, disk: &p.disks[n], zone: p.disks[n].zone, group: p.disks[n].group}, true
		}
		if n := slices.IndexFunc(p.attachments, func(t attachmentType) bool { return t.resource == decl.Type }); n >= 0 {
			return role{provider: p, attachment: &p.attachments[n]}, true
		}
	}
	return role{}, false
}

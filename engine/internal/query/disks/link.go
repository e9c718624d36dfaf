package disks

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// block is a machine, one of its nested blocks or an attachment, in one scope.
type block struct {
	holder  *eval.Cell
	address string
	body    *expr.Body
	scope   expr.Scope
	value   cty.Value
	// possible is set if it is not known whether the block exists.
	possible bool
	// unnumbered is set if address is not that of this very block.
	unnumbered bool
	first      bool
}

// argument gives the node of an argument that is written, and not null or empty.
func (s block) argument(name string) (trace.Node, bool) {
	argument, value := s.body.Argument(name), field(name).in(s.value)
	if text, known := plainText(value); argument == nil || !ctyval.IsPresent(value) || known && text == "" {
		return trace.Node{}, false
	}
	return trace.Node{Expr: argument.Expr, Scope: s.scope}, true
}

func (l *Layout) blockOf(i *eval.Instance) block {
	return block{holder: i.Cell, address: i.Address, body: i.Cell.Body, scope: l.Trace.Scope(i), value: i.Written}
}

// unexpanded stands for all of a repeated block whose repetition is unknown.
func (l *Layout) unexpanded(holder *eval.Cell, name string, body *expr.Body, loop *expr.Loop, scope expr.Scope) block {
	if loop != nil {
		scope = loop.Bind(scope, cty.DynamicVal, cty.DynamicVal)
	}
	value := l.Trace.Value(trace.Node{Expr: body, Scope: scope})
	return block{holder: holder, address: name, body: body, scope: scope, value: value, possible: true, unnumbered: true}
}

func (l *Layout) readMachine(machine *Resource) {
	outer := l.blockOf(machine.Instance)
	for i := range machine.machine.blocks {
		spec := &machine.machine.blocks[i]
		for _, nested := range l.nestedBlocks(outer, spec.block) {
			if spec.unless.surely(nested.value) {
				continue
			}
			naming, argument := nested, spec.source
			if spec.outerSource != "" {
				naming, argument = outer, spec.outerSource
			}
			for _, link := range l.links(nested, spec, naming, argument, machine.location(), machine.provider) {
				link.attach(machine)
			}
		}
	}
}

func (l *Layout) nestedBlocks(outer block, blockType string) (found []block) {
	name, group := outer.address+"."+blockType, outer.body.Group(blockType)
	if group == nil {
		return nil
	}
	complete := outer.value.GetAttr(blockType).IsKnown()
	for i, item := range l.Trace.Items(group, outer.scope) {
		nested := block{holder: outer.holder, address: name, body: item.Block.Body, scope: item.Scope, value: item.Value}
		nested.first, nested.unnumbered = i == 0, !complete
		if complete && !group.IsSingle() {
			nested.address += address.At(i).String()
		}
		found = append(found, nested)
	}
	for _, dynamic := range group.Blocks {
		if !complete && dynamic.Loop != nil && !isExpandable(l.Trace.Unmarked(trace.Node{Expr: dynamic.Loop.Collection, Scope: outer.scope})) {
			found = append(found, l.unexpanded(outer.holder, name, dynamic.Body, dynamic.Loop, outer.scope))
		}
	}
	return found
}

func isExpandable(collection cty.Value) bool {
	return collection.IsKnown() && !open.Is(collection) && (!collection.Type().IsSetType() || collection.IsWhollyKnown())
}

func (l *Layout) readAttachments(cell *eval.Cell) {
	role, _ := roleOf(cell.Decl) // Find picked it by its role
	if cell.State == model.Waiting {
		l.readAttachment(role, l.unexpanded(cell, cell.Address(), cell.Body, cell.Loop, l.Run.Scope(cell.Module)))
	}
	for _, instance := range cell.Instances {
		l.readAttachment(role, l.blockOf(instance))
	}
}

func (l *Layout) readAttachment(role role, s block) {
	kind := role.attachment
	where := location{zones: zonesOf(kind.zone.in(s.value))}
	var machines match
	if node, ok := s.argument(kind.machine); ok {
		machines = l.referenced(node, isMachine)
		if len(machines.resources) == 0 {
			machines = l.byName(node, role.provider, isMachine, where)
		}
	}
	if len(machines.resources) == 0 {
		machines.resources = []*Resource{nil}
	}
	for _, machine := range machines.resources {
		if machine != nil && len(machine.location().zones) > 0 {
			where = machine.location()
		}
		for _, link := range l.links(s, &kind.diskBlock, s, kind.source, where, role.provider) {
			link.Possible = link.Possible || machines.possible
			link.attach(machine)
		}
	}
}

// readOwnAttachment is for a disk that names its machine.
func (l *Layout) readOwnAttachment(disk *Resource) {
	argument := disk.disk.machine
	node, named := l.blockOf(disk.Instance).argument(argument)
	if !named {
		return
	}
	machines := l.referenced(node, isMachine)
	if len(machines.resources) == 0 {
		machines.resources = []*Resource{nil}
	}
	for _, machine := range machines.resources {
		link := &Link{
			Disk: disk, Kind: model.LinkReference, Possible: machines.possible, Holder: disk.Cell,
			Via: disk.Address + "." + argument, At: node.Expr.Range(), spec: &diskBlock{}, value: disk.Written,
		}
		link.attach(machine)
	}
}

// links gives the disk that a block gives, or each that it may be. An argument of the
// naming block says which it is.
func (l *Layout) links(s block, spec *diskBlock, naming block, argument string, where location, p *provider) (links []*Link) {
	link := Link{
		Kind: model.LinkInline, Possible: s.possible, Holder: s.holder, Via: s.address, At: s.body.SrcRange,
		Device: spec.device.in(s.value), Block: spec.block, Exclusive: spec.exclusive, spec: spec, value: s.value, first: s.first,
	}
	if device := s.body.Argument(string(spec.device)); device != nil {
		link.DeviceAt = device.Range
	}
	source, named := naming.argument(argument)
	if !named || spec.sourceIf != "" && !spec.sourceIf.maybe(s.value) {
		return []*Link{&link}
	}
	link.Source, link.At = field(argument).in(naming.value), naming.body.Argument(argument).Range
	if !naming.unnumbered {
		link.Via = naming.address + "." + argument
	}

	var found match
	// A known value can come from a disk only if the block waits for one.
	if !link.Source.IsKnown() || slices.ContainsFunc(l.diskDecls, func(disk *eval.Cell) bool { return l.Waits(s.holder, disk) }) {
		link.Kind, found = model.LinkReference, l.referenced(source, isDisk)
	}
	undecided := found.undecided
	if len(found.resources) == 0 {
		link.Kind, found = model.LinkName, l.byName(source, p, isDisk, where)
	}
	if undecided || found.undecided {
		l.undecidedBlocks[s.holder] = true
	}
	if len(found.resources) == 0 {
		link.Kind = model.LinkExternal
		return []*Link{&link}
	}
	link.Possible = link.Possible || found.possible
	for _, disk := range found.resources {
		each := link
		each.Disk, links = disk, append(links, &each)
	}
	return links
}

func (l *Link) attach(machine *Resource) {
	l.Machine = machine
	if machine != nil {
		machine.Links = append(machine.Links, l)
	}
	if l.Disk != nil {
		l.Disk.Links = append(l.Disk.Links, l)
	}
}

package instances

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	// fewInstances is the most in a configuration whose modules all start open.
	fewInstances = 40
	// fewKeys is the most instances of a block that starts open.
	fewKeys = 12
	// fewEmpty is the most empty blocks, or data sources, that stay among a module's others.
	fewEmpty = 2
	// fewWaiting is the same for blocks that wait for an unknown.
	fewWaiting = 5
)

// row is one line of the tree. It is kept small, as there may be 100,000.
type row struct {
	// id is the address, or for a group its module's address, # and its name.
	id       string
	block    *model.Block
	instance *model.Instance
	// removed is set for an instance that the scene's change removed.
	removed *model.Change
	group   *group
	parent  int32
	// instancesInside counts the instances in a module's instance, while it is folded.
	instancesInside int32
	depth           int16
	folds           bool
	open            bool
}

// group gathers the blocks of a module that are seldom wanted.
type group struct {
	name, about string
	module      string
	// isNotice is set for a row that does not fold, and says what is missing.
	isNotice bool
	blocks   []*model.Block
	change   model.ChangeKind
	severity model.Severity
}

// builder flattens the open part of a snapshot into rows.
type builder struct {
	scene   *view.Scene
	lacking *lacking
	filter  *widget.Filter
	hits    map[string]hit
	// folds holds the user's choices. Whatever leads to reveal is opened, and
	// recorded in revealed.
	folds, revealed map[string]bool
	reveal          string
	rows            []row
}

func (b *builder) module(module *model.Module, parent int) {
	empty := group{name: "empty blocks", about: "These blocks have no instance at this layer. Each one says why not."}
	waiting := group{name: "waiting blocks",
		about: "How many instances these have depends on something unknown offline. Press U to assume it."}
	variables := group{name: "variables", about: "These variables are given a value."}
	untouched := group{name: "defaults", about: "Nothing sets these variables, so they keep their defaults."}
	locals := group{name: "locals", about: "The module's local values."}
	outputs := group{name: "outputs", about: "The module's outputs."}
	data := group{name: "data sources", about: "These read what exists already, and create nothing."}
	var shown []*model.Block
	for _, block := range module.Blocks {
		switch {
		case parent < 0 && b.lacking.isInput(block):
		case block.Missing:
			shown = append(shown, block)
		case block.Kind == model.BlockVariable && block.Set:
			variables.blocks = append(variables.blocks, block)
		case block.Kind == model.BlockVariable:
			untouched.blocks = append(untouched.blocks, block)
		case block.Kind == model.BlockLocal:
			locals.blocks = append(locals.blocks, block)
		case block.Kind == model.BlockOutput:
			outputs.blocks = append(outputs.blocks, block)
		case block.Kind == model.BlockData && len(block.Instances) > 0:
			data.blocks = append(data.blocks, block)
		case len(block.Instances) > 0 || block.State == model.Failed || len(b.scene.Changes.RemovedFrom(block.Address)) > 0:
			shown = append(shown, block)
		case block.State == model.Waiting:
			waiting.blocks = append(waiting.blocks, block)
		default:
			empty.blocks = append(empty.blocks, block)
		}
	}
	if len(data.blocks) <= fewEmpty {
		shown, data.blocks = append(shown, data.blocks...), nil
	}
	if len(waiting.blocks) <= fewWaiting {
		shown, waiting.blocks = append(shown, waiting.blocks...), nil
	}
	if len(empty.blocks) <= fewEmpty {
		shown, empty.blocks = append(shown, empty.blocks...), nil
	}
	for _, block := range shown {
		b.block(block, parent, len(shown) == 1)
	}
	for _, change := range b.scene.Changes.Gone(module.Address) {
		gone := &model.Block{Kind: change.Block, Address: change.Parent, Name: strings.TrimPrefix(change.Address, module.Address+".")}
		b.leaf(row{id: change.Address, block: gone, removed: change}, parent)
	}
	// With nothing else to see, the values are what the module is about.
	onlyValues := parent < 0 && !slices.ContainsFunc(shown, func(block *model.Block) bool { return block.Kind != model.BlockProvider })
	for _, g := range []group{data, waiting, empty, variables, untouched, locals, outputs} {
		g.module = module.Address
		if len(g.blocks) > 0 {
			b.group(&g, parent, onlyValues && g.name != empty.name && (g.name != untouched.name || len(g.blocks) <= fewKeys))
		}
	}
}

// group adds a group's rows.
func (b *builder) group(g *group, parent int, open bool) {
	holdsWanted := false
	for _, block := range g.blocks {
		holdsWanted = holdsWanted || model.Within(b.reveal, block.Address)
		if b.scene.Changes.Kind(block.Address) != "" {
			g.change = model.Changed
		}
		if severity := b.scene.Problems.Worst(block.Address); g.severity == "" || severity == model.Error {
			g.severity = severity
		}
	}
	id := g.module + "#" + g.name
	if holdsWanted {
		b.revealed[id] = true
	}
	b.branch(row{id: id, group: g}, parent, open, func(self int) {
		for _, block := range g.blocks {
			b.block(block, self, false)
		}
	})
}

// block adds a block's rows. One that is alone in its module starts open.
func (b *builder) block(block *model.Block, parent int, alone bool) {
	removed := b.scene.Changes.RemovedFrom(block.Address)
	if isNamedValue(block) {
		removed = nil
	}
	open := alone || len(block.Instances) <= fewKeys && (block.IsResource() || b.scene.Snapshot.Instances <= fewInstances)
	switch {
	case len(block.Instances)+len(removed) == 0:
		b.leaf(row{id: block.Address, block: block}, parent)
	case len(block.Instances) == 1 && len(removed) == 0 && block.Repetition != model.ForEach:
		// Most counts are switches, and a header for each would double the tree.
		b.instance(block, &block.Instances[0], parent, open)
	default:
		b.branch(row{id: block.Address, block: block}, parent, open, func(self int) {
			if !b.filter.On() {
				// Growing by steps would copy the rows several times over.
				b.rows = slices.Grow(b.rows, len(block.Instances)+len(removed))
			}
			for n := range block.Instances {
				b.instance(block, &block.Instances[n], self, len(block.Instances) == 1 || b.scene.Snapshot.Instances <= fewInstances)
			}
			for _, change := range removed {
				b.leaf(row{id: change.Address, block: block, removed: change}, self)
			}
		})
	}
}

func (b *builder) instance(block *model.Block, instance *model.Instance, parent int, open bool) {
	r := row{id: instance.Address, block: block, instance: instance}
	if instance.Module == nil {
		b.leaf(r, parent)
		return
	}
	at := len(b.rows)
	b.branch(r, parent, open, func(self int) { b.module(instance.Module, self) })
	if at < len(b.rows) && !b.rows[at].open {
		for inner := range instance.Module.All() {
			if inner.IsResource() {
				b.rows[at].instancesInside += int32(len(inner.Instances))
			}
		}
	}
}

func (b *builder) leaf(r row, parent int) {
	if b.isHit(r.id) || b.filter.Match(r.id) {
		b.add(r, parent)
	}
}

func (b *builder) isHit(id string) bool { return b.hits[id].value.Kind() != model.KindAbsent }

func (b *builder) add(r row, parent int) int {
	r.parent = int32(parent)
	if parent >= 0 {
		r.depth = b.rows[parent].depth + 1
	}
	b.rows = append(b.rows, r)
	return len(b.rows) - 1
}

// branch adds a row that folds, and its children if it is open. A filter opens
// everything, and drops the branches in which nothing matches.
func (b *builder) branch(r row, parent int, open bool, children func(self int)) {
	if len(b.reveal) > len(r.id) && model.Within(b.reveal, r.id) {
		b.revealed[r.id] = true
	}
	if chosen, ok := b.folds[r.id]; ok {
		open = chosen
	}
	r.folds, r.open = true, open || b.revealed[r.id] || b.filter.On()
	self := b.add(r, parent)
	if r.open {
		children(self)
	}
	if b.filter.On() && len(b.rows) == self+1 && !b.isHit(r.id) {
		b.rows = b.rows[:self]
	}
}

// nearest finds the row for an id: its own, else the deepest that encloses it,
// else the first instance of it. It gives -1 for none.
func nearest(rows []row, id string) int {
	best := -1
	for n := range rows {
		r := &rows[n]
		switch {
		case r.id == id:
			return n
		case model.Within(id, r.id) || r.group == nil && strings.HasPrefix(id, r.id+"#"):
			best = n
		case r.instance != nil && model.Within(id, r.block.Address) && (best < 0 || rows[best].block != r.block):
			best = n
		}
	}
	return best
}

package view

import (
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Changes is a list of changes, indexed for drawing. The zero value has none.
type Changes struct {
	// Known is false until the comparison is done.
	Known bool
	// Err says why they cannot be known.
	Err error
	// IsAlternative is set if they are from another environment, and so are nothing that Terraform would carry out.
	IsAlternative bool
	// Before is what is compared with. It is nil for a real plan, and for a module that is new.
	Before *engine.Snapshot
	All    []model.Change
	// Review is the plan that they amount to, predicted or real. It is nil where only values are compared.
	Review *model.Review
	// Whole, if set, reviews every changed file and every environment of the repository. It is slow.
	Whole func(context.Context) (model.RepositoryReview, error)

	// tally counts resources, or the root's locals where there is nothing else. Unless there is
	// a Review, a call that is not loaded counts as one resource.
	tally         present.Tally
	at            map[string]*model.Change
	below         map[string]model.ChangeKind
	removed, gone map[string][]*model.Change
}

// A Comparer is engine.Diff or engine.Compare.
type Comparer func(ctx context.Context, before, after *engine.Snapshot) ([]model.Change, error)

// Between takes time in proportion to the two snapshots.
func Between(ctx context.Context, compare Comparer, before, after *engine.Snapshot) (c Changes, err error) {
	c.Before = before
	if c.All, err = compare(ctx, before, after); err == nil {
		c.index(after)
	}
	return c, err
}

func (c *Changes) count(after *engine.Snapshot) {
	c.tally = present.Tally{}
	onlyLocals, notLoaded := c.Before != nil && CountIn(c.Before).OnlyLocals() && CountIn(after).OnlyLocals(), map[string]bool{}
	if c.Review == nil {
		for _, snapshot := range []*engine.Snapshot{c.Before, after} {
			for block := range snapshot.Root.All() {
				if block.Kind == model.BlockModule && !block.Loaded {
					notLoaded[block.Address] = true
				}
			}
		}
	}
	for n := range c.All {
		change := &c.All[n]
		isResource := change.Effect != nil || c.Review == nil && change.Block == model.BlockResource && !change.Ignored
		if isResource || notLoaded[change.Parent] || onlyLocals && strings.HasPrefix(change.Address, "local.") {
			c.tally.Add(change)
		}
	}
}

func (c *Changes) index(after *engine.Snapshot) {
	c.Known, c.at, c.below = true, make(map[string]*model.Change, len(c.All)), map[string]model.ChangeKind{}
	c.removed, c.gone = map[string][]*model.Change{}, map[string][]*model.Change{}
	for n := range c.All {
		change := &c.All[n]
		c.at[change.Address] = change
		if change.Kind == model.Removed {
			c.removed[change.Parent] = append(c.removed[change.Parent], change)
		}
		for whole := range Enclosing(change.Parent) {
			if kind, seen := c.below[whole]; !seen {
				c.below[whole] = change.Kind
			} else if kind != change.Kind {
				c.below[whole] = model.Changed
			}
		}
	}
	if c.count(after); len(c.removed) > 0 {
		c.findGone(after)
	}
}

func (c *Changes) findGone(after *engine.Snapshot) {
	blocks, modules := map[string]bool{}, map[string]bool{}
	for block := range after.Root.All() {
		blocks[block.Address] = true
		for n := 0; block.Kind == model.BlockModule && n < len(block.Instances); n++ {
			modules[block.Instances[n].Address] = true
		}
	}
	for n := range c.All {
		change, module, hasRow := &c.All[n], "", false
		if change.Kind != model.Removed || !present.IsInstance(change.Block) {
			continue
		}
		for whole := range Enclosing(change.Address) {
			if outer := c.at[whole]; modules[whole] {
				module = whole
			} else if outer != nil && outer.Kind == model.Removed && blocks[outer.Parent] {
				hasRow = true
			}
		}
		if !hasRow {
			c.gone[module] = append(c.gone[module], change)
		}
	}
}

// At gives the change to an instance or a named value, or nil.
func (c Changes) At(address string) *model.Change { return c.at[address] }

// Kind sums up what happened at or below an address. It is empty if nothing did.
func (c Changes) Kind(address string) model.ChangeKind {
	if change := c.at[address]; change != nil {
		return change.Kind
	}
	return c.below[address]
}

// RemovedFrom lists the instances that a block lost.
func (c Changes) RemovedFrom(block string) []*model.Change { return c.removed[block] }

// Gone lists the removed instances whose block is gone too, under the nearest module that is left. The root is "".
func (c Changes) Gone(module string) []*model.Change { return c.gone[module] }

// Sign is the mark of what happened at or below an address, or a space.
func (c Changes) Sign(address string) draw.Line {
	switch change := c.at[address]; {
	case change == nil || c.IsAlternative:
	case change.Effect != nil:
		return present.EffectLabel(change.Effect).Slice(0, 1).With(draw.Bold)
	default:
		return draw.SignOf(*change)
	}
	return draw.ChangeSign(c.Kind(address))
}

// Consequence says what Terraform would do to an instance, where its sign leaves something out.
func (c Changes) Consequence(address string) draw.Line {
	if change := c.at[address]; change != nil {
		return present.ChangeConsequence(change, c.IsAlternative)
	}
	return nil
}

// Tally gives the counts, as in +2 ~1 -0, and then those that need a word.
func (c Changes) Tally() draw.Line { return c.tally.Line() }

// Counts sums up a snapshot.
type Counts struct {
	// Resources counts managed instances, and Locals those of the root.
	Resources, Locals int
	// Waiting counts the blocks that cannot expand until something unknown is assumed, and NotLoaded the calls that lack their module.
	Waiting, NotLoaded int
}

// OnlyLocals reports whether locals are all that there is to count.
func (c Counts) OnlyLocals() bool { return c.Resources+c.Waiting+c.NotLoaded == 0 && c.Locals > 0 }

// CountIn takes time in proportion to a snapshot's blocks.
func CountIn(snapshot *engine.Snapshot) (counts Counts) {
	for block := range snapshot.Root.All() {
		switch {
		case block.State == model.Waiting && (block.IsResource() || block.Kind == model.BlockModule):
			counts.Waiting++
		case block.Kind == model.BlockResource:
			counts.Resources += len(block.Instances)
		case block.Kind == model.BlockModule && !block.Loaded && len(block.Instances) > 0:
			counts.NotLoaded++
		case strings.HasPrefix(block.Address, "local."):
			counts.Locals++
		}
	}
	return counts
}

package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Changes is a list of changes, indexed for drawing. The zero value has none.
type Changes struct {
	// Known is false until the comparison is done.
	Known bool
	All   []model.Change
	// Added, Changed and Removed count instances. A move counts as a change, unless it adds or drops a key.
	Added, Changed, Removed int

	at      map[string]*model.Change
	below   map[string]model.ChangeKind
	removed map[string][]*model.Change
}

// Compare takes time in proportion to the two snapshots.
func Compare(before, after *engine.Snapshot) Changes {
	c := IndexChanges(engine.Diff(before, after))
	// Values may move onto a key that is new, or off one that is gone.
	uncounted := after.Instances - before.Instances - c.Added + c.Removed
	c.Added, c.Changed, c.Removed = c.Added+max(uncounted, 0), c.Changed-max(uncounted, 0), c.Removed-min(uncounted, 0)
	return c
}

// IndexChanges prepares a list of changes for drawing.
func IndexChanges(all []model.Change) Changes {
	c := Changes{
		Known: true, All: all, at: make(map[string]*model.Change, len(all)),
		below: map[string]model.ChangeKind{}, removed: map[string][]*model.Change{},
	}
	for n := range all {
		change := &all[n]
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
		switch {
		case !IsInstance(change.Block):
		case change.Kind == model.Added:
			c.Added++
		case change.Kind == model.Removed:
			c.Removed++
		default:
			c.Changed++
		}
	}
	return c
}

// IsInstance reports whether blocks of a kind make the instances that are counted.
func IsInstance(kind model.BlockKind) bool {
	return kind == model.BlockResource || kind == model.BlockData || kind == model.BlockEphemeral
}

// Outcomes lists the changes that matter outside the configuration: instances,
// then module calls, then the root's outputs.
func Outcomes(changes []model.Change) []*model.Change {
	var instances, calls, outputs []*model.Change
	for n := range changes {
		switch change := &changes[n]; {
		case IsInstance(change.Block):
			instances = append(instances, change)
		case change.Block == model.BlockModule:
			calls = append(calls, change)
		case strings.HasPrefix(change.Address, "output."):
			outputs = append(outputs, change)
		}
	}
	return slices.Concat(instances, calls, outputs)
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

// Tally gives the counts, as in +2 ~1 -0.
func (c Changes) Tally() draw.Line {
	part := func(style draw.Style, sign string, n int) draw.Line {
		if n == 0 {
			style = draw.Dim
		}
		return draw.Text(style, sign+strconv.Itoa(n))
	}
	return part(draw.Good, draw.SignAdded, c.Added).
		Join(part(draw.Warning, " "+draw.SignChanged, c.Changed), part(draw.Bad, " "+draw.SignRemoved, c.Removed))
}

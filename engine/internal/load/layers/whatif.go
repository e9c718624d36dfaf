package layers

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// Add gives a stack with a what-if's layers on top.
func (r Reader) Add(stack Stack, inputs []Input) (Stack, error) { return r.extend(stack, inputs, true) }

// Rebase gives a stack whose scratch and merged layers are worked out again, for when the
// layers beneath them have changed.
func (r Reader) Rebase(stack Stack) Stack {
	stack = slices.Clone(stack)
	for i, entry := range stack {
		if entry.Kind == model.LayerScratch {
			stack[i].Layer = r.scratch(entry.overrides, stack[:i])
		} else if entry.Over != nil {
			stack[i].Layer = entry.Over(stack[:i])
		}
	}
	return stack
}

// Restore carries the what-ifs of an earlier stack over to one that has just been
// read: its order, the layers that are off and those that were added. A layer
// whose file has gone is dropped.
func (r Reader) Restore(read, earlier Stack) (stack Stack) {
	for _, entry := range earlier {
		switch at := read.indexOf(entry.ID); {
		case at >= 0:
			entry.Layer, entry.Automatic = read[at].Layer, read[at].Automatic
		case !entry.ID.Added:
			continue
		case entry.Kind == model.LayerFlag:
			entry.Layer = r.flag(entry.Settings[0].Name, entry.Settings[0].Text)
		case entry.Kind == model.LayerFile:
			var err error
			if entry.Layer, err = r.file(entry.Name, entry.ID); err != nil {
				continue
			}
		}
		stack = append(stack, entry)
	}
	// A new layer goes just above all those that Terraform applies before it.
	next := 0
	for _, entry := range read {
		at := stack.indexOf(entry.ID)
		if at < 0 {
			stack, at = slices.Insert(stack, next, entry), next
		}
		next = max(next, at+1)
	}
	return r.Rebase(stack)
}

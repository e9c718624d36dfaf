package review

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Fate is what a configuration says of an instance that it no longer has.
type Fate struct {
	// Protected is set if its block is still there, with prevent_destroy.
	Protected bool
	// Forgotten is set if the removed block at Removal leaves the object in place.
	Forgotten bool
	Removal   hcl.Range
}

// FateOf finds the Fate of an address.
func FateOf(head *eval.Result, instance string) Fate {
	path, _ := address.Parse(instance) // an odd label only fails to match
	path = slices.DeleteFunc(path, func(step address.Step) bool { return step.Kind != address.Attr })
	for tree := head.Config.Root; tree != nil && len(path) >= 2; path = path[2:] {
		for _, removal := range tree.Removals {
			if !removal.Destroy && strings.HasPrefix(path.Address()+".", removal.From.Address()+".") {
				return Fate{Forgotten: true, Removal: removal.Range}
			}
		}
		decl := tree.Decl(path[:2].Address())
		if decl != nil && decl.Kind == model.BlockResource {
			return Fate{Protected: decl.Lifecycle.PreventDestroy}
		}
		tree = tree.Children[decl]
	}
	return Fate{}
}

// IsIgnored reports whether ignore_changes covers every leaf of a change to an instance.
func IsIgnored(head *eval.Result, change model.Change) bool {
	target, missing := query.Locate(head, change.Address, redact.Policy{})
	if missing != nil || len(target.Cell.Lifecycle.IgnoreChanges) == 0 {
		return false
	}
	return !slices.ContainsFunc(change.Leaves(), func(leaf model.LeafChange) bool {
		path, err := address.Parse("self" + leaf.Path)
		return err != nil || !slices.ContainsFunc(target.Cell.Lifecycle.IgnoreChanges, func(ignored address.Path) bool {
			return len(ignored) < len(path) && overlaps(ignored, path[1:])
		})
	})
}

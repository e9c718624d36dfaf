package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/tfpeel/tfpeel/model"
)

// Find traces the strings, numbers and bools that hold a text, among the leaves of root
// variables, instances and root outputs. What is masked never matches.
func (s *Snapshot) Find(ctx context.Context, text string) (matches []model.Provenance, err error) {
	for _, whole := range appendSearched(nil, s.Root) {
		for path, leaf := range whole.Value.Leaves() {
			kind := leaf.Kind()
			if kind != model.KindString && kind != model.KindNumber && kind != model.KindBool || !strings.Contains(leaf.Content(), text) {
				continue
			}
			traced, err := s.Why(ctx, whole.Address+path)
			if _, isMissing := errors.AsType[*AddressError](err); err != nil && !isMissing {
				return nil, err
			}
			match := model.Provenance{}
			if len(traced) == 1 {
				match = traced[0]
			}
			match.Address, match.Value = whole.Address+path, leaf
			matches = append(matches, match)
		}
	}
	return matches, ctx.Err()
}

// appendSearched lists the root's variables and outputs as if they were instances.
func appendSearched(all []model.Instance, module *model.Module) []model.Instance {
	for _, block := range module.Blocks {
		if module.Address == "" && (block.Kind == model.BlockVariable || block.Kind == model.BlockOutput) {
			all = append(all, model.Instance{Address: block.Address, Value: block.Value})
		}
		for _, instance := range block.Instances {
			if all = append(all, instance); instance.Module != nil {
				all = appendSearched(all, instance.Module)
			}
		}
	}
	return all
}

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
	for key, value := range subjects(s.Root) {
		for path, leaf := range value.Leaves() {
			kind := leaf.Kind()
			if kind != model.KindString && kind != model.KindNumber && kind != model.KindBool || !strings.Contains(leaf.Content(), text) {
				continue
			}
			traced, err := s.Why(ctx, key.address+path)
			if _, isMissing := errors.AsType[*AddressError](err); err != nil && !isMissing {
				return nil, err
			}
			match := model.Provenance{}
			if len(traced) == 1 {
				match = traced[0]
			}
			match.Address, match.Value = key.address+path, leaf
			matches = append(matches, match)
		}
	}
	return matches, ctx.Err()
}

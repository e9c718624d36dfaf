package review

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// findImports lists the addresses that import blocks name. A key that is not known is anyKey.
func (s *side) findImports() (all []address.Path) {
	root, tracer := s.Result.Root, s.Trace
	for _, block := range root.Imports {
		scopes := []expr.Scope{tracer.Run.Scope(root)}
		if block.Loop != nil {
			each, outer := tracer.Unmarked(tracer.In(root, block.Loop.Collection)), scopes[0]
			scopes = []expr.Scope{nil}
			if each.IsKnown() && !each.IsNull() && each.CanIterateElements() {
				scopes = nil
				for key, element := range each.Elements() {
					scopes = append(scopes, block.Loop.Bind(outer, key, element))
				}
			}
		}
		for _, scope := range scopes {
			path := slices.Clone(block.To)
			for i, e := range block.Keys {
				if path[i] = anyKey; scope == nil {
					continue
				}
				if key := tracer.Unmarked(trace.Node{Expr: e, Scope: scope}); key.IsKnown() && !key.IsNull() && key.Type().IsPrimitiveType() {
					path[i] = address.FromKey(key)
				}
			}
			all = append(all, path)
		}
	}
	return all
}

var anyKey = address.Step{Kind: address.Shape}

// isImported reports whether an import block may name one of the head's instances.
func (p *predictor) isImported(instance *eval.Instance) bool {
	if len(p.imports) == 0 {
		return false
	}
	path := instance.LocalPath().Under(instance.Cell.Module.Path()...)
	return slices.ContainsFunc(p.imports, func(to address.Path) bool {
		return slices.EqualFunc(to, path, func(a, b address.Step) bool { return a.Kind == anyKey.Kind || a.Text() == b.Text() })
	})
}

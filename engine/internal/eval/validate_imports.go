package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// checkImports reports an import to an instance that the root module surely does not have.
func (m *Module) checkImports(add func(*hcl.Diagnostic)) {
	for _, block := range m.Imports {
		_ = m.Result.Run.Limited(block.Range, func() { // past a limit, the rest is left unchecked
			for _, scope := range m.importScopes(block) {
				if to, known := importTarget(block, scope); known {
					if summary, reason := m.lacks(to); summary != "" {
						add(syntax.Errorf(block.ToRange, summary, "%s cannot be imported: %s.", model.Printable(to.Address()), reason))
					}
				}
			}
		})
	}
}

// importScopes gives one scope for each element of an import's for_each, and none if that is unknown or secret.
func (m *Module) importScopes(block *config.Import) (scopes []expr.Scope) {
	outer := m.Result.Run.Scope(m)
	if block.Loop == nil {
		return []expr.Scope{outer}
	}
	if each, _ := block.Loop.Collection.Value(outer); !each.IsMarked() && !address.IsLeaf(each) { // an error leaves it unknown
		for key, element := range each.Elements() {
			scopes = append(scopes, block.Loop.Bind(outer, key, element))
		}
	}
	return scopes
}

func importTarget(block *config.Import, scope expr.Scope) (to address.Path, known bool) {
	to = slices.Clone(block.To)
	for i, e := range block.Keys {
		key, _ := e.Value(scope) // an error leaves it unknown
		if key.IsMarked() || !ctyval.IsScalar(key) {
			return nil, false
		}
		to[i] = address.FromKey(key)
	}
	return to, true
}

// lacks gives the summary and the reason of an error if there surely is no instance at an address.
func (m *Module) lacks(path address.Path) (summary, reason string) {
	const missing = "Configuration for import target does not exist"
	cell, rest := m.Cell(path[:2].Address()), path[2:]
	if cell == nil || cell.HasSyntaxError || cell.State == model.Waiting || cell.State == model.Failed {
		return "", ""
	}
	keyed := len(rest) > 0 && rest[0].Kind != address.Attr
	if suits := keyed == (cell.Loop != nil) && (!keyed || (rest[0].Kind == address.Index) == (cell.Repetition == model.Count)); !suits {
		if reason = "the key does not suit the count or for_each of " + cell.Key; cell.IsResource() {
			return "Invalid import 'to' expression", reason
		}
		return missing, reason
	}
	var instance *Instance
	if keyed {
		instance, rest = cell.Instance(rest[0]), rest[1:]
	} else if len(cell.Instances) > 0 {
		instance = cell.Instances[0]
	}
	switch {
	case instance == nil && (cell.IsResource() || m.Children[cell.Decl] != nil):
		return missing, "the " + string(cell.Repetition) + " of " + cell.Key + " makes no such instance"
	case instance != nil && instance.Child != nil && len(rest) > 0:
		return instance.Child.lacks(rest)
	}
	return "", ""
}

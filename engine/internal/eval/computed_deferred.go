package eval

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// isReadAtApply reports whether a plan puts off a data source that tfpeel could work out. It does so
// for one that names a resource yet to be made, or waits for one by its own or a call's depends_on.
func (i *Instance) isReadAtApply() bool {
	c := i.Cell
	if c.Kind != model.BlockData || i.formulas == nil {
		return false
	}
	named := expr.OuterRefs(c.Body)
	if c.Repeat != nil {
		named = append(named, expr.OuterRefs(c.Repeat)...)
	}
	if slices.ContainsFunc(named, c.Module.isPending) {
		return true
	}
	for ; ; c = c.Module.Instance.Cell {
		if slices.ContainsFunc(c.DependsOn, c.Module.waitsForPending) {
			return true
		}
		if c.Module.Instance == nil {
			return false
		}
	}
}

// isPending reports whether a reference is to a resource with an instance that the state lacks.
func (m *Module) isPending(ref *expr.Ref) bool {
	decl := m.Target(ref)
	if decl == nil || decl.Kind != model.BlockResource {
		return false
	}
	cell := &m.Cells[decl.Index]
	cell.force()
	return !cell.ready() || slices.ContainsFunc(cell.Instances, func(i *Instance) bool { return !present(m.Result.State[i.Address]) })
}

// waitsForPending is isPending for depends_on, which takes in all of a module. With a state, a module is taken to be applied.
func (m *Module) waitsForPending(ref *expr.Ref) bool {
	if decl := m.Target(ref); decl != nil && decl.Kind == model.BlockModule {
		return len(m.Result.State) == 0 && mayHoldResource(m.Children[decl])
	}
	return m.isPending(ref)
}

func mayHoldResource(tree *config.Tree) bool {
	return tree == nil || slices.ContainsFunc(tree.Decls, func(decl *config.Decl) bool {
		return decl.Kind == model.BlockResource || decl.Kind == model.BlockModule && mayHoldResource(tree.Children[decl])
	})
}

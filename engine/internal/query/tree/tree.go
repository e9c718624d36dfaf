// Package tree copies an evaluation into the plain data that a reader browses.
package tree

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/model"
)

// Of gives the evaluation as plain data.
func Of(q *query.Query) model.Snapshot {
	snapshot := model.Snapshot{Layer: q.Result.Last, Diagnostics: diagnose.All(q)}
	snapshot.Root = moduleOf(q, q.Result.Root, &snapshot.Instances)
	return snapshot
}

func moduleOf(q *query.Query, m *eval.Module, instances *int) *model.Module {
	module := &model.Module{Address: m.Address, Blocks: make([]*model.Block, len(m.Cells))}
	blocks := make([]model.Block, len(m.Cells))
	for i := range m.Cells {
		cell, block := &m.Cells[i], &blocks[i]
		module.Blocks[i] = block
		*block = model.Block{
			Kind: cell.Kind, Address: cell.Address(), Type: cell.Type, Name: cell.Name, Place: syntax.PlaceOf(cell.Range),
			State: cell.State, Repetition: cell.Repetition, Loaded: m.Children[cell.Decl] != nil,
		}
		if cell.Kind == model.BlockModule {
			describeSource(q, cell, block)
		}
		switch {
		case cell.IsResource():
			*instances += len(cell.Instances)
		case cell.Kind == model.BlockVariable:
			block.Set = cell.Origin == eval.FromLayer || cell.Origin == eval.FromCaller || cell.Origin == eval.FromNull
			block.Missing = cell.Origin == eval.SetByLaterLayer || cell.Origin == eval.NotSet
			fallthrough
		case cell.Kind != model.BlockModule && cell.Kind != model.BlockProvider:
			block.Value = q.Show.Value(cell.Value)
			continue
		}
		block.Instances = make([]model.Instance, len(cell.Instances))
		for n, instance := range cell.Instances {
			key := instance.Address[len(block.Address):]
			block.Instances[n] = model.Instance{Address: instance.Address, Key: key, Value: q.Show.Value(instance.Planned())}
			if instance.Child != nil {
				block.Instances[n].Module = moduleOf(q, instance.Child, instances)
			}
		}
	}
	return module
}

func describeSource(q *query.Query, call *eval.Cell, block *model.Block) {
	block.Source = source.Mask(call.Source)
	if call.SourceExpr != nil {
		block.Source = source.Mask(q.Show.Snippet(call.SourceRange))
	}
	if checkout, ok := q.Result.Config.Checkouts[config.Site{Tree: call.Module.Tree, Decl: call.Decl}]; ok {
		block.Checkout = &checkout
	}
	if remote := q.Result.Config.Remote(call.Module.Tree, call.Decl); remote != nil {
		block.Fetchable = remote.Dir == ""
		if source.Parse(remote.Source).MayMove(remote.Version) {
			block.Fetched = remote.Fetched
		}
	}
}

package explain

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/model"
)

// EachResult visits what a configuration comes to: each resource instance, each
// instance of a call that is not loaded, and each root output. A limit that one
// of them passes does not stop the rest.
func (x *Explainer) EachResult(visit func(Target)) {
	x.EachCell(func(cell *eval.Cell) {
		if cell.Kind == model.BlockOutput && cell.Module.Instance == nil {
			visit(Target{Cell: cell, Value: cell.Value})
		}
		for _, instance := range cell.Instances {
			if instance.Child == nil {
				x.apart(cell, func() { visit(Whole(instance)) })
			}
		}
	})
}

// EachCell visits every declaration of every module instance.
func (x *Explainer) EachCell(visit func(*eval.Cell)) {
	for _, module := range x.Result.Modules {
		for i := range module.Cells {
			cell := &module.Cells[i]
			x.apart(cell, func() { visit(cell) })
		}
	}
}

// apart passes over a value that is too much to look into. Once the budget of the
// whole question is spent, the question fails.
func (x *Explainer) apart(cell *eval.Cell, look func()) {
	if x.Run.Guard(cell.Range, look) != nil {
		x.Run.Spend(0)
	}
}

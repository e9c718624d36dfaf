package unknowns

import (
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// callOf gives a cell's address without keys.
func callOf(cell *eval.Cell) string {
	return strings.TrimPrefix(cell.Module.Tree.Path+"."+cell.Key, ".")
}

// missingModules gives the row for each call that is not loaded, by callOf. Calls with one source share a row.
func missingModules(q *query.Query) map[string]*model.Unknown {
	rows, bySource := map[string]*model.Unknown{}, map[string]*model.Unknown{}
	q.EachCell(func(cell *eval.Cell) {
		if !lacksModule(cell) {
			return
		}
		name := source.Mask(cell.Source)
		row := &model.Unknown{Address: callOf(cell), Place: syntax.PlaceOf(cell.Range)}
		checkout := q.Result.Config.Checkouts[config.Site{Tree: cell.Module.Tree, Decl: cell.Decl}]
		switch remote := q.Result.Config.Remote(cell.Module.Tree, cell.Decl); {
		case remote != nil && remote.Dir == "":
			name = strings.TrimSpace(source.Mask(remote.Source) + " " + remote.Version)
			row.Get, row.Fetchable = "tfpeel get", true
		case checkout.Dir != "":
			name, row.Get = checkout.Reason, checkout.Command
		case name == "":
			return
		default:
			row.Get = "--module '" + strings.ReplaceAll(name, "'", `'\''`) + "=DIR'"
		}
		if bySource[name] == nil {
			row.Reason, bySource[name] = "the module is not loaded: "+name, row
		}
		rows[callOf(cell)] = bySource[name]
	})
	return rows
}

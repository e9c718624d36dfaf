package unknowns

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// NotLoaded lists the parts of the configuration that could not be read: modules, and what a Terragrunt unit includes or generates.
func NotLoaded(q *query.Query) (all []model.Unknown) {
	modules := missingModules(q)
	for _, call := range slices.Sorted(maps.Keys(modules)) {
		if row := modules[call]; row.Address == call { // calls of one source share a row
			all = append(all, *row)
		}
	}
	return append(all, notLoadedBesides(q, modules)...)
}

// notLoadedBesides gives what missingModules has no row for.
func notLoadedBesides(q *query.Query, modules map[string]*model.Unknown) (all []model.Unknown) {
	q.EachCell(func(cell *eval.Cell) {
		isListed := func(row model.Unknown) bool { return row.Address == callOf(cell) }
		if lacksModule(cell) && modules[callOf(cell)] == nil && !slices.ContainsFunc(all, isListed) {
			all = append(all, model.Unknown{Address: callOf(cell), Place: syntax.PlaceOf(cell.Range), Reason: "the module is not loaded: its source is unknown"})
		}
	})
	for _, note := range q.Result.Config.Diags {
		block, isUnread := terragrunt.Unread(note)
		if !isUnread {
			continue
		}
		row := model.Unknown{Address: block, Place: syntax.PlaceOf(*note.Subject), Reason: strings.ToLower(note.Summary[:1]) + note.Summary[1:]}
		if remote := q.Result.Config.Remote(nil, nil); block == "terraform.source" && remote != nil && remote.Dir == "" {
			row.Reason, row.Get, row.Fetchable = row.Reason+": "+source.Mask(remote.Source), "tfpeel get", true
		}
		all = append(all, row)
	}
	return all
}

// lacksModule picks a call that is not loaded, unless it has no instance.
func lacksModule(cell *eval.Cell) bool {
	isOff := cell.State == model.Evaluated && len(cell.Instances) == 0
	return cell.Kind == model.BlockModule && cell.Module.Children[cell.Decl] == nil && !cell.HasSyntaxError && !isOff
}

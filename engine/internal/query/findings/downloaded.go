package findings

import (
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/model"
)

// withoutDownloaded drops the findings whose places are all in downloaded modules, since the user cannot mend those.
func withoutDownloaded(cfg *config.Config, all []model.Diagnostic) []model.Diagnostic {
	var folders []string
	for _, tree := range cfg.Trees[1:] {
		if !source.IsLocal(tree.Source) && !path.IsAbs(tree.Source) {
			folders = append(folders, tree.Dir+"/")
		}
	}
	isOwn := func(place model.Place) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(place.File, folder) })
	}
	return slices.DeleteFunc(all, func(d model.Diagnostic) bool {
		return !isOwn(d.Place) && !slices.ContainsFunc(d.Related, func(r model.Related) bool { return isOwn(r.Place) })
	})
}

package catalog

import (
	"cmp"
	"path"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Entries gives an entry for each root module of an offer that is at or below the repository's folder, which is called name.
func Entries(r *engine.Repository, offer engine.Offer, name string, access host.Access) (entries []host.Entry) {
	opener := func(e model.Environment) func() (*engine.Project, error) {
		return func() (*engine.Project, error) { return r.Reread().Load(e) }
	}
	families := map[string][]view.Environment{}
	for _, e := range offer.Environments {
		families[e.Family] = append(families[e.Family], view.Environment{
			Name: e.Label, Root: rootName(r, name, e.Root), About: describe(e), Files: e.VarFiles, Open: opener(e),
		})
	}
	for n, e := range offer.Environments {
		if strings.HasPrefix(fspath.Relative(r.Dir(), e.Root)+"/", "../") {
			continue
		}
		if n == 0 || offer.Environments[n-1].Root != e.Root {
			first := model.Environment{Root: e.Root} // the root with no var-files
			if offer.Only {
				first = e
			}
			entries = append(entries, host.Entry{Name: rootName(r, name, e.Root), Open: opener(first), Environments: families[e.Family], Host: access})
		}
		entries[len(entries)-1].Own = append(entries[len(entries)-1].Own, e.Label)
	}
	return entries
}

func rootName(r *engine.Repository, folderName, root string) string {
	name := fspath.Relative(r.Dir(), root)
	if name == "." || strings.HasPrefix(name, "..") {
		return path.Join(folderName, name)
	}
	return name
}

// describe names an environment's inputs, since those that were found are only a suggestion.
func describe(e model.Environment) string {
	var parts []string
	if e.IsUnit {
		parts = append(parts, "terragrunt.hcl")
	}
	for _, file := range e.VarFiles {
		parts = append(parts, strings.ReplaceAll(fspath.Relative(e.Root, file), "../", ""))
	}
	if len(e.Vars) > 0 {
		parts = append(parts, draw.Count(len(e.Vars), "variable"))
	}
	if len(e.AssumeFiles) > 0 {
		parts = append(parts, "assumptions")
	}
	if e.Workspace != "" {
		parts = append(parts, "workspace "+e.Workspace)
	}
	return cmp.Or(strings.Join(parts, " + "), "no var-files") + ", " + present.Evidence(e, path.Base)
}

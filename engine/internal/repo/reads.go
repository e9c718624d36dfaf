package repo

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// reads is what a review must know of the files that an environment reads.
type reads struct {
	// compared holds the changed files that it reads.
	compared []string
	// sources holds its configuration and var-files, and modules the folders of the modules that it calls.
	sources, modules []string
	// hasLinks is set if it reads any state. dependencies holds the roots that it reads without their outputs being at hand.
	hasLinks     bool
	dependencies []string
	// readsState is set if it reads a state that may be any root's.
	readsState bool
	// hasUnknownSource is set if it may call any module.
	hasUnknownSource bool
}

// open loads an environment and notes what it reads. It evaluates it only if evaluating can read more files.
func (r *reviewer) open(ctx context.Context, side *Repository, e model.Environment, into *reads) (*snapshot.Set, error) {
	loader := *side
	loader.typed.NoMocks = true // the base is applied, so each dependency has real outputs
	set, err := loader.Load(e)
	if err != nil {
		return nil, err
	}
	p := set.Project()
	if p.Unit != nil {
		if err := into.addUnit(p); err != nil {
			return nil, err
		}
	}
	if into.addModules(p) {
		if _, err := set.Last(ctx); err != nil {
			return nil, err
		}
	}
	r.addFiles(side, p, into)
	return set, nil
}

// look is review without the comparison.
func (r *reviewer) look(ctx context.Context, p pair) (answer reviewed, _ error) {
	_, headErr := r.open(ctx, r.head, p.head, &answer.reads)
	_, baseErr := r.open(ctx, r.base, p.base, &answer.reads)
	if err := errors.Join(headErr, baseErr); bug.Is(err) {
		return answer, err
	}
	return answer, nil // one that does not load reads nothing
}

func (into *reads) addUnit(p *project.Loaded) error {
	settings, err := p.Unit.Settings()
	for _, name := range []string{"terraform.source", "terraform"} {
		if e := settings[name]; e != nil {
			value, _ := e.Value(nil) // it is a constant
			into.hasUnknownSource = into.hasUnknownSource || !value.IsKnown()
		}
	}
	return err
}

// addModules reports whether evaluating them may read a file.
func (into *reads) addModules(p *project.Loaded) (readsFiles bool) {
	for _, module := range p.Inputs.Config.Modules {
		if module != p.Root {
			into.modules = append(into.modules, p.Inputs.Library.Files.Path(module.Dir))
		}
		for _, decl := range module.Decls {
			isData := decl.Kind == model.BlockData
			readsFiles = readsFiles || decl.ReadsFile || isData && (decl.Type == "local_file" || decl.Type == "template_file")
		}
	}
	for _, remote := range p.Inputs.Config.Remotes {
		into.hasUnknownSource = into.hasUnknownSource || remote.Source == "" && remote.Dir == ""
	}
	return readsFiles
}

func (r *reviewer) addFiles(side *Repository, p *project.Loaded, into *reads) {
	a, disk := r.account, side.cache.Store.Reader(".", "")
	for _, name := range slices.AppendSeq(p.Files.Contents(), maps.Keys(deploymentOf(p.Environment).Files)) {
		if isSource(name) && files.Contains(a.top, name) {
			into.sources = append(into.sources, name)
		}
		// git names the target of a link that is edited, and the link itself if it leads elsewhere.
		target := disk.Folder("/" + name)
		for _, changed := range []string{name, target} {
			if a.changed[changed] != nil {
				into.compared = append(into.compared, changed)
			}
		}
		for _, link := range a.links {
			if files.Contains(disk.Folder("/"+link), target) {
				into.compared = append(into.compared, link)
			}
		}
	}
	// Of a file that comes or goes, fileexists and fileset need only the name.
	folders, touched := p.Files.Listed(), p.Files.Paths()
	for _, name := range a.comeOrGo {
		if _, isTouched := slices.BinarySearch(touched, name); isTouched || slices.Contains(folders, path.Dir(name)) {
			into.compared = append(into.compared, name)
		}
	}
}

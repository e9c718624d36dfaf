package repo

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/model"
)

// account is the state of one review: it starts from the changed files, and ends with a status for each.
type account struct {
	head, base *Repository
	// baseWithDeclarations is the base's files, and each tfpeel.hcl that only the head has.
	baseWithDeclarations fs.FS
	top                  string
	edits                model.Edits
	changed              map[string]*model.ChangedFile
	// comeOrGo holds the changed files, other than sources, that only one side has. links holds those that are links on either.
	comeOrGo, links []string
	// listed holds the head's environments.
	listed []model.Environment
	// onlyLocal holds the folders that pass for roots only when the search starts at the user's folder.
	onlyLocal map[string]bool
	search    *searchNotes
	// differing tells, by path, whether the sides differ there.
	differing sync.Map
	// sameUpstream tells, by the head's *snapshot.Snapshot of a root that is read, whether no edit reaches it.
	sameUpstream sync.Map
}

func newAccount(head, base *Repository, edits model.Edits) *account {
	edits.Files = slices.Clone(edits.Files)
	a := &account{
		top: head.top(head.Dir()), edits: edits, changed: map[string]*model.ChangedFile{}, onlyLocal: map[string]bool{}, search: &searchNotes{},
	}
	declarations := borrowed{FS: base.cache.Store.FS, lender: head.cache.Store.FS}
	for i, file := range edits.Files {
		a.changed[file.Path] = &edits.Files[i]
		was, is := base.cache.Holds(".", file.Path), head.cache.Holds(".", file.Path)
		switch {
		case path.Base(file.Path) == environments.FileName && !was:
			declarations.names = append(declarations.names, file.Path)
		case isSource(file.Path) && !discover.IsPassedOver(files.Relative(a.top, file.Path)):
			a.search.folders = append(a.search.folders, path.Dir(file.Path))
		case was != is && !isSource(file.Path):
			a.comeOrGo = append(a.comeOrGo, file.Path)
		}
		if isLink(base, file.Path) || isLink(head, file.Path) {
			a.links = append(a.links, file.Path)
		}
	}
	headCopy, baseCopy := *head, *base
	headCopy.notes, baseCopy.notes = a.search, &searchNotes{folders: a.search.folders}
	a.head, a.base, a.baseWithDeclarations = &headCopy, &baseCopy, declarations
	return a
}

func isLink(side *Repository, name string) bool {
	_, err := fs.ReadLink(side.cache.Store.FS, name)
	return err == nil
}

// pairs gives those to review: the folder's, and unless some were asked for, those of the rest of the repository.
func (a *account) pairs(ctx context.Context, name string) ([]pair, error) {
	dir := a.head.Dir()
	before, after, err := a.head.listBoth(ctx, a.base, name)
	if err == nil && !a.head.isNarrowed(name) && dir != a.top && len(a.changed) > 0 {
		var allBefore, allAfter []model.Environment
		allBefore, allAfter, err = a.listEverywhere(ctx)
		for _, e := range slices.Concat(before, after) {
			a.onlyLocal[e.Root] = !hasRoot(allBefore, e.Root) && !hasRoot(allAfter, e.Root)
		}
		isInside := func(e model.Environment) bool { return files.Contains(dir, e.Root) }
		before, after = append(before, slices.DeleteFunc(allBefore, isInside)...), append(after, slices.DeleteFunc(allAfter, isInside)...)
	}
	switch {
	case err != nil:
		return nil, err
	case len(before)+len(after) > 0:
		a.listed = after
		return a.head.pairWith(a.base, before, after), nil
	case name != "":
		return nil, fmt.Errorf("neither side has an environment %q at or below %s\nSee 'tfpeel envs'", name, path.Join("/", dir))
	}
	return nil, config.ErrNoModule
}

// untyped gives a side as seen from the top of the repository, with no inputs typed.
func (a *account) untyped(side *Repository) *Repository {
	side = side.in(a.top)
	side.typed.Inputs, side.typed.Workspace = nil, ""
	return side
}

// listEverywhere only notes a mistake in a tfpeel.hcl, since it is in none that holds for the user's folder.
func (a *account) listEverywhere(ctx context.Context) (before, after []model.Environment, err error) {
	before, after, err = a.untyped(a.head).listBoth(ctx, a.untyped(a.base), "")
	if err != nil && !bug.Is(err) && ctx.Err() == nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		a.search.skipped, err = append(a.search.skipped, discover.Skipped{Path: a.top, Reason: first}), nil
	}
	return before, after, err
}

// keepsInputsOf reports whether the head lists an environment that is planned as one of the base's is.
func (a *account) keepsInputsOf(old model.Environment) bool {
	return slices.ContainsFunc(a.listed, func(now model.Environment) bool {
		return now.Root == old.Root && now.Workspace == old.Workspace && slices.Equal(now.VarFiles, old.VarFiles) && len(old.Vars) == 0
	})
}

// isShared reports whether a changed file is in no root's own folder, so that any root may read it.
func (a *account) isShared(name string) bool {
	return !hasRoot(a.listed, path.Dir(name)) && !slices.ContainsFunc(a.listed, func(e model.Environment) bool { return slices.Contains(e.VarFiles, name) })
}

// mayReach reports whether an environment that does not load may read a changed source.
func (a *account) mayReach(e model.Environment) bool {
	return slices.ContainsFunc(a.edits.Files, func(f model.ChangedFile) bool {
		return slices.Contains(e.VarFiles, f.Path) || isSource(f.Path) && (path.Dir(f.Path) == e.Root || a.isShared(f.Path))
	})
}

// settle gives each changed file its status, and adds what the environments mean for each other.
func (a *account) settle(ctx context.Context, results []reviewed, isNarrowed bool) (answer model.RepositoryReview, _ error) {
	// A shared module is no root, even when the user is in its folder.
	called := map[string]bool{}
	for _, result := range results {
		for _, dir := range result.modules {
			called[dir] = true
		}
	}
	results = slices.DeleteFunc(results, func(r reviewed) bool { return a.onlyLocal[r.Root] && called[r.Root] })
	compared := a.comparedBy(results)
	elsewhere := map[string]bool{}
	if isNarrowed && len(compared) < len(a.changed) {
		before, after, err := a.listEverywhere(ctx)
		if err != nil {
			return answer, err
		}
		head := a.untyped(a.head)
		others, err := head.reviewAll(ctx, a, head.pairWith(a.base, before, after), (*reviewer).look)
		if err != nil {
			return answer, err
		}
		elsewhere = a.comparedBy(others)
	}
	named := sync.OnceValue(func() []namedPath { return a.namedPaths(results) })
	for _, file := range a.edits.Files {
		answer.Files = append(answer.Files, a.classify(file, compared[file.Path], elsewhere[file.Path], named))
	}
	a.addDownstream(results)
	isSharedSource := func(f model.ChangedFile) bool {
		return f.Status != model.FileUnrelated && isSource(f.Path) && a.isShared(f.Path) && path.Base(f.Path) != environments.FileName && !a.isLayoutOnly(f.Path)
	}
	editsShared := slices.ContainsFunc(answer.Files, isSharedSource)
	for _, result := range results {
		if result.hasUnknownSource && editsShared {
			reason := "it is not known offline, so it may be a module that is edited"
			result.Gaps = append(result.Gaps, model.Gap{Address: "a module's source", Reason: reason, Mend: "tfpeel unknowns lists what to assume", Edited: true})
		}
		isEdited := func(gap model.Gap) bool { return gap.Edited }
		isReached := len(result.compared)+len(result.Errors)+len(result.Effects) > 0 && !result.Untouched || slices.ContainsFunc(result.Gaps, isEdited)
		if isReached || files.Contains(a.head.Dir(), result.Root) {
			answer.Environments = append(answer.Environments, result.EnvironmentReview)
		}
	}
	answer.Unsearched = a.unsearched(editsShared && !isNarrowed)
	return answer, nil
}

// comparedBy gives the changed files that some environments compare. A new one cannot show what a file meant before.
func (a *account) comparedBy(results []reviewed) map[string]bool {
	compared := map[string]bool{}
	for _, result := range results {
		for _, name := range result.compared {
			if result.Presence != model.Added || !a.base.cache.Holds(".", name) {
				compared[name] = true
			}
		}
	}
	return compared
}

// unsearched names where roots could not be looked for. That matters only if an edit is one that any root may read.
func (a *account) unsearched(matters bool) (gaps []model.Gap) {
	skipped := a.search.skipped
	for _, name := range a.edits.LeftOut {
		if isSource(name) {
			skipped = append(skipped, discover.Skipped{Path: path.Dir(name), Reason: "the sparse checkout leaves it out"})
		}
	}
	seen := map[discover.Skipped]bool{}
	for _, place := range skipped {
		if !seen[place] {
			seen[place], gaps = true, append(gaps, model.Gap{Address: place.Path, Reason: place.Reason, Edited: matters})
		}
	}
	return gaps
}

// borrowed is a file system with a few files of another, which its folders do not list.
type borrowed struct {
	fs.FS
	lender fs.FS
	names  []string
}

func (b borrowed) holder(name string) fs.FS {
	if slices.Contains(b.names, name) {
		return b.lender
	}
	return b.FS
}

func (b borrowed) Open(name string) (fs.File, error)          { return b.holder(name).Open(name) }
func (b borrowed) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(b.holder(name), name) }
func (b borrowed) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(b.holder(name), name) }
func (b borrowed) ReadLink(name string) (string, error)       { return fs.ReadLink(b.holder(name), name) }
func (b borrowed) ReadFile(name string) ([]byte, error)       { return fs.ReadFile(b.holder(name), name) }
func (b borrowed) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(b.FS, name) }

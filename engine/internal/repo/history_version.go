package repo

import (
	"bytes"
	"cmp"
	"context"
	"hash/crc32"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// version is an environment as one revision has it.
type version struct {
	*Repository
	environment model.Environment
	// declarations is the file system that has the environment's tfpeel.hcl, if this revision is older than that file.
	declarations fs.FS
	// isSettled is set if it loads and reads no workspace, whose name an edit to the module alone may change.
	isSettled bool
	// seen holds each path that its evaluation read or looked for, with the folders above it, and listed the folders that it listed.
	seen, listed *sync.Map
}

// earlier gives the environment that a review would pair with this one, not yet evaluated.
// Without search it takes the environment to have the same inputs, which saves most of the time.
func (v *version) earlier(ctx context.Context, cache *project.Cache, search bool) (old *version, err error) {
	old = &version{Repository: v.with(cache), environment: v.environment, seen: &sync.Map{}, listed: &sync.Map{}}
	if search {
		err = old.pairWithLater(ctx, v)
	} else if v.environment.Deployment != nil {
		old.environment.Deployment = old.withOwnChecksums(*v.environment.Deployment)
	}
	if e := old.environment; e.IsDeclared() && !old.cache.Holds(".", e.File) {
		old.declarations = cmp.Or(v.declarations, v.cache.Store.FS)
	}
	return old, err
}

// withOwnChecksums makes a later version's deployment this one's, though files may differ in what is for other workspaces.
func (v *version) withOwnChecksums(d model.Deployment) *model.Deployment {
	later := d.Files
	d.Files = map[string]uint32{}
	for name := range later {
		if content := v.content(name); content != nil {
			d.Files[name] = crc32.ChecksumIEEE(content)
		}
	}
	d.ForOthers = slices.DeleteFunc(slices.Clone(d.ForOthers), func(span model.Span) bool { return d.Files[span.File] != later[span.File] })
	return &d
}

// evaluateNoting evaluates the environment, and notes what that reads, even if it fails.
func (v *version) evaluateNoting(ctx context.Context, address string) (*snapshot.Snapshot, error) {
	recorded := recorder{borrowed{FS: v.cache.Store.FS}, v}
	if v.declarations != nil {
		recorded.lender, recorded.names = v.declarations, []string{v.environment.File}
	}
	s, err := v.At(recorded).evaluateFor(ctx, v.environment, address)
	if err != nil {
		return nil, err
	}
	v.isSettled = !s.Project().Inputs.Config.UsesWorkspace
	if !s.Project().Typed.NoLinks { // the same pipeline may deploy a root that it reads
		return s, nil
	}
	// An edit to a pipeline needs a search, which may well find the same inputs.
	for file := range deploymentOf(v.environment).Files {
		v.seen.Delete(file)
	}
	for _, file := range s.Project().Files.Contents() {
		recorded.note(file)
	}
	return s, nil
}

// evaluateFor evaluates other roots only if the value at an address may need them, since finding one reads the whole repository.
func (r *Repository) evaluateFor(ctx context.Context, e model.Environment, address string) (*snapshot.Snapshot, error) {
	alone := *r
	alone.typed.NoLinks = true
	s, err := alone.evaluate(ctx, e)
	if err != nil {
		return nil, err
	}
	// A unit's mocks would pass for known values.
	if target, missing := s.Locate(address); s.Project().Unit == nil && missing == nil && target.Value.Type() != cty.NilType && target.Value.IsWhollyKnown() {
		return s, nil
	}
	return r.evaluate(ctx, e)
}

// hasInputsOf reports whether two environments are the same, but for the rest of their pipelines' text.
func (v *version) hasInputsOf(other *version) bool {
	inputs := func(e model.Environment) model.Environment {
		passed := *deploymentOf(e)
		passed.Files, passed.ForOthers, passed.At, e.Deployment = nil, nil, model.Span{}, &passed
		return e
	}
	return reflect.DeepEqual(inputs(v.environment), inputs(other.environment))
}

// isForOtherWorkspaces reports whether an older text of a file that declares workspaces gives this one what it has now.
func (v *version) isForOtherWorkspaces(name string, old []byte) bool {
	e, now := v.environment, v.content(name)
	if !e.IsDeployed() || e.Workspace == "" || path.Ext(name) != ".tf" {
		return false
	}
	isAroundEdits := func(span model.Span) bool {
		if span.File != name || span.To > len(now) {
			return false
		}
		inside, startsAlike := bytes.CutPrefix(old, now[:span.From])
		inside, endsAlike := bytes.CutSuffix(inside, now[span.To:])
		if !startsAlike || !endsAlike {
			return false
		}
		_, diags := syntax.ParseExpression(inside, name)
		return !diags.HasErrors()
	}
	// A file of workspaces that never names this one or its root, and holds nothing that this one could read or be given.
	declaresOthers := func(text []byte) bool {
		return len(text) == 0 || mentions(text, "workspace_name", `"tfe_workspace"`) &&
			!mentions(text, e.Workspace, "/"+path.Base(e.Root), "tfe_variable", "tfe_workspace_variable_set", "locals", `variable "`)
	}
	isPassedIn := func(passed model.Passed) bool {
		return passed.At.File == name || slices.ContainsFunc(passed.Parts, func(part model.Literal) bool { return part.File == name })
	}
	return name != e.Deployment.At.File && !slices.ContainsFunc(e.Deployment.Variables, isPassedIn) &&
		(declaresOthers(old) && declaresOthers(now) || slices.ContainsFunc(e.Deployment.ForOthers, isAroundEdits))
}

func mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

func (v *version) hasRoot(dir string) bool {
	return v.cache.HoldsUnit(dir) || discover.OutlineOf(v.cache.Store.FS, dir) != nil
}

// pairWithLater finds the environment among this revision's own. It searches the whole repository only if the root may have moved.
func (v *version) pairWithLater(ctx context.Context, later *version) error {
	e, root := later.environment, cmp.Or(later.environment.Root, later.Dir())
	var before, after []model.Environment
	var err error
	switch stays := v.hasRoot(root); {
	case stays && e.Root != "":
		before, err = v.search(root)
		before = slices.DeleteFunc(before, func(old model.Environment) bool { return old.Root != root })
	case !stays && later.hasRoot(root):
		if after, err = later.search(later.top(root)); !bug.Is(err) {
			before, err = v.search(later.top(root))
		}
		before = slices.DeleteFunc(before, func(old model.Environment) bool { return hasRoot(after, old.Root) })
	}
	if bug.Is(err) { // with a mistake in a tfpeel.hcl, a search still gives all that does not depend on it
		return err
	}
	if e.Root == "" {
		for from, to := range movedRoots(before, after, v.cache.Store.FS, later.cache.Store.FS) {
			if to == root {
				v.typed.Dir = from
			}
		}
		return nil
	}
	if before, err = v.withWorkspaces(ctx, before); err != nil {
		return err
	}
	after = slices.DeleteFunc(after, func(other model.Environment) bool { return other.Root == root })
	for _, p := range later.pairWith(v.Repository, before, append(after, e)) {
		if !p.isGone && p.head.Root == root {
			v.environment = p.base
		}
	}
	return nil
}

// readsChangeIn reports whether the revision before this one differs in something that the evaluation read or looked for.
func (v *version) readsChangeIn(revision Revision) bool {
	isSeen := func(name string) bool { _, ok := v.seen.Load(name); return ok }
	isListed := func(name string) bool { _, ok := v.listed.Load(path.Dir(name)); return ok }
	return slices.ContainsFunc(slices.Concat(revision.Edited, revision.AddedOrRemoved), isSeen) || slices.ContainsFunc(revision.AddedOrRemoved, isListed)
}

// mayBeListedOtherwiseIn reports whether the revision before this one could give the environment other inputs.
func (v *version) mayBeListedOtherwiseIn(revision Revision) bool {
	e := v.environment
	isGuessed := !e.IsDeployed() || e.Workspace == ""
	mayBeLayer := func(name string) bool { return isGuessed && path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }
	declaresInputs := func(name string) bool {
		if _, isRead := deploymentOf(e).Files[name]; isRead || path.Base(name) == environments.FileName {
			old, _ := fs.ReadFile(revision.Files(), name) // one that is not there is empty
			return !v.isForOtherWorkspaces(name, old)
		}
		if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
			return false
		}
		// A pipeline that has stopped passing inputs is not among the files that were read.
		content, _ := fs.ReadFile(revision.Files(), name) // one that is not there passes none
		return mentions(content, "TF_VAR_", " -var")
	}
	return e.Root != "" &&
		(slices.ContainsFunc(revision.AddedOrRemoved, mayBeLayer) || slices.ContainsFunc(slices.Concat(revision.Edited, revision.AddedOrRemoved), declaresInputs))
}

// recorder notes in a version what is asked of its files. A file is read only after a Stat.
type recorder struct {
	borrowed
	into *version
}

// note gives a path with its links followed, which is how git names an edit to it.
func (r recorder) note(name string) (target string) {
	target = r.into.cache.Store.Reader(".", "").Folder("/" + name)
	for _, above := range []string{name, target} {
		for ; above != "."; above = path.Dir(above) {
			r.into.seen.Store(above, true)
		}
	}
	return target
}

func (r recorder) Stat(name string) (fs.FileInfo, error) {
	r.note(name)
	return r.borrowed.Stat(name)
}

func (r recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	r.into.listed.Store(r.note(name), true)
	return r.borrowed.ReadDir(name)
}

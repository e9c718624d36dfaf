package repo

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Patch is an edit that has been tried in memory. The engine never writes one.
type Patch struct {
	// Top is the repository's folder, which holds all of Files.
	Top   string
	Files []PatchedFile
	// Text is what git diff would print. If IsMasked is set it hides a secret, and so does not apply.
	Text     string
	IsMasked bool
	// Notes say what the user may not expect.
	Notes []string
	// Review is what the edit does.
	Review model.RepositoryReview
}

// PatchedFile is a file with another content. Its path has no link in it. Its contents have their secrets, and are not for showing.
type PatchedFile struct {
	Path          string
	Before, After []byte
	// IsNew is set for a file that is not there yet.
	IsNew bool
	// IsPrivate is set for a new file that only its owner may read.
	IsPrivate bool
}

// draft is the files that a patch changes so far, by path.
type draft map[string]PatchedFile

// with gives a copy in which a file of a project has another content. It refuses a file that is not the repository's own.
func (d draft) with(p *project.Loaded, name string, content []byte) (draft, error) {
	r := Of(p)
	top, path := r.target(r.top(p.Options.Dir)), r.target(p.Files.Path(name))
	isDownload := slices.ContainsFunc(strings.Split(files.Relative(top, path), "/"), func(folder string) bool {
		return folder == ".terraform" || folder == ".terragrunt-cache"
	})
	isCached := p.Options.ModuleCache != "" && files.Contains(r.target(p.Files.Path(p.Options.ModuleCache)), path)
	switch info, err := r.cache.Store.Stat(path); {
	case isDownload || isCached:
		return nil, edit.Refusef("it is written in %s, which is a downloaded module's", name)
	case !files.Contains(top, path):
		return nil, edit.Refusef("%s is outside the repository, or a link that leaves it", name)
	case err != nil || !info.Mode().IsRegular():
		return nil, edit.Refusef("%s is not a file on the disk", name)
	}
	changed := draft{path: {Path: path, Before: r.content(path), After: content}}
	for other, file := range d {
		if other != path {
			changed[other] = file
		}
	}
	return changed, nil
}

// target follows the links in a path.
func (r *Repository) target(path string) string {
	return r.cache.Store.Reader(".", "").Folder("/" + path)
}

// patched gives the repository with a draft's contents, and lists the files as changed.
func (r *Repository) patched(d draft) (*Repository, model.Edits) {
	fsys, edits := patchedFS{borrowed{FS: r.cache.Store.FS}, r, fstest.MapFS{}}, model.Edits{}
	for _, path := range slices.Sorted(maps.Keys(d)) {
		fsys.contents[path], edits.Files = &fstest.MapFile{Data: d[path].After}, append(edits.Files, model.ChangedFile{Path: path})
	}
	return r.At(fsys), edits
}

// patchedFS gives some files other contents, by whichever link they are reached.
type patchedFS struct {
	borrowed
	disk     *Repository
	contents fstest.MapFS
}

func (p patchedFS) Open(name string) (fs.File, error) {
	if target := p.disk.target(name); p.contents[target] != nil {
		return p.contents.Open(target)
	}
	return p.borrowed.Open(name)
}

func (p patchedFS) ReadFile(name string) ([]byte, error) {
	if file := p.contents[p.disk.target(name)]; file != nil {
		return slices.Clone(file.Data), nil
	}
	return p.borrowed.ReadFile(name)
}

// everywhere gives the whole repository, without what was typed for one root.
func (r *Repository) everywhere() *Repository {
	whole := r.in(r.top(r.Dir()))
	whole.typed.Inputs, whole.typed.Workspace, whole.typed.State, whole.typed.Plan = nil, "", "", ""
	return whole
}

// reviewDraft predicts what a draft does to every environment of the repository.
func (r *Repository) reviewDraft(ctx context.Context, d draft) (model.RepositoryReview, error) {
	base := r.everywhere()
	head, edits := base.patched(d)
	review, err := head.Review(ctx, base, "", edits)
	if review.Files = nil; errors.Is(err, config.ErrNoModule) {
		err = nil
	}
	return review, err
}

// maskedLines maps each line that holds a secret to how it is shown. It adds those of a draft's files, as a project reads them.
type maskedLines map[string]string

func (m maskedLines) add(ctx context.Context, set *snapshot.Set, names ...string) error {
	s, err := set.Last(ctx)
	if err != nil {
		return err
	}
	_, err = snapshot.AskPoint(ctx, s, func(q *query.Query) bool {
		for _, name := range names {
			shown := q.Show.File(name).Lines
			for i, line := range slices.Collect(strings.Lines(string(q.Show.Unmasked(name)))) {
				if line = bareLine(line); i < len(shown) && shown[i] != line {
					m[line] = shown[i]
				}
			}
		}
		return true
	})
	return err
}

func bareLine(line string) string {
	return strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff")
}

// patch has less context around a change where that keeps a secret out of it. git apply needs one line.
func (d draft) patch(top string, masked maskedLines) (patch Patch, _ error) {
	patch.Top = top
	for _, path := range slices.Sorted(maps.Keys(d)) {
		file, name := d[path], files.Relative(top, path)
		changes := udiff.Lines(string(file.Before), string(file.After))
		if len(changes) == 0 {
			continue
		}
		var lines []string
		isMasked := true
		for around := udiff.DefaultContextLines; isMasked && around > 0; around-- {
			text, err := udiff.ToUnified("a/"+name, "b/"+name, string(file.Before), changes, around)
			if err != nil {
				return Patch{}, err
			}
			lines, isMasked = slices.Collect(strings.Lines(text)), false
			for i, line := range lines {
				if shown, ok := masked[bareLine(line[1:])]; ok {
					lines[i], isMasked = line[:1]+shown+"\n", true
				}
			}
		}
		patch.Files, patch.IsMasked = append(patch.Files, file), patch.IsMasked || isMasked
		patch.Text += "diff --git a/" + name + " b/" + name + "\n" + strings.Join(lines, "")
	}
	return patch, nil
}

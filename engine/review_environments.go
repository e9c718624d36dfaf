package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/model"
)

// Review predicts what happens to each environment between a base and the Cache's own file system.
// The two lists are the environments of each side. An environment that reads no file that differs is evaluated once.
func (c *Cache) Review(ctx context.Context, base fs.FS, before, after []model.Environment, typed Options) ([]model.EnvironmentReview, error) {
	before, after = withoutModules(before, after, base, c.store.FS), withoutModules(after, before, c.store.FS, base)
	earlier, all := pairEnvironments(before, after, movedRoots(before, after, base, c.store.FS))
	typed = c.withPeers(ctx, all, typed)
	reviews, failures := make([]model.EnvironmentReview, len(all)), make([]error, len(all))
	var mu sync.Mutex
	var latest *reviewer
	var differing sync.Map
	err := InParallel(ctx, c, all, func(batch *Cache, i int) {
		mu.Lock()
		if latest == nil || latest.head != batch {
			latest = &reviewer{batch.WithFS(base), batch, typed, &differing}
		}
		r := latest
		mu.Unlock()
		reviews[i], failures[i] = r.review(ctx, earlier[i], all[i], i >= len(after))
	})
	return reviews, cmp.Or(err, cmp.Or(failures...))
}

func hasRoot(all []model.Environment, root string) bool {
	return slices.ContainsFunc(all, func(e model.Environment) bool { return e.Root == root })
}

// withoutModules drops the folders that pass for roots only because their one caller is on the other side.
func withoutModules(own, others []model.Environment, ownFS, otherFS fs.FS) []model.Environment {
	return slices.DeleteFunc(slices.Clone(own), func(e model.Environment) bool {
		if len(e.VarFiles) > 0 || e.File != "" || len(others) == 0 || hasRoot(others, e.Root) {
			return false
		}
		outline := discover.OutlineOf(ownFS, e.Root)
		return outline != nil && !outline.Configured && discover.OutlineOf(otherFS, e.Root) != nil
	})
}

// movedRoots gives, for each root of the base whose folder is gone, the new one that is most like it.
func movedRoots(before, after []model.Environment, base, head fs.FS) map[string]string {
	only := func(own, others []model.Environment, ownFS, otherFS fs.FS) map[string]*discover.Outline {
		outlines := map[string]*discover.Outline{}
		for _, e := range own {
			if outlines[e.Root] == nil && !hasRoot(others, e.Root) && discover.OutlineOf(otherFS, e.Root) == nil {
				outlines[e.Root] = discover.OutlineOf(ownFS, e.Root)
			}
		}
		return outlines
	}
	moved, gone, added := map[string]string{}, only(before, after, base, head), only(after, before, head, base)
	for _, from := range slices.Sorted(maps.Keys(gone)) {
		best := 0.5
		for _, to := range slices.Sorted(maps.Keys(added)) {
			if likeness := gone[from].Likeness(added[to]); likeness > best {
				best, moved[from] = likeness, to
			}
		}
		delete(added, moved[from])
	}
	return moved
}

// pairEnvironments lists the head's environments and then those of the base alone, each with its like in
// the base. One that has none stands for itself there, since the search may only have passed it over.
func pairEnvironments(before, after []model.Environment, moved map[string]string) (earlier, all []model.Environment) {
	left, paired := slices.Clone(before), make([]bool, len(after))
	earlier = slices.Clone(after)
	for _, alike := range []func(a, b model.Environment) bool{
		func(a, b model.Environment) bool { return a.Root == b.Root && a.Name == b.Name },
		func(a, b model.Environment) bool { return a.Root == b.Root && slices.Equal(a.VarFiles, b.VarFiles) },
		func(a, b model.Environment) bool { return moved[a.Root] == b.Root && a.Name == b.Name },
	} {
		for i, e := range after {
			if at := slices.IndexFunc(left, func(old model.Environment) bool { return !paired[i] && alike(old, e) }); at >= 0 {
				earlier[i], paired[i] = left[at], true
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	return append(earlier, left...), slices.Concat(after, left)
}

type reviewer struct {
	base, head *Cache
	typed      Options
	// differing tells, by path, whether the sides differ there.
	differing *sync.Map
}

// review fails only for a bug, a cancellation or a wrong flag. An environment that does not load is a part of the answer.
func (r *reviewer) review(ctx context.Context, old, now model.Environment, isGone bool) (model.EnvironmentReview, error) {
	answer := model.EnvironmentReview{Environment: now}
	head, headErr := r.head.evaluateEnvironment(ctx, now, r.typed)
	sameInputs := old.Root == now.Root && old.Workspace == now.Workspace && old.File == now.File && slices.Equal(old.VarFiles, now.VarFiles)
	if isGone && now.File != "" {
		head, headErr = nil, fs.ErrNotExist
	}
	if headErr == nil && sameInputs && !slices.ContainsFunc(append(head.project.Files(), cmp.Or(now.File, ".")), r.differs) {
		answer.Untouched = true
		return answer, nil
	}
	base, baseErr := r.base.evaluateEnvironment(ctx, old, r.typed)
	for _, err := range []error{headErr, baseErr} {
		if _, isBug := errors.AsType[*InternalError](err); isBug || ctx.Err() != nil {
			return answer, cmp.Or(ctx.Err(), err)
		}
	}
	isAbsent := func(err error) bool { return errors.Is(err, ErrNoModule) || errors.Is(err, fs.ErrNotExist) }
	failure := func(err error) []model.Diagnostic {
		return []model.Diagnostic{{Severity: model.Error, Summary: "The environment does not load", Detail: err.Error()}}
	}
	switch {
	case headErr != nil && baseErr != nil && now.Family == "":
		return answer, headErr
	case baseErr != nil && (headErr != nil || !isAbsent(baseErr)):
		answer.BaseErrors = failure(baseErr)
		answer.Gaps = []model.Gap{{Address: "the root module", Reason: "the base does not load", Edited: true}}
		if headErr != nil && headErr.Error() != baseErr.Error() {
			answer.Errors = failure(headErr)
		}
		return answer, nil
	case headErr != nil && (!isAbsent(headErr) || !isGone && now.Family != ""):
		answer.Errors = failure(headErr)
		return answer, nil
	case headErr != nil:
		answer.Presence = model.Removed
	case baseErr != nil:
		answer.Presence = model.Added
	}
	var err error
	answer.Review, err = Predict(ctx, base, head)
	if old.Root != now.Root {
		from := r.head.store.Reader(now.Root, "").Name("/" + old.Root)
		answer.Gaps = append(answer.Gaps, model.Gap{Address: "the state", Reason: "it is taken to move with the folder, from " + from, Edited: true})
	}
	return answer, err
}

// differs compares a file's content, or the names in a folder. A glob is taken to differ.
func (r *reviewer) differs(name string) bool {
	if answer, ok := r.differing.Load(name); ok {
		return answer == true
	}
	read := func(c *Cache) (content []byte, found bool) {
		files := c.store.Reader(".", "")
		entries, err := files.ReadDir("/" + name)
		if err != nil {
			content, err = files.ReadFile("/" + name)
		}
		for _, entry := range entries {
			content = append(content, entry.Name()+"/"...)
		}
		return content, err == nil
	}
	old, wasThere := read(r.base)
	now, isThere := read(r.head)
	differs := wasThere != isThere || !bytes.Equal(old, now) || !isThere && strings.ContainsAny(path.Base(name), "*?[")
	r.differing.Store(name, differs)
	return differs
}

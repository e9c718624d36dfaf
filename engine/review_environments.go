package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/model"
)

// Review predicts what happens to each environment between a base and the Cache's own file system.
// The two lists are the environments of each side. An environment that reads no file that differs is evaluated once.
func (c *Cache) Review(ctx context.Context, base fs.FS, before, after []model.Environment, typed Options) ([]model.EnvironmentReview, error) {
	earlier, all := pairEnvironments(before, after)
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

// pairEnvironments lists the head's environments and then those of the base alone, each with its like in
// the base. One that has none stands for itself there, since the search may only have passed it over.
func pairEnvironments(before, after []model.Environment) (earlier, all []model.Environment) {
	left, paired := slices.Clone(before), make([]bool, len(after))
	earlier = slices.Clone(after)
	for _, alike := range []func(a, b model.Environment) bool{
		func(a, b model.Environment) bool { return a.Root == b.Root && a.Name == b.Name },
		func(a, b model.Environment) bool { return a.Root == b.Root && slices.Equal(a.VarFiles, b.VarFiles) },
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
	sameInputs := old.Workspace == now.Workspace && old.File == now.File && slices.Equal(old.VarFiles, now.VarFiles)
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

package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Review predicts what happens to each environment at or below the folder, or to those of a name, between a base
// and this repository. An environment that reads no file that differs is evaluated once.
func (r *Repository) Review(ctx context.Context, base *Repository, name string) ([]model.EnvironmentReview, error) {
	before, after, err := r.listBoth(ctx, base, name)
	switch {
	case err != nil:
		return nil, err
	case len(before)+len(after) > 0:
	case name != "":
		return nil, fmt.Errorf("neither side has an environment %q at or below %s\nSee 'tfpeel envs'", name, path.Join("/", r.Dir()))
	default:
		return nil, config.ErrNoModule
	}
	pairs := r.pairWith(base, before, after)
	heads := make([]model.Environment, len(pairs))
	for i, p := range pairs {
		heads[i] = p.head
	}
	reviews, failures := make([]model.EnvironmentReview, len(pairs)), make([]error, len(pairs))
	var mu sync.Mutex
	var latest *reviewer
	var differing sync.Map
	err = r.withPeers(ctx, heads).inParallel(ctx, heads, func(batch *Repository, i int) {
		mu.Lock()
		if latest == nil || latest.head != batch {
			latest = &reviewer{batch.At(base.cache.Store.FS), batch, &differing}
		}
		sides := latest
		mu.Unlock()
		reviews[i], failures[i] = sides.review(ctx, pairs[i])
	})
	return reviews, cmp.Or(err, cmp.Or(failures...))
}

// listBoth lists each side's environments. Only the head's mistakes count, since its edit may be what fixes those of the base.
func (r *Repository) listBoth(ctx context.Context, base *Repository, name string) (before, after []model.Environment, err error) {
	var search sync.WaitGroup
	var baseErr error
	search.Go(func() { before, baseErr = base.toReview(ctx, name) })
	after, err = r.toReview(ctx, name)
	if search.Wait(); bug.Is(baseErr) {
		err = baseErr
	}
	return before, after, err
}

// toReview lists one side's environments: the one that typed inputs make, those of a name, or all.
func (r *Repository) toReview(ctx context.Context, name string) ([]model.Environment, error) {
	if name != "" || len(r.typed.Inputs) == 0 && r.typed.Workspace == "" {
		all, err := r.below(ctx)
		return keepNamed(all, name), err
	}
	typed := model.Environment{Root: r.Dir(), Name: cmp.Or(r.typed.Workspace, model.DefaultEnvironment)}
	for _, input := range r.typed.Inputs {
		if input.VarFile != "" {
			typed.Name, _, _ = strings.Cut(path.Base(input.VarFile), ".tfvars")
		}
	}
	_, err := r.Choose(ctx, "")
	return []model.Environment{typed}, err
}

type reviewer struct {
	base, head *Repository
	// differing tells, by path, whether the sides differ there.
	differing *sync.Map
}

// review fails only for a bug, a cancellation or a wrong flag. An environment that does not load is a part of the answer.
func (r *reviewer) review(ctx context.Context, p pair) (model.EnvironmentReview, error) {
	old, now := p.base, p.head
	answer := model.EnvironmentReview{Environment: now}
	head, headErr := r.head.evaluate(ctx, now)
	if p.isGone && now.IsDeclared() { // its root may still load, but nothing deploys it
		head, headErr = nil, fs.ErrNotExist
	}
	sameInputs := old.Root == now.Root && old.Workspace == now.Workspace && old.File == now.File && slices.Equal(old.VarFiles, now.VarFiles)
	if headErr == nil && sameInputs && !slices.ContainsFunc(append(head.Project().Files.Paths(), cmp.Or(now.File, ".")), r.differs) {
		answer.Untouched = true
		return answer, nil
	}
	base, baseErr := r.base.evaluate(ctx, old)
	for _, err := range []error{headErr, baseErr} {
		if bug.Is(err) || ctx.Err() != nil {
			return answer, cmp.Or(ctx.Err(), err)
		}
	}
	foundInHead := !p.isGone && !now.IsTyped()
	headIsBroken := headErr != nil && (foundInHead || !isAbsent(headErr))
	baseIsBroken := baseErr != nil && (headErr != nil || !isAbsent(baseErr))
	switch {
	case headErr != nil && baseErr != nil && now.IsTyped():
		return answer, headErr
	case baseIsBroken:
		answer.BaseErrors = doesNotLoad(baseErr)
		answer.Gaps = []model.Gap{{Address: "the root module", Reason: "the base does not load", Edited: true}}
		if headErr != nil && headErr.Error() != baseErr.Error() {
			answer.Errors = doesNotLoad(headErr)
		}
		return answer, nil
	case headIsBroken:
		answer.Errors = doesNotLoad(headErr)
		return answer, nil
	case headErr != nil:
		answer.Presence = model.Removed
	case baseErr != nil:
		answer.Presence = model.Added
	}
	var err error
	answer.Review, err = snapshot.Predict(ctx, base, head)
	if old.Root != now.Root {
		reason := "it is taken to move with the folder, from " + files.Relative(now.Root, old.Root)
		answer.Gaps = append(answer.Gaps, model.Gap{Address: "the state", Reason: reason, Edited: true})
	}
	return answer, err
}

func isAbsent(err error) bool {
	return errors.Is(err, config.ErrNoModule) || errors.Is(err, fs.ErrNotExist)
}

func doesNotLoad(err error) []model.Diagnostic {
	return []model.Diagnostic{{Severity: model.Error, Summary: "The environment does not load", Detail: err.Error()}}
}

// differs compares a file's content, or the names in a folder. A glob is taken to differ.
func (r *reviewer) differs(name string) bool {
	if answer, ok := r.differing.Load(name); ok {
		return answer == true
	}
	read := func(side *Repository) (content []byte, found bool) {
		reader := side.cache.Store.Reader(".", "")
		entries, err := reader.ReadDir("/" + name)
		if err != nil {
			content, err = reader.ReadFile("/" + name)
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

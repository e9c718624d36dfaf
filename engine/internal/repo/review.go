package repo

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

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Review predicts what edits do to each environment between a base and this repository, and accounts for each changed file.
// It gives the environments at or below the folder, and any other in the repository that the edits reach. With a name
// or typed inputs it gives only those.
func (r *Repository) Review(ctx context.Context, base *Repository, name string, edits model.Edits) (model.RepositoryReview, error) {
	a := newAccount(r, base, edits)
	pairs, err := a.pairs(ctx, name)
	if err != nil {
		return model.RepositoryReview{}, err
	}
	results, err := r.reviewAll(ctx, a, pairs, (*reviewer).review)
	if err != nil {
		return model.RepositoryReview{}, err
	}
	return a.settle(ctx, results, r.isNarrowed(name))
}

// isNarrowed reports whether the user has asked for some environments only.
func (r *Repository) isNarrowed(name string) bool {
	return name != "" || len(r.typed.Inputs) > 0 || r.typed.Workspace != ""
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
	if name != "" || !r.isNarrowed("") {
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

// reviewed is the answer for one pair, with what its sides read.
type reviewed struct {
	model.EnvironmentReview
	reads
}

// reviewAll does work for each pair, on every core.
func (r *Repository) reviewAll(ctx context.Context, a *account, pairs []pair, work func(*reviewer, context.Context, pair) (reviewed, error)) ([]reviewed, error) {
	heads := make([]model.Environment, len(pairs))
	for i, p := range pairs {
		heads[i] = p.head
	}
	results, failures := make([]reviewed, len(pairs)), make([]error, len(pairs))
	var mu sync.Mutex
	var latest *reviewer
	baseLinks := r.cache.At(a.baseWithDeclarations)
	err := r.withPeers(ctx, heads).inParallel(ctx, heads, func(batch *Repository, i int) {
		mu.Lock()
		if latest == nil || latest.head != batch {
			latest = &reviewer{batch.with(batch.cache.At(a.baseWithDeclarations).LinkedLike(baseLinks)), batch, a}
		}
		sides := latest
		mu.Unlock()
		results[i], failures[i] = work(sides, ctx, pairs[i])
	})
	return results, cmp.Or(err, cmp.Or(failures...))
}

type reviewer struct {
	base, head *Repository
	account    *account
}

// review fails only for a bug, a cancellation or a wrong flag. An environment that does not load is a part of the answer.
func (r *reviewer) review(ctx context.Context, p pair) (answer reviewed, err error) {
	old, now := p.base, p.head
	answer.Environment = now
	headSet, headErr := r.open(ctx, r.head, now, &answer.reads)
	if p.isGone && now.IsDeclared() && r.head.cache.Holds(".", now.File) && !r.account.keepsInputsOf(now) {
		headSet, headErr = nil, fs.ErrNotExist // its root may still load, but nothing deploys it
	}
	mayReadOthers := len(r.account.links) > 0 // a link that leads elsewhere swaps files that are not changed themselves
	if headErr == nil && p.hasSameInputs() && !mayReadOthers && !slices.ContainsFunc(append(headSet.Project().Files.Paths(), cmp.Or(now.File, ".")), r.differs) {
		answer.Untouched = true
	}
	if headErr == nil && len(r.account.changed) > 0 {
		headErr = answer.addLinks(ctx, headSet)
	}
	if answer.Untouched = answer.Untouched && headErr == nil; answer.Untouched && !answer.hasLinks {
		return answer, nil
	}
	baseSet, baseErr := r.open(ctx, r.base, old, &answer.reads)
	if answer.Untouched && baseErr == nil {
		if answer.Untouched, baseErr = r.readsTheSame(ctx, baseSet, headSet); answer.Untouched {
			return answer, nil
		}
	}
	answer.Untouched = false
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
		edited := headErr == nil || headErr.Error() != baseErr.Error()
		if edited && headErr != nil {
			answer.Errors = doesNotLoad(headErr)
		}
		if edited = edited || r.account.mayReach(now); edited {
			answer.ReachedErrors = answer.BaseErrors
		}
		answer.Gaps = []model.Gap{{Address: "the root module", Reason: "the base does not load", Edited: edited}}
		return answer, nil
	case headIsBroken:
		answer.Errors = doesNotLoad(headErr)
		return answer, nil
	case headErr != nil:
		answer.Presence = model.Removed
	case baseErr != nil:
		answer.Presence = model.Added
	}
	if answer.Review, err = r.predict(ctx, baseSet, headSet); answer.Presence == "" && !slices.Equal(passedBackend(old), passedBackend(now)) {
		reason := "its -backend-config changes; another state abandons every instance, unless they are migrated"
		answer.Gaps = append(answer.Gaps, model.Gap{Address: "the state", Reason: reason, Edited: true})
	}
	if old.Root != now.Root && answer.Presence == "" {
		reason, backend := "it is taken to move with the folder, from "+files.Relative(now.Root, old.Root), headSet.Project().Root.Backend
		answer.Gaps = append(answer.Gaps, model.Gap{Address: "the state", Reason: reason, Edited: true, Harmless: backend != "" && backend != "local"})
	}
	return answer, err
}

func (p pair) hasSameInputs() bool {
	old, now := p.base, p.head
	return old.Root == now.Root && old.Workspace == now.Workspace && old.File == now.File && slices.Equal(old.VarFiles, now.VarFiles) &&
		maps.Equal(deploymentOf(old).Files, deploymentOf(now).Files) && len(old.Uncertain) == len(now.Uncertain)
}

func deploymentOf(e model.Environment) *model.Deployment {
	return cmp.Or(e.Deployment, &model.Deployment{})
}

func passedBackend(e model.Environment) (settings []string) {
	for _, passed := range deploymentOf(e).Backend {
		settings = append(settings, passed.Name+"="+passed.Text()+passed.Unknown)
	}
	return settings
}

// predict takes nil for a side that is absent.
func (r *reviewer) predict(ctx context.Context, base, head *snapshot.Set) (_ model.Review, err error) {
	var sides [2]*snapshot.Snapshot
	for i, set := range []*snapshot.Set{base, head} {
		if set == nil {
			continue
		}
		if sides[i], err = set.Last(ctx); err != nil {
			return model.Review{}, err
		}
	}
	return snapshot.Predict(ctx, sides[0], sides[1])
}

func isAbsent(err error) bool {
	return errors.Is(err, config.ErrNoModule) || errors.Is(err, fs.ErrNotExist)
}

func doesNotLoad(err error) []model.Diagnostic {
	return []model.Diagnostic{{Severity: model.Error, Summary: "The environment does not load", Detail: err.Error()}}
}

// differs compares a file's content, or the names in a folder. A glob is taken to differ.
func (r *reviewer) differs(name string) bool {
	if answer, ok := r.account.differing.Load(name); ok {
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
	r.account.differing.Store(name, differs)
	return differs
}

package repo

import (
	"context"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/rewrite"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

func isRekeyed(e model.Effect) bool { return e.RekeyedFrom != "" }

// rekeyed is a project with those of its instances that a moved block would save.
type rekeyed struct {
	set     *snapshot.Set
	effects []model.Effect
}

func rekeyedIn(set *snapshot.Set, review model.Review) rekeyed {
	return rekeyed{set, slices.DeleteFunc(slices.Clone(review.Effects), func(e model.Effect) bool { return !isRekeyed(e) })}
}

// Moves gives the patch that saves the instances which a Review finds to be re-keyed. Its review is that one with the patch.
func (r *Repository) Moves(ctx context.Context, base *Repository, name string, edits model.Edits) (Patch, error) {
	review, err := r.Review(ctx, base, name, edits)
	if err != nil {
		return Patch{}, err
	}
	var all []rekeyed
	for _, e := range review.Environments {
		if slices.ContainsFunc(e.Effects, isRekeyed) {
			set, err := r.Load(e.Environment)
			if err != nil {
				return Patch{}, err
			}
			all = append(all, rekeyedIn(set, e.Review))
		}
	}
	if len(all) == 0 {
		return Patch{Review: review}, nil
	}
	return r.moves(ctx, all, func(d draft) (model.RepositoryReview, error) {
		head, patched := r.patched(d)
		isListed := func(f model.ChangedFile) bool {
			return slices.ContainsFunc(edits.Files, func(listed model.ChangedFile) bool { return listed.Path == f.Path })
		}
		return head.Review(ctx, base, name, model.Edits{Files: slices.Concat(edits.Files, slices.DeleteFunc(patched.Files, isListed)), LeftOut: edits.LeftOut})
	})
}

// MovesSince is Moves for the instances of one project that are re-keyed since an earlier snapshot.
func MovesSince(ctx context.Context, before *snapshot.Snapshot, set *snapshot.Set) (Patch, error) {
	p := set.Project()
	predict := func(d draft) (_ model.RepositoryReview, err error) {
		edited, own := p, model.EnvironmentReview{Environment: model.Environment{Root: p.Options.Dir}}
		for _, name := range p.Files.Contents() {
			if file, ok := d[Of(p).target(name)]; ok {
				if edited, err = edited.WithEdit("/"+name, string(file.After)); err != nil {
					return model.RepositoryReview{}, err
				}
			}
		}
		after, err := set.Of(edited).Last(ctx)
		if err == nil {
			own.Review, err = snapshot.Predict(ctx, before, after)
		}
		return model.RepositoryReview{Environments: []model.EnvironmentReview{own}}, err
	}
	review, err := predict(nil)
	if err != nil {
		return Patch{}, err
	}
	return Of(p).moves(ctx, []rekeyed{rekeyedIn(set, review.Environments[0].Review)}, predict)
}

// moves tries blocks that are as general as can be, and if those leave an instance re-keyed, one for each instance.
func (r *Repository) moves(ctx context.Context, all []rekeyed, predict func(draft) (model.RepositoryReview, error)) (patch Patch, err error) {
	defer bug.Catch(&err)
	for _, general := range []bool{true, false} {
		if patch, err = r.tryMoves(ctx, all, general, predict); err != nil && !isRefusal(err) {
			return Patch{}, err
		}
		leavesOne := slices.ContainsFunc(patch.Review.Environments, func(e model.EnvironmentReview) bool { return slices.ContainsFunc(e.Effects, isRekeyed) })
		if err == nil && !leavesOne {
			break
		}
	}
	return patch, err
}

func (r *Repository) tryMoves(ctx context.Context, all []rekeyed, general bool, predict func(draft) (model.RepositoryReview, error)) (Patch, error) {
	d, masked, notes := draft{}, maskedLines{}, []string{}
	// Terraform allows one block from an address and one to it. The keys are a module's folder and the address.
	to, from := map[[2]string]string{}, map[[2]string]string{}
	for _, one := range all {
		p := one.set.Project()
		s, err := one.set.Last(ctx)
		if err != nil {
			return Patch{}, err
		}
		for _, effect := range one.effects {
			move, err := snapshot.AskPoint(ctx, s, func(q *query.Query) edit.Move { return edit.MoveFor(q, effect, general) })
			if err != nil {
				return Patch{}, err
			}
			file := r.target(p.Files.Path(move.File))
			source, destination := [2]string{path.Dir(file), move.From}, [2]string{path.Dir(file), move.To}
			switch {
			case to[source] == move.To:
				continue
			case to[source] != "" || from[destination] != "":
				notes = append(notes, "Environments disagree about "+move.From+", so use 'terraform state mv' in "+environmentName(p.Environment, p.Options.Dir)+".")
				continue
			case syntax.IsJSON(move.File):
				return Patch{}, edit.Refusef("%s is JSON, so the moved blocks need an empty moved.tf beside it", move.File)
			}
			to[source], from[destination] = move.To, move.From
			content := d[file].After
			if content == nil {
				if content, err = r.content(file), masked.add(ctx, one.set, move.File); err != nil {
					return Patch{}, err
				}
			}
			if d, err = d.with(p, move.File, rewrite.Append(content, move.Text())); err != nil {
				return Patch{}, err
			}
		}
	}
	if !all[0].set.Project().IsGuest() {
		review, err := r.reviewDraft(ctx, d)
		if err != nil {
			return Patch{}, err
		}
		if at := slices.IndexFunc(review.Environments, func(e model.EnvironmentReview) bool { return len(e.Errors) > 0 }); at >= 0 {
			return Patch{}, edit.Refusef("cannot add the moved blocks: %v", newError(review.Environments[at], r.Dir()))
		}
	}
	patch, err := d.patch(r.target(r.top(r.Dir())), masked)
	if patch.Notes = notes; err == nil {
		patch.Review, err = predict(d)
	}
	return patch, err
}

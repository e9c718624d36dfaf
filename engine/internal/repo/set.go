package repo

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// NotFoundError is for an assignment whose address names nothing.
type NotFoundError struct {
	Address string
	*query.NotFound
}

func (e *NotFoundError) Error() string { return "cannot find " + e.Address + ": " + e.Reason }

// Set gives the patch that makes a constant, typed as text, the value at an address. With the name of
// an environment, none of another name may change. It fails with an edit.Refusal if there is no such patch.
func (r *Repository) Set(ctx context.Context, name, at, text string) (_ Patch, err error) {
	defer bug.Catch(&err)
	chosen, err := r.Choose(ctx, name)
	if err != nil {
		return Patch{}, err
	}
	tried := []model.Environment{chosen}
	if !r.isNarrowed(name) { // with no inputs the instance may not exist, so each environment is asked where its value is
		family, _ := r.Family(ctx) // there may be none
		tried = append(tried, family...)
	}
	for i, e := range tried {
		set, err := r.Load(e)
		if err != nil {
			return Patch{}, err
		}
		value, err := edit.ParseValue(text, set.Project().Inputs.Library)
		if err != nil {
			return Patch{}, err
		}
		s, err := set.Last(ctx)
		if err != nil {
			return Patch{}, err
		}
		if target, missing := s.Locate(at); len(tried) > 1 && i < len(tried)-1 && (missing != nil || !target.Value.IsKnown()) {
			continue
		}
		return setter{isAlone: name != "", isForAll: i > 0 && len(tried) > 2}.patch(ctx, set, []edit.Assignment{{Address: at, Value: value}})
	}
	return Patch{}, nil
}

// PatchWhatIfs gives the patch that writes the values which a project's what-ifs set.
func PatchWhatIfs(ctx context.Context, set *snapshot.Set) (_ Patch, err error) {
	defer bug.Catch(&err)
	p := set.Project()
	wanted := slices.Clone(p.Assignments)
	for _, entry := range p.Inputs.Stack {
		for _, part := range entry.Overrides() {
			if entry.Kind == model.LayerScratch && !entry.Off {
				wanted = append(wanted, edit.Assignment{Address: "var." + part.Name(), Value: part.Value})
			}
		}
	}
	if len(wanted) == 0 {
		return Patch{}, edit.Refusef("no what-if sets a value, so there is nothing to write")
	}
	plain, err := p.WithoutValues()
	if err != nil {
		return Patch{}, err
	}
	return setter{isAlone: p.Environment.Name != ""}.patch(ctx, set.Of(plain), wanted)
}

// WithAssignment gives a project in which an address has a value, in memory. Other environments are not looked at.
func WithAssignment(ctx context.Context, set *snapshot.Set, wanted edit.Assignment, text string) (_ *project.Loaded, err error) {
	defer bug.Catch(&err)
	s := setter{start: set, current: set, isWhatIf: true}
	proposal, err := s.propose(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if proposal.Variable != "" && text != "" { // as an override it can be saved, and is in the plan command
		return set.Project().WithOverride(proposal.Variable, text)
	}
	if s, err = s.assign(ctx, wanted); err != nil {
		return nil, err
	}
	return s.current.Project().WithAssignment(wanted, s.names), nil
}

// setter is the state of some assignments in progress. It is passed by value, so a failed attempt leaves nothing behind.
type setter struct {
	// isAlone forbids a change to another environment, and isForAll an edit of one environment's own inputs.
	isAlone, isForAll bool
	// isWhatIf takes the first edit that gives the value, whatever else it does.
	isWhatIf bool

	start, current *snapshot.Set
	draft          draft
	// names are those of the draft's files in the project.
	names, notes []string
	review       model.RepositoryReview
	reach        reach
}

// reach says how far a draft goes beyond the project that it is for. The least is the best.
type reach int

const (
	reachesNone reach = iota
	// isReadElsewhere is for a file that another environment reads, and changesElsewhere for an edit that changes one.
	isReadElsewhere
	changesElsewhere
)

func (s setter) patch(ctx context.Context, set *snapshot.Set, wanted []edit.Assignment) (_ Patch, err error) {
	s.start, s.current = set, set
	for _, one := range wanted {
		s, err = s.assign(ctx, one)
		if refusal, ok := errors.AsType[*edit.Refusal](err); ok {
			return Patch{}, edit.Refusef("cannot set %s: %v", one.Address, refusal)
		} else if err != nil {
			return Patch{}, err
		}
	}
	masked, r := maskedLines{}, Of(set.Project())
	if err := errors.Join(masked.add(ctx, s.start, s.names...), masked.add(ctx, s.current, s.names...)); err != nil {
		return Patch{}, err
	}
	patch, err := s.draft.patch(r.target(r.top(set.Project().Options.Dir)), masked)
	if patch.Review, patch.Notes = s.review, slices.DeleteFunc(slices.Compact(s.notes), func(note string) bool { return note == "" }); set.Project().IsGuest() {
		patch.Notes = append(patch.Notes, "Other environments were not compared.")
	}
	return patch, err
}

func environmentNames(p *project.Loaded) []string {
	return []string{p.Environment.Name, p.Environment.Label, p.Options.Workspace}
}

func (s setter) propose(ctx context.Context, wanted edit.Assignment) (*edit.Proposal, error) {
	now, err := s.current.Last(ctx)
	if err != nil {
		return nil, err
	}
	p := s.current.Project()
	e := edit.Environment{Names: environmentNames(p), IsPipeline: func(file string) bool {
		_, is := deploymentOf(p.Environment).Files[p.Files.Path(file)]
		return is && p.Inputs.Stack.IndexOfFile(file) == model.NoLayer
	}}
	proposal, err := snapshot.AskPoint(ctx, now, func(q *query.Query) *edit.Proposal { return edit.Propose(q, wanted, e) })
	if err == nil && proposal.Missing != nil {
		err = &NotFoundError{wanted.Address, proposal.Missing}
	}
	return proposal, err
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*edit.Refusal](err)
	return is
}

// assign takes, of the candidates that are proved, the first that reaches least far.
func (s setter) assign(ctx context.Context, wanted edit.Assignment) (setter, error) {
	const mostParts = 20
	proposal, err := s.propose(ctx, wanted)
	if err != nil || proposal.IsDone {
		return s, err
	}
	var refusal error
	if count := len(proposal.Parts); count > 0 && count <= mostParts {
		next := s
		for i := 0; i < count && refusal == nil; i++ {
			next, refusal = next.assign(ctx, proposal.Parts[i])
		}
		if _, isMissing := errors.AsType[*NotFoundError](refusal); isMissing {
			refusal = nil
		} else if !isRefusal(refusal) {
			return next, refusal
		}
	}
	var best *setter
	isShared := map[string]bool{} // another edit of such a file would reach as far
	for _, c := range proposal.Candidates {
		if s.isForAll && proposal.IsInLayer {
			return s, edit.Refusef("each environment has its own, as at %s: choose one with --env", proposal.Origin)
		} else if s.isForAll && c.File != proposal.Origin.File || isShared[c.File] {
			continue
		}
		next, err := s.try(ctx, wanted.Address, proposal, c)
		switch isShared[c.File] = next.reach > s.reach; {
		case isRefusal(err):
			refusal = cmp.Or(refusal, err)
		case err != nil || next.reach <= s.reach || c.IsSelected && next.reach == isReadElsewhere:
			return next, err
		case best == nil || next.reach < best.reach:
			best = &next
		}
	}
	if best != nil {
		return *best, nil
	}
	return s, cmp.Or(refusal, error(proposal.Refusal))
}

// try applies a candidate in memory. It refuses one that gives a new error or another value, or changes what it may not.
func (s setter) try(ctx context.Context, at string, proposal *edit.Proposal, c edit.Candidate) (_ setter, err error) {
	p := s.current.Project()
	if s.draft, err = s.draft.with(p, c.File, c.Content); err != nil {
		return s, err
	}
	edited, err := p.WithEdit(c.File, string(c.Content))
	if bug.Is(err) {
		return s, err
	} else if err != nil {
		return s, edit.Refusef("%v", err)
	}
	s.current, s.names, s.notes = s.current.Of(edited), append(slices.Clip(s.names), c.File), append(slices.Clip(s.notes), c.Note)
	before, beforeErr := s.start.Last(ctx)
	after, err := s.current.Last(ctx)
	if err = cmp.Or(beforeErr, err); err != nil {
		return s, err
	}
	wrong, err := snapshot.AskPoint(ctx, after, func(q *query.Query) *edit.Refusal { return proposal.Check(q, c) })
	if err != nil || s.isWhatIf && wrong == nil {
		return s, err
	}
	own := model.EnvironmentReview{Environment: p.Environment}
	own.Root, own.Name = p.Options.Dir, cmp.Or(own.Name, model.DefaultEnvironment)
	switch own.Review, err = snapshot.Predict(ctx, before, after); {
	case err != nil:
		return s, err
	case len(own.Errors) > 0:
		return s, newError(own, p.Options.Dir)
	case wrong != nil:
		return s, wrong
	case p.IsGuest(): // a guest may not read the rest of the repository
		s.review.Environments = []model.EnvironmentReview{own}
		return s, nil
	}
	if s.review, err = Of(p).reviewDraft(ctx, s.draft); err != nil {
		return s, err
	}
	var changed []string
	isListed := false
	for i, other := range s.review.Environments {
		// prod.tfvars is often read by several roots, which together are prod.
		isNamesake := other.Family != p.Environment.Family && other.Label == p.Environment.Label && other.Label != model.DefaultEnvironment
		switch {
		case isSameEnvironment(p, other.Environment):
			s.review.Environments[i].Review, s.review.Environments[i].Untouched, isListed = own.Review, false, true
		case other.Untouched:
		case len(other.Errors) > 0 && (!s.isAlone || isNamesake):
			return s, newError(other, p.Options.Dir)
		default:
			differs, err := s.changes(ctx, other, at)
			if err != nil {
				return s, err
			}
			if s.reach = max(s.reach, isReadElsewhere); differs {
				s.reach = changesElsewhere
			}
			if differs && !isNamesake {
				changed = append(changed, environmentName(other.Environment, p.Options.Dir))
			}
		}
	}
	if len(changed) > 0 && s.isAlone {
		return s, edit.Refusef("it comes from %s, and an edit of %s would change %s too. Without --env, tfpeel set edits it for all",
			cmp.Or(proposal.Origin.String(), "no file"), c.File, model.Some(changed, mostRoots))
	}
	if !isListed && s.reach == reachesNone {
		s.review.Environments = append(s.review.Environments, own)
	}
	return s, nil
}

// isSameEnvironment reports whether a project is a listed environment, by name or else by the inputs that were typed.
func isSameEnvironment(p *project.Loaded, e model.Environment) bool {
	if e.Root != p.Options.Dir || p.Environment.Name != "" {
		return e.Root == p.Options.Dir && e.Name == p.Environment.Name
	}
	isFile := func(input project.Input, file string) bool { return p.Files.Path(input.VarFile) == file }
	return slices.EqualFunc(p.Options.Inputs, e.VarFiles, isFile) && e.Workspace == p.Options.Workspace && len(e.Vars) == 0
}

func environmentName(e model.Environment, dir string) string {
	if e.Root == dir {
		return e.Name
	}
	return files.Relative(dir, e.Root) + " (" + e.Name + ")"
}

func newError(e model.EnvironmentReview, dir string) error {
	d := e.Errors[0]
	return edit.Refusef("it would give %s an error: %s. %s %s", environmentName(e.Environment, dir), d.Summary, d.Detail, d.Place)
}

// changes reports whether the draft changes another environment: its plan, or what it has at the same address.
func (s setter) changes(ctx context.Context, other model.EnvironmentReview, at string) (bool, error) {
	if other.Presence != "" || len(other.Errors)+len(other.Outputs) > 0 ||
		slices.ContainsFunc(other.Effects, func(e model.Effect) bool { return !e.EveryPlan }) ||
		slices.ContainsFunc(other.Gaps, func(gap model.Gap) bool { return gap.Edited }) {
		return true, nil
	}
	p := s.start.Project()
	path, _ := address.Parse(at) // it has been located
	isOwnEntry := slices.ContainsFunc(path, func(step address.Step) bool { return slices.Contains(environmentNames(p), step.Text()) })
	if !s.isAlone || isOwnEntry || other.Family != p.Environment.Family {
		return false, nil
	}
	base := Of(p).everywhere()
	head, _ := base.patched(s.draft)
	var values []model.Value
	for _, side := range []*Repository{base, head} {
		evaluated, err := side.evaluate(ctx, other.Environment)
		if bug.Is(err) || ctx.Err() != nil {
			return false, cmp.Or(ctx.Err(), err)
		} else if err != nil {
			return false, nil // the review has found that it fails in the same way
		}
		if target, missing := evaluated.Locate(at); missing == nil && target.Value.Type() != cty.NilType {
			values = append(values, model.Reveal(target.Value))
		}
	}
	return len(values) == 1 || len(values) == 2 && !values[0].Equal(values[1]), nil
}

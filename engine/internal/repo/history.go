package repo

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Revision is a commit, with how it differs from its child, which comes before it in a history.
type Revision struct {
	model.Commit
	// Files may be called only until the next revision is taken. What it gives stays as it is.
	Files func() fs.FS
	// Edited holds the paths of the files whose content differs, and AddedOrRemoved those of any other difference.
	Edited, AddedOrRemoved []string
	// IsCutOff is set where a shallow clone ends.
	IsCutOff bool
}

// history is a walk from the files on disk back through the commits.
type history struct {
	found func(model.HistoryEntry, *snapshot.Snapshot) error
	// present is the environment as it is on disk, and last the version that was loaded last.
	present *snapshot.Snapshot
	last    *version
	// followed is the last version in which the value could be read, and since the oldest commit that is known to have it.
	followed snapshot.Followed
	since    model.Commit
	// gap holds the commits older than since, if the value could not be read in them.
	gap model.HistoryEntry
}

// History calls found, newest first, for each revision at which the value at an address changed in an environment.
// It evaluates only the revisions that differ in something that the one after them read or looked for.
func (r *Repository) History(
	ctx context.Context, e model.Environment, text string, revisions iter.Seq[Revision], found func(model.HistoryEntry, *snapshot.Snapshot) error,
) (err error) {
	defer bug.Catch(&err)
	path, err := address.Parse(text)
	if err != nil {
		return fmt.Errorf("cannot find %s: %w", text, err)
	}
	h := &history{found: found, last: &version{Repository: r, environment: e}}
	if h.present, err = r.evaluateFor(ctx, e, path.Address()); err != nil {
		return err
	}
	h.followed = snapshot.Followed{Snapshot: h.present, Address: path.Address()}
	var oldest Revision
	for revision := range h.searchedAhead(revisions) {
		if err := h.visit(ctx, revision, oldest.ID == ""); err != nil {
			return err
		}
		if oldest = revision.Revision; h.gap.Gap == "" {
			h.since = revision.Commit
		} else {
			h.gap.Commit, h.gap.Commits = revision.Commit, h.gap.Commits+1
		}
	}
	_, step, err := h.followed.Back(ctx, nil)
	if err != nil {
		return err
	}
	if step.Kind != "" && (oldest.IsCutOff || h.gap.Gap != "") {
		step.Kind = model.Present
	}
	if err := h.report(step); err != nil || !oldest.IsCutOff {
		return err
	}
	return found(model.HistoryEntry{Commit: oldest.Commit, Gap: "the shallow clone ends here; 'git fetch --unshallow' gets the rest"}, nil)
}

// visit evaluates a revision if it must, and reports how the followed version differs from it.
func (h *history) visit(ctx context.Context, revision upcoming, mustEvaluate bool) error {
	later := h.last
	isRead, isListed := mustEvaluate || later.readsChangeIn(revision.Revision), later.mayBeListedOtherwiseIn(revision.Revision)
	if !isRead && !isListed {
		return nil
	}
	earlier, err := later.earlier(ctx, revision.cache(), isListed || !later.isSettled)
	if h.last = earlier; err != nil {
		return err
	}
	if !isRead && later.isSettled && earlier.hasInputsOf(later) {
		earlier.seen, earlier.listed, earlier.isSettled = later.seen, later.listed, true
		return nil
	}
	s, err := earlier.evaluateNoting(ctx, h.followed.Address)
	if !earlier.isSettled && later.isSettled && !bug.Is(err) { // so the search that was saved is needed after all
		h.last, later.isSettled = later, false
		return h.visit(ctx, revision, true)
	}
	if bug.Is(err) || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err != nil && !isAbsent(err) {
		h.gap.Gap = "it does not load: " + err.Error()
		return nil
	}
	if s != nil && (s.Project().Inputs.Config.HasSyntaxError || s.Project().Inputs.Stack.HasSyntaxError()) {
		h.gap.Gap = cmp.Or(h.newError(s), "it has a syntax error")
		return nil
	}
	followed, step, err := h.followed.Back(ctx, s)
	switch {
	case err != nil:
		return err
	case step.IsUndecided:
		h.gap.Gap = cmp.Or(h.newError(s), "its module is not loaded, or its instances are unknown")
	case step.HasUnknown && step.Kind != "" && h.newError(s) != "": // an error leaves an unknown, which is no value of Terraform's
		h.gap.Gap = h.newError(s)
	default:
		h.followed = followed
		return h.report(step)
	}
	return nil
}

// newError names an error of a kind that the files on disk do not have, or gives nothing.
func (h *history) newError(s *snapshot.Snapshot) string {
	for _, d := range s.Diagnostics {
		isSame := func(other model.Diagnostic) bool { return other.Summary == d.Summary }
		if d.Severity == model.Error && !slices.ContainsFunc(h.present.Diagnostics, isSame) {
			return cmp.Or(d.Place.String(), "error") + ": " + d.Summary
		}
	}
	return ""
}

// report gives a step's change, unless it is not committed yet, and then the gap that the step went over.
func (h *history) report(step snapshot.Step) (err error) {
	if step.Kind != "" && h.since.ID != "" {
		err = h.found(model.HistoryEntry{Commit: h.since, Change: step.Change, Origins: step.Origins}, step.Snapshot)
	}
	if err == nil && h.gap.Gap != "" {
		err = h.found(h.gap, nil)
	}
	h.gap = model.HistoryEntry{}
	return err
}

package model

import "slices"

// FileStatus says what a review made of a changed file.
type FileStatus string

// The statuses. Each changed file has one.
const (
	FileCompared    FileStatus = "compared"
	FileNotCompared FileStatus = "not_compared"
	FileUnrelated   FileStatus = "unrelated"
)

// ChangedFile is a file that was added, edited or deleted since the base.
type ChangedFile struct {
	// Path is in the file system, like an environment's Root.
	Path   string
	Status FileStatus
	// Unread is set, with a Reason, if one side's content is not at hand.
	Unread bool
	// Reason says why it is not compared, and Mend how to get it compared.
	Reason, Mend string
	// Harmless is as in a Gap.
	Harmless bool
}

// Edits is what differs between a repository and its base.
type Edits struct {
	// Files need only a Path.
	Files []ChangedFile
	// LeftOut names the files that a sparse checkout lacks, changed or not.
	LeftOut []string
}

// RepositoryReview accounts for every changed file.
type RepositoryReview struct {
	Environments []EnvironmentReview
	Files        []ChangedFile
	// Unsearched are the places where environments could not be looked for. Each Address is a path.
	Unsearched []Gap
}

// Verdict answers whether edits destroy or replace anything.
type Verdict string

// The verdicts.
const (
	DestroysNothing Verdict = "destroys_nothing"
	Destroys        Verdict = "destroys"
	CannotTell      Verdict = "cannot_tell"
)

// Verdict is DestroysNothing only if that has been shown. What every plan does, with or without the edits, does not count.
func (r RepositoryReview) Verdict() Verdict {
	mayHarm := func(gap Gap) bool { return gap.Edited && !gap.Harmless }
	inDoubt := slices.ContainsFunc(r.Unsearched, mayHarm) ||
		slices.ContainsFunc(r.Files, func(f ChangedFile) bool { return f.Status == FileNotCompared && !f.Harmless })
	for _, environment := range r.Environments {
		inDoubt = inDoubt || len(environment.Errors) > 0 || slices.ContainsFunc(environment.Gaps, mayHarm)
		for _, e := range environment.Effects {
			switch {
			case e.EveryPlan:
			case e.Action.Destroys() && !e.Possible:
				return Destroys
			case e.Action.Destroys() || e.MayReplace || e.MayDestroy:
				inDoubt = true
			}
		}
	}
	if inDoubt {
		return CannotTell
	}
	return DestroysNothing
}

package model

// Commit is one commit of the user's repository. Its Date is as in 2026-03-02.
type Commit struct{ ID, Date, Subject string }

// Present is the kind of the entry at which a shallow clone ends: the value is there, and may be older.
const Present ChangeKind = "present"

// HistoryEntry is a commit that changed a value, or a gap in what is known of the value.
type HistoryEntry struct {
	Commit
	// Change has the address as it was at the commit. It is zero for a gap.
	Change
	// Origins are those of the parts that changed, as of the commit.
	Origins []Origin
	// Gap says why the value is not known, for Commits commits of which this is the oldest.
	// With no Commits, it is those before this one that are missing.
	Gap     string
	Commits int
}

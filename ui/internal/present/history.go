package present

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// NoHistory follows an address that is in no commit.
const NoHistory = " is in no commit."

// ShortCommit gives the start of a commit's name.
func ShortCommit(commit model.Commit) string { return commit.ID[:min(len(commit.ID), 7)] }

// HistoryCells gives an entry's commit, date, subject, change and origin. The change has about a width.
func (f Form) HistoryCells(entry model.HistoryEntry, width int) []draw.Line {
	return []draw.Line{
		draw.Text(draw.Accent, ShortCommit(entry.Commit)), draw.Text(draw.Dim, entry.Date), draw.Text(draw.Plain, entry.Subject),
		HistoryChange(entry, width), f.Origins(entry.Origins),
	}
}

// HistoryChange says what a commit did to a value, or why that is not known.
func HistoryChange(entry model.HistoryEntry, width int) (line draw.Line) {
	switch leaves := entry.Leaves(); {
	case entry.Commits > 0:
		return draw.Text(draw.Warning, "not known for "+draw.Count(entry.Commits, "commit")+": "+entry.Gap)
	case entry.Gap != "":
		return draw.Text(draw.Warning, entry.Gap)
	case entry.Kind == model.Removed:
		line = draw.Text(draw.Bad, "removed")
	case entry.Kind == model.Added && entry.After.Len() > 0:
		line = draw.Text(draw.Good, "added")
	case entry.Kind == model.Added:
		line = draw.Value(entry.After).Cut(width)
	case entry.Kind == model.Present:
		line = draw.Text(draw.Dim, "already ").Join(draw.Value(entry.After).Cut(width))
	case len(leaves) > 0:
		if line = leafValues(leaves[0], width/2); leaves[0].Before.Kind() == model.KindMasked && leaves[0].After.Kind() == model.KindMasked {
			line = draw.Text(draw.Warning, "changed ").Join(draw.Value(leaves[0].After))
		}
		if leaves[0].Path != "" {
			line = draw.Text(draw.Dim, LeafName(leaves[0])+" ").Join(line)
		}
		line = line.Join(plusMore(len(leaves) - 1))
	}
	if entry.From != "" {
		line = joined(line, ", ", draw.Text(draw.Accent, "moved from "+entry.From))
	}
	return line
}

package present

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// mostNamed bounds a list of names in a review. JSON has them all.
const mostNamed = 8

// NotCompared counts what the edits may reach and was not compared. It is empty if there is nothing.
func (r Review) NotCompared() string {
	var files, blocks, folders int
	for _, file := range r.Files {
		if file.Status == model.FileNotCompared {
			files++
		}
	}
	for _, environment := range r.Environments {
		blocks += len(editedOf(environment.Gaps))
	}
	folders = len(editedOf(r.Unsearched))
	var parts []string
	for i, n := range []int{files, blocks, folders} {
		if n > 0 {
			parts = append(parts, draw.Count(n, []string{"changed file", "edited block", "folder"}[i]))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, " and ") + " not compared"
}

func editedOf(gaps []model.Gap) []model.Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap model.Gap) bool { return !gap.Edited })
}

func notCompared(name string) draw.Line {
	return draw.Text(draw.Warning, draw.SignUnknown+" ").Add(draw.Plain, name)
}

// why gives a reason with the way to get it compared, or with why there is no need.
func why(reason, mend string, harmless bool) string {
	if harmless {
		reason += " (this hides no destroy)"
	}
	if mend != "" {
		reason += "; " + mend
	}
	return reason
}

// listed gives the first of some names, and their reason under them.
func listed(names []string, most int, reason string) (rows Paragraph) {
	for _, name := range names[:min(len(names), most)] {
		rows = append(rows, textRow(0, notCompared(name)))
	}
	return append(rows.andMore(0, len(names)-most), textRow(1, draw.Text(draw.Dim, reason)))
}

// filesNotCompared gives a paragraph for each reason.
func (r Review) filesNotCompared() (paragraphs []Paragraph) {
	const most = 40
	reason := func(f model.ChangedFile) string { return why(f.Reason, f.Mend, f.Harmless) }
	left := slices.DeleteFunc(slices.Clone(r.Files), func(f model.ChangedFile) bool { return f.Status != model.FileNotCompared })
	for _, files := range GroupBy(left, reason) {
		var names []string
		for _, file := range files {
			names = append(names, r.Relative(file.Path, "."))
		}
		paragraphs = append(paragraphs, listed(names, most, reason(files[0])))
	}
	return paragraphs
}

// unsearched names the places that may hide a root, whether or not an edit may reach one.
func (r Review) unsearched() (paragraphs []Paragraph) {
	for _, gaps := range GroupBy(r.Unsearched, func(gap model.Gap) string { return gap.Reason }) {
		var names []string
		for _, gap := range gaps {
			names = append(names, r.Relative(gap.Address, "."))
		}
		paragraphs = append(paragraphs, listed(names, mostNamed, "not searched for roots: "+gaps[0].Reason))
	}
	return paragraphs
}

// editedGaps names the blocks that may hide a change.
func (r Review) editedGaps(e model.EnvironmentReview) []Paragraph {
	var rows Paragraph
	for _, gap := range editedOf(e.Gaps) {
		rows = append(rows, textRow(0, notCompared(gap.Address).Add(draw.Dim, "  "+why(gap.Reason, "", gap.Harmless))))
		for _, cause := range r.causes(e.Root, gap.Causes) {
			rows = append(rows, textRow(1, cause.Line))
		}
		if len(gap.Instances) > 0 {
			rows = append(rows, textRow(1, draw.Text(draw.Plain, model.Some(gap.Instances, 4))))
		}
		if gap.Mend != "" {
			rows = append(rows, textRow(1, draw.Text(draw.Dim, "to compare it: "+gap.Mend)))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	if root := r.Relative(e.Root, "."); r.Names(0) == "" && root != "." { // no other row may say where the only environment is
		rows = append(rows, textRow(1, draw.Text(draw.Dim, "in ").Add(draw.Bold, root)))
	}
	return []Paragraph{rows}
}

// otherGaps sums up the blocks that are given what they were before, and the errors that no edit reaches.
func (r Review) otherGaps() (paragraphs []Paragraph) {
	var unedited []model.Gap
	seen, oldErrors := map[string]bool{}, 0
	for _, environment := range r.Environments {
		oldErrors += len(environment.BaseErrors) - len(environment.ReachedErrors)
		for _, gap := range environment.Gaps {
			if !gap.Edited && !seen[gap.Address] {
				seen[gap.Address], unedited = true, append(unedited, gap)
			}
		}
	}
	for _, gaps := range GroupBy(unedited, func(gap model.Gap) string { return gap.Reason }) {
		rows := Paragraph{textRow(0, draw.Text(draw.Dim, draw.Count(len(gaps), "block")+" that no edit reaches, where "+gaps[0].Reason+":"))}
		for _, gap := range gaps[:min(len(gaps), mostNamed)] {
			rows = append(rows, textRow(1, draw.Text(draw.Dim, gap.Address)))
		}
		paragraphs = append(paragraphs, rows.andMore(1, len(gaps)-mostNamed))
	}
	if oldErrors > 0 {
		text := draw.Count(oldErrors, "old error") + " that no edit reaches; see tfpeel check"
		paragraphs = append(paragraphs, Paragraph{textRow(0, draw.Text(draw.Dim, text))})
	}
	return paragraphs
}

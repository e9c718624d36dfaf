package report

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type environmentReviewJSON struct {
	Root            string           `json:"root"`
	Name            string           `json:"name"`
	Presence        model.ChangeKind `json:"presence,omitempty"`
	Untouched       bool             `json:"untouched,omitempty"`
	Diagnostics     []diagnosticJSON `json:"diagnostics"`
	BaseDiagnostics []diagnosticJSON `json:"base_diagnostics"`
	Changes         []effectJSON     `json:"changes"`
	NotCompared     []gapJSON        `json:"not_compared"`
	Outputs         []string         `json:"outputs,omitempty"`
	After           []whereJSON      `json:"after,omitempty"`
}

type effectJSON struct {
	Address      string           `json:"address"`
	Action       model.Action     `json:"action"`
	From         string           `json:"from,omitempty"`
	RekeyedFrom  string           `json:"rekeyed_from,omitempty"`
	Protected    bool             `json:"protected,omitempty"`
	MayReplace   bool             `json:"may_replace,omitempty"`
	Possible     bool             `json:"possible,omitempty"`
	HoldsData    bool             `json:"holds_data,omitempty"`
	EveryPlan    bool             `json:"every_plan,omitempty"`
	Note         string           `json:"note,omitempty"`
	ReplacePaths []string         `json:"replaced_by,omitempty"`
	Causes       []editJSON       `json:"causes"`
	Leaves       []leafChangeJSON `json:"leaves"`
}

type editJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Text string `json:"text"`
}

type gapJSON struct {
	Address   string     `json:"address"`
	Reason    string     `json:"reason"`
	Mend      string     `json:"mend,omitempty"`
	Edited    bool       `json:"edited"`
	Harmless  bool       `json:"harmless,omitempty"`
	Instances []string   `json:"instances,omitempty"`
	Causes    []editJSON `json:"causes"`
}

type changedFileJSON struct {
	Path     string           `json:"path"`
	Status   model.FileStatus `json:"status"`
	Reason   string           `json:"reason,omitempty"`
	Mend     string           `json:"mend,omitempty"`
	Harmless bool             `json:"harmless,omitempty"`
}

// ReviewJSON prints a review with nothing left out.
func (p *Printer) ReviewJSON(r present.Review) error {
	unread := []string{}
	files := each(r.Files, func(f model.ChangedFile) changedFileJSON {
		if f.Unread && f.Status == model.FileNotCompared {
			unread = append(unread, r.Relative(f.Path, ".")+" ("+f.Reason+")")
		}
		return changedFileJSON{r.Relative(f.Path, "."), f.Status, f.Reason, f.Mend, f.Harmless}
	})
	unsearched := each(r.Unsearched, func(gap model.Gap) gapJSON {
		gap.Address = r.Relative(gap.Address, ".")
		return toGapJSON(gap)
	})
	return p.document(struct {
		header
		Base         string                  `json:"base"`
		Verdict      model.Verdict           `json:"verdict"`
		Files        []changedFileJSON       `json:"files"`
		Unsearched   []gapJSON               `json:"unsearched"`
		Unread       []string                `json:"unread"`
		Environments []environmentReviewJSON `json:"environments"`
		Summary      string                  `json:"summary"`
	}{headerWith(nil), r.Commit, r.Verdict(), files, unsearched, unread, environmentReviewsJSON(r), r.Summary()})
}

func environmentReviewsJSON(r present.Review) []environmentReviewJSON {
	return each(r.Environments, func(e model.EnvironmentReview) environmentReviewJSON {
		return environmentReviewJSON{
			r.Relative(e.Root, "."), e.Name, e.Presence, e.Untouched, each(e.Errors, toDiagnosticJSON), each(e.BaseErrors, toDiagnosticJSON),
			each(e.Effects, toEffectJSON), each(e.Gaps, toGapJSON), e.Outputs,
			each(e.After, func(other model.OtherRoot) whereJSON {
				return whereJSON{r.Relative(other.Root, "."), other.Environment}
			}),
		}
	})
}

func toGapJSON(gap model.Gap) gapJSON {
	return gapJSON{gap.Address, gap.Reason, gap.Mend, gap.Edited, gap.Harmless, gap.Instances, each(gap.Causes, toEditJSON)}
}

func toEditJSON(cause model.Cause) editJSON {
	if cause.InBase {
		return editJSON{cause.File, cause.Line, "base", cause.Text}
	}
	return editJSON{cause.File, cause.Line, "head", cause.Text}
}

func toEffectJSON(e model.Effect) effectJSON {
	leaves := each(e.Leaves, func(leaf model.LeafChange) leafChangeJSON {
		return leafChangeJSON{leaf.Kind, e.Address + leaf.Path, toSideJSON(leaf.Before, nil), toSideJSON(leaf.After, nil)}
	})
	forcing := each(e.ReplacePaths, func(path string) string { return e.Address + path })
	return effectJSON{
		e.Address, e.Action, e.From, e.RekeyedFrom, e.Protected, e.MayReplace, e.Possible, e.HoldsData, e.EveryPlan, e.Note,
		forcing, each(e.Causes, toEditJSON), leaves,
	}
}

package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// annotationLevels are GitHub's, the gravest first, since it shows only a step's first annotations.
var annotationLevels = []string{"error", "warning", "notice"}

// An annotation is one thing to say about a line. The line is 0 for a whole file.
type annotation struct {
	level, file string
	line        int
	text        string
}

// ReviewAnnotations prints a review as GitHub's workflow commands, one for each line that causes something.
// dir leads from the working folder to the one that was asked about.
func (p *Printer) ReviewAnnotations(r present.Review, dir string) {
	const mostTexts = 10
	all := annotationsOf(r)
	slices.SortStableFunc(all, func(a, b annotation) int {
		return slices.Index(annotationLevels, a.level) - slices.Index(annotationLevels, b.level)
	})
	// With these escaped, text from a branch cannot end the command or begin another.
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, group := range present.GroupBy(all, func(a annotation) string { return fmt.Sprint(a.line, " ", a.file) }) {
		texts := each(group[:min(len(group), mostTexts)], func(a annotation) string { return model.Printable(a.text) })
		if len(group) > mostTexts {
			texts = append(texts, fmt.Sprintf("and %d more", len(group)-mostTexts))
		}
		first := group[0]
		p.write(fmt.Sprintf("::%s title=tfpeel,file=%s,line=%d::%s\n",
			first.level, property.Replace(model.Printable(path.Join(dir, first.file))), max(first.line, 1), message.Replace(strings.Join(texts, "\n"))))
	}
}

func annotationsOf(r present.Review) (all []annotation) {
	for i, e := range r.Environments {
		add := func(level string, causes []model.Cause, text string) {
			if name := r.Names(i); name != "" {
				text += " in " + name
			}
			for _, cause := range causes {
				a := annotation{level, r.Relative(e.Root, cause.File), cause.Line, text}
				if cause.InBase { // its number would point at another line of the branch
					a.line, a.text = 0, fmt.Sprintf("%s (deleted line %d)", text, cause.Line)
				}
				all = append(all, a)
			}
		}
		for _, d := range e.Errors {
			if d.Place.File != "" {
				add("error", []model.Cause{{File: d.Place.File, Line: d.Place.Start.Line}}, d.Summary)
			}
		}
		for _, effect := range e.Effects {
			level := "notice"
			if effect.Risk() < model.RiskChange || effect.MayReplace {
				level = "warning"
			}
			if !effect.EveryPlan && effect.RekeyedTo == "" {
				add(level, effect.Causes, strings.Join(strings.Fields(present.EffectRow(&effect).Line.String()), " "))
			}
		}
		for _, gap := range e.Gaps {
			add("warning", gap.Causes, "not compared: "+gap.Address)
		}
	}
	for _, file := range r.Files {
		if file.Status == model.FileNotCompared {
			all = append(all, annotation{"warning", r.Relative(file.Path, "."), 0, "not compared: " + file.Reason})
		}
	}
	return all
}

package report

import (
	"regexp"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

const (
	// commentLimit is the most characters in a pull request's comment. Bytes are counted, which are never fewer.
	commentLimit = 65536
	// longestLine keeps one name from taking the room of many.
	longestLine = 400
)

var backticks = regexp.MustCompile("`+")

// ReviewMarkdown prints a review as one comment. All that comes from a repository is inside a fence that it cannot close.
func (p *Printer) ReviewMarkdown(r present.Review) {
	const reservedPerSection = 2000
	p.write("### tfpeel review\n\n**" + r.Summary() + "** Predicted offline against " + r.Commit + ".\n")
	sections, room := r.Sections(), commentLimit-1500
	for n, section := range sections {
		var lines []string
		for _, paragraph := range section.Paragraphs {
			lines = append(append(lines, each(paragraph, diffLine)...), "")
		}
		lines = lines[:len(lines)-1]
		// Later sections keep some room. So do this one's title, its fences and the remark on what is left out.
		forLater, forFrame := (len(sections)-n-1)*reservedPerSection, len(section.Title.String())+2*longestLine+200
		allowed, shown := room-forLater-forFrame, 0
		for ; shown < len(lines) && allowed > len(lines[shown]); shown++ {
			allowed -= len(lines[shown]) + 1
		}
		body, fence := strings.Join(lines[:shown], "\n"), "```"
		for _, run := range backticks.FindAllString(body, -1) {
			fence = max(fence, run+"`")
		}
		text := "\n#### " + section.Title.String() + "\n\n" + fence + "diff\n" + body + "\n" + fence + "\n"
		if shown < len(lines) {
			text += "\nLeft out for length: " + draw.Count(len(lines)-shown, "more line") + " of this section. `tfpeel review` prints them.\n"
		}
		p.write(text)
		room -= len(text)
	}
	if r.NotCompared() != "" {
		p.write("\n**" + r.Summary() + "**\n")
	}
}

// diffMargins has, for an action's sign, the one that gives a line its colour in a diff block.
var diffMargins = map[string]string{draw.SignAdded: "+", draw.SignRemoved: "-", draw.SignChanged: "!", draw.SignReplace: "-"}

func diffLine(row present.ChangeRow) string {
	text := row.Indented().String()
	if sign, rest, _ := strings.Cut(row.Line.String(), " "); row.Effect != nil && diffMargins[sign] != "" {
		text = diffMargins[sign] + "   " + rest
	}
	if len(text) > longestLine {
		text = strings.ToValidUTF8(text[:longestLine-len(draw.SignCut)], "") + draw.SignCut
	}
	return text
}

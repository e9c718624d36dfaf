package report

import (
	"regexp"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

const (
	// commentLimit is the most characters in a pull request's comment. Bytes are counted, which are never fewer.
	commentLimit = 65536
	// longestLine keeps one name from taking the room of many.
	longestLine = 400
)

var backticks = regexp.MustCompile("`+")

// ReviewMarkdown prints a review as one comment. All that comes from a repository is inside a fence that it cannot close.
func (p *Printer) ReviewMarkdown(r Review) {
	const reservedPerSection = 2000
	p.write("### tfpeel review\n\n**" + r.summary() + "** Predicted offline against " + r.Commit + ".\n")
	sections, room := r.sections(), commentLimit-500
	for n, section := range sections {
		var lines []string
		for _, paragraph := range section.paragraphs {
			lines = append(append(lines, each(paragraph, diffLine)...), "")
		}
		lines = lines[:len(lines)-1]
		// The heading, the fences and the remark on what is left out take the rest.
		allowed, shown := room-(len(sections)-n-1)*reservedPerSection-len(section.title)-2*longestLine-200, 0
		for ; shown < len(lines) && allowed > len(lines[shown]); shown++ {
			allowed -= len(lines[shown]) + 1
		}
		body, fence := strings.Join(lines[:shown], "\n"), "```"
		for _, run := range backticks.FindAllString(body, -1) {
			fence = max(fence, run+"`")
		}
		text := "\n#### " + section.title + "\n\n" + fence + "diff\n" + body + "\n" + fence + "\n"
		if shown < len(lines) {
			text += "\nLeft out for length: " + draw.Count(len(lines)-shown, "more line") + " of this section. `tfpeel review` prints them.\n"
		}
		p.write(text)
		room -= len(text)
	}
}

// diffSigns moves an action's sign to the margin, where it gives the line a colour.
var diffSigns = map[string]string{"  + ": "+   ", "  - ": "-   ", "  ~ ": "!   ", "  ± ": "-   "}

func diffLine(line draw.Line) string {
	text := textOf(draw.Block{line})
	for sign, margin := range diffSigns {
		if rest, ok := strings.CutPrefix(text, sign); ok {
			text = margin + rest
		}
	}
	if len(text) > longestLine {
		text = strings.ToValidUTF8(text[:longestLine-len(draw.SignCut)], "") + draw.SignCut
	}
	return text
}

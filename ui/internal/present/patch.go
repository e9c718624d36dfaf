package present

import (
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// Patch lays out an edit and what it does.
type Patch struct {
	engine.Patch
	// Dir is the folder that was asked about.
	Dir string
}

// Lines gives the patch in colour.
func (p Patch) Lines() (lines draw.Block) {
	styles := map[byte]draw.Style{'+': draw.Good, '-': draw.Bad, '@': draw.Dim, 'd': draw.Dim, '\\': draw.Dim}
	for line := range strings.Lines(p.Text) {
		style := styles[line[0]]
		if strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/") {
			style = draw.Bold
		}
		lines = append(lines, draw.Text(style, strings.TrimRight(line, "\r\n")))
	}
	return lines
}

// Names lists the files, as they are reached from Dir.
func (p Patch) Names() (names []string) {
	for _, file := range p.Files {
		names = append(names, fspath.Relative(p.Dir, file.Path))
	}
	return names
}

// Effects gives the review of the patch.
func (p Patch) Effects() Review {
	return Review{Dir: p.Dir, Environments: p.Review.Environments, Files: p.Review.Files, Unsearched: p.Review.Unsearched}
}

// Consequences gives all that the patch does, with what it destroys first, and then the notes.
func (p Patch) Consequences() (lines draw.Block) {
	effects := p.Effects()
	for _, section := range effects.Sections() {
		lines = append(lines, nil, section.Title)
		for _, paragraph := range section.Paragraphs {
			for _, row := range paragraph {
				lines = append(lines, row.Indented())
			}
		}
	}
	lines = append(lines, nil, draw.Text(draw.Bold, effects.Summary()))
	for _, note := range p.Notes {
		lines = append(lines, draw.Text(draw.Warning, note))
	}
	return lines
}

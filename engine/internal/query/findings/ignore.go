package findings

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

const ignoreWord = "tfpeel:ignore"

var commentLine = lazy.Pattern(`^\s*(#|//|/\*)`)
var ignoreComment = lazy.Pattern(`(?:#|//|/\*)\s*` + ignoreWord + `[\s=:]+([\w\s,-]+)`)

// isIgnored reports whether a comment names the rule's code, on a place's first line or in
// the lines of nothing but comments just above it.
func (p *Pass) isIgnored(at hcl.Range) bool {
	lines, read := p.check.sourceLines[at.Filename]
	if !read {
		if src, _ := p.Run.Files.Cached(at.Filename); strings.Contains(string(src), ignoreWord) {
			lines = strings.Split(string(src), "\n")
		}
		p.check.sourceLines[at.Filename] = lines
	}
	own := at.Start.Line - 1
	for i := own; i >= 0 && i < len(lines) && (i == own || commentLine().MatchString(lines[i])); i-- {
		for _, match := range ignoreComment().FindAllStringSubmatch(lines[i], -1) {
			if slices.Contains(strings.Fields(strings.ReplaceAll(match[1], ",", " ")), p.rule.Code) {
				return true
			}
		}
	}
	return false
}

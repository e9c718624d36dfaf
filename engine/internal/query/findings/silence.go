package findings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

const ignoreWord = "tfpeel:ignore"

var ignoreComment = regexp.MustCompile(`(?:#|//|/\*)\s*` + ignoreWord + `[\s=:]+([\w\s,-]+)`)

// silenced reports whether a comment names a code, on a place's first line or in
// the lines of nothing but comments just above it.
func (c *check) silenced(code string, at hcl.Range) bool {
	lines, read := c.comments[at.Filename]
	if !read {
		if src, _ := c.Run.Files.Cached(at.Filename); strings.Contains(string(src), ignoreWord) {
			lines = strings.Split(string(src), "\n")
		}
		c.comments[at.Filename] = lines
	}
	own := at.Start.Line - 1
	for i := own; i >= 0 && i < len(lines) && (i == own || isComment(lines[i])); i-- {
		for _, match := range ignoreComment.FindAllStringSubmatch(lines[i], -1) {
			if slices.Contains(strings.Fields(strings.ReplaceAll(match[1], ",", " ")), code) {
				return true
			}
		}
	}
	return false
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*")
}

package review

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/model/safehcl"
)

// edits tells which lines of a file differ between the sides.
type edits struct{ old, now []line }

type line struct {
	// text leaves out what cannot bear on a value.
	text   string
	edited bool
	// became is, in the base, the number of the head's line that sets the same name in its place.
	became int
}

func findEdits(file string, old, now []byte) *edits {
	if bytes.Equal(old, now) {
		return &edits{}
	}
	e := &edits{linesOf(file, old), linesOf(file, now)}
	markEdits(e.old, e.now, 0)
	return e
}

// linesOf drops from code its comments, the comma that ends a line, and the spaces outside its strings.
func linesOf(file string, content []byte) (lines []line) {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	isCode := slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".json"}, path.Ext(file))
	if !isCode || safehcl.Check(content, file) != nil {
		for text := range strings.Lines(string(content)) {
			lines = append(lines, line{text: strings.TrimRight(text, "\r\n")})
		}
		return lines
	}
	texts := make([][]byte, bytes.Count(content, []byte("\n"))+1)
	tokens, _ := hclsyntax.LexConfig(content, file, hcl.InitialPos) // what is not valid is a token too
	for _, token := range tokens {
		if at := token.Range.Start.Line - 1; token.Type != hclsyntax.TokenComment && at < len(texts) {
			texts[at] = append(texts[at], bytes.TrimRight(token.Bytes, "\r\n")...)
			if token.Type == hclsyntax.TokenStringLit && bytes.HasSuffix(texts[at], []byte(",")) {
				texts[at] = append(texts[at], ',') // in a heredoc, the comma counts
			}
		}
	}
	return compare.Each(texts, func(text []byte) line { return line{text: strings.TrimSuffix(string(text), ",")} })
}

// markEdits matches the lines that each side has once and in the same order, and then
// what lies between them. The head's lines begin after so many others.
func markEdits(old, now []line, skipped int) {
	for len(old) > 0 && len(now) > 0 && old[0].text == now[0].text {
		old, now, skipped = old[1:], now[1:], skipped+1
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1].text == now[len(now)-1].text {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	// The lines that open blocks go first, so that a setting is not matched with its like in the next block.
	anchors := anchorsOf(old, now, "{")
	if len(anchors) == 0 {
		anchors = anchorsOf(old, now, "")
	}
	if len(anchors) == 0 {
		markHunk(old, now, skipped)
		return
	}
	var from compare.Match
	for _, to := range append(anchors, compare.Match{Old: len(old), Now: len(now)}) {
		markEdits(old[from.Old:to.Old], now[from.Now:to.Now], skipped+from.Now)
		from = compare.Match{Old: to.Old + 1, Now: to.Now + 1}
	}
}

// anchorsOf matches the lines with an ending that are in the same order on both sides. The nth of some equal
// lines matches the nth on the other side, if both have as many. A lone bracket says too little.
func anchorsOf(old, now []line, ending string) []compare.Match {
	keys := func(lines []line) []string {
		total, seen := map[string]int{}, map[string]int{}
		for _, l := range lines {
			total[l.text]++
		}
		return compare.Each(lines, func(l line) string {
			if seen[l.text]++; len(l.text) < 3 || !strings.HasSuffix(l.text, ending) {
				return ""
			}
			return fmt.Sprint(l.text, " ", seen[l.text], " of ", total[l.text])
		})
	}
	return compare.CommonRun(keys(old), keys(now))
}

func markHunk(old, now []line, skipped int) {
	says := func(text string) bool { return strings.Trim(text, "{}[]()") != "" }
	byName := map[setting][]int{}
	for j, name := range settingsOf(now) {
		now[j].edited, byName[name] = says(now[j].text), append(byName[name], skipped+j+1)
	}
	for i, name := range settingsOf(old) {
		old[i].edited = says(old[i].text)
		if name.name != "" && len(byName[name]) > 0 {
			old[i].became, byName[name] = byName[name][0], byName[name][1:]
		}
	}
}

// setting is the name that a line sets, and how many entries its hunk opens before it, since another entry may set that name too.
type setting struct {
	name   string
	opened int
}

func settingsOf(hunk []line) (all []setting) {
	opened := 0
	for _, l := range hunk {
		all = append(all, setting{l.text[:max(strings.IndexAny(l.text, "=:"), 0)], opened})
		if strings.HasSuffix(l.text, "{") || strings.HasSuffix(l.text, ":") || strings.HasPrefix(strings.TrimSpace(l.text), "- ") {
			opened++
		}
	}
	return all
}

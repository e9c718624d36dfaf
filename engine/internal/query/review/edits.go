package review

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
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

var heredocStart = lazy.Pattern(`<<-?([\w-]+)$`)

func linesOf(file string, content []byte) (lines []line) {
	isCode := slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".json"}, path.Ext(file))
	heredocEnd := ""
	for text := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		text = strings.TrimRight(text, "\r\n")
		if isCode && (heredocEnd == "" || strings.TrimSpace(text) == heredocEnd) {
			text, heredocEnd = withoutLayout(text), ""
			if opening := heredocStart().FindStringSubmatch(text); opening != nil {
				heredocEnd = opening[1]
			}
		}
		lines = append(lines, line{text: text})
	}
	return lines
}

// withoutLayout drops a line's comment, its last comma, and the spaces outside its strings.
func withoutLayout(text string) string {
	kept, quoted := make([]byte, 0, len(text)), false
	for i := 0; i < len(text) && (quoted || text[i] != '#' && !strings.HasPrefix(text[i:], "//")); i++ {
		if text[i] == '"' && (i == 0 || text[i-1] != '\\') {
			quoted = !quoted
		}
		if quoted || text[i] != ' ' && text[i] != '\t' {
			kept = append(kept, text[i])
		}
	}
	return strings.TrimSuffix(string(kept), ",")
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
	var from anchor
	for _, to := range append(anchors, anchor{len(old), len(now)}) {
		markEdits(old[from.old:to.old], now[from.now:to.now], skipped+from.now)
		from = anchor{to.old + 1, to.now + 1}
	}
}

// anchor is a line's index on each side.
type anchor struct{ old, now int }

// anchorsOf gives the longest series of lines with an ending that are in the same order on both sides.
// The nth of some equal lines pairs with the nth on the other side, where both have as many. A lone bracket says too little.
func anchorsOf(old, now []line, ending string) []anchor {
	positions, counts := map[string][]int{}, map[string]int{}
	for i := range old {
		positions[old[i].text] = append(positions[old[i].text], i)
	}
	for j := range now {
		counts[now[j].text]++
	}
	var ends []anchor
	before := map[anchor]anchor{}
	for j := range now {
		text := now[j].text
		if len(positions[text]) != counts[text] || len(text) < 3 || !strings.HasSuffix(text, ending) {
			continue
		}
		a := anchor{positions[text][0], j}
		positions[text], counts[text] = positions[text][1:], counts[text]-1
		n, _ := slices.BinarySearchFunc(ends, a, func(x, y anchor) int { return x.old - y.old })
		if ends = slices.Replace(ends, n, min(n+1, len(ends)), a); n > 0 {
			before[a] = ends[n-1]
		}
	}
	for n := len(ends) - 1; n > 0; n-- {
		ends[n-1] = before[ends[n]]
	}
	return ends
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

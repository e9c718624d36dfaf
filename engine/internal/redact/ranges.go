package redact

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Mask stands for a secret in text.
const Mask = "(sensitive)"

type span struct{ start, end int }

// Ranges is a set of stretches of files. Once built, it may be shared.
type Ranges struct {
	// byFile holds disjoint spans in order, once merged.
	byFile map[string][]span
	// isPrivate, if set, picks the files that are in the set as a whole.
	isPrivate func(name string) bool
}

func (r *Ranges) add(at hcl.Range) { r.addBytes(at.Filename, at.Start.Byte, at.End.Byte) }

func (r *Ranges) addBytes(file string, start, end int) {
	if r.byFile == nil {
		r.byFile = map[string][]span{}
	}
	if file != "" && end > start {
		r.byFile[file] = append(r.byFile[file], span{start, end})
	}
}

func (r *Ranges) merge() *Ranges {
	for name, spans := range r.byFile {
		slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
		merged := spans[:1]
		for _, next := range spans[1:] {
			if last := &merged[len(merged)-1]; next.start <= last.end {
				last.end = max(last.end, next.end)
			} else {
				merged = append(merged, next)
			}
		}
		r.byFile[name] = merged
	}
	return r
}

// Union gives the stretches that are in any of the sets.
func Union(all ...*Ranges) *Ranges {
	union := &Ranges{byFile: map[string][]span{}}
	for _, r := range all {
		if r.isPrivate != nil {
			union.isPrivate = r.isPrivate
		}
		for name, spans := range r.byFile {
			union.byFile[name] = append(union.byFile[name], spans...)
		}
	}
	return union.merge()
}

// InFile reports whether a file holds a secret.
func (r *Ranges) InFile(name string) bool { return r.Overlaps(wholeFile(name)) }

// from gives the spans of a file that end after the start of a range.
func (r *Ranges) from(at hcl.Range) []span {
	if r.isPrivate != nil && r.isPrivate(at.Filename) {
		return []span{{0, math.MaxInt}}
	}
	spans := r.byFile[at.Filename]
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].end > at.Start.Byte }):]
}

// Overlaps reports whether any of a range is secret.
func (r *Ranges) Overlaps(at hcl.Range) bool {
	spans := r.from(at)
	return len(spans) > 0 && spans[0].start < max(at.End.Byte, at.Start.Byte+1)
}

// cut gives a range of a file's content with its secrets masked. Each line of a
// secret is masked by itself, so the lines keep their numbers.
func (r *Ranges) cut(src []byte, at hcl.Range) string {
	end := min(at.End.Byte, len(src))
	position := min(at.Start.Byte, end)
	var text strings.Builder
	for _, secret := range r.from(at) {
		if secret.start >= end {
			break
		}
		from, to := max(secret.start, position), min(secret.end, end)
		text.Write(src[position:from])
		for line := range strings.Lines(string(src[from:to])) {
			content := strings.TrimSpace(line)
			if content != "" {
				line = strings.Replace(line, content, Mask, 1)
			}
			text.WriteString(line)
		}
		position = to
	}
	text.Write(src[position:end])
	return text.String()
}

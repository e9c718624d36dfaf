package discover

import (
	"io/fs"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Outline is the text of one folder's configuration, for telling what became of a root between two revisions.
type Outline struct {
	// Configured is set by a backend, cloud or provider block.
	Configured bool
	backend    string
	lines      map[string]bool
}

// OutlineOf gives nil for a folder with no configuration files, and for a Terragrunt unit, whose state goes by its folder.
func OutlineOf(fsys fs.FS, dir string) *Outline {
	m, isUnit, _ := scanOne(fsys, dir) // a folder that is not there has no outline
	if m == nil || isUnit {
		return nil
	}
	o := &Outline{Configured: m.configured, lines: map[string]bool{}}
	for _, name := range m.files {
		text := read(fsys, name)
		if m.backend != nil && m.backend.TypeRange.Filename == name {
			o.backend = WithoutLayout(m.backend.Range().SliceBytes(text))
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.Join(strings.Fields(line), ""); strings.ContainsAny(line, `="`) {
				o.lines[line] = true
			}
		}
	}
	return o
}

// WithoutLayout drops spaces, line breaks and comments from HCL.
func WithoutLayout(text []byte) string {
	var kept []byte
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // a syntax error is reported when the module is loaded
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			kept = append(append(kept, token.Bytes...), 0)
		}
	}
	return string(kept)
}

// Likeness is the share of lines that two folders have in common, or 0 if their backends differ.
func (o *Outline) Likeness(other *Outline) float64 {
	if o == nil || other == nil || o.backend != other.backend {
		return 0
	}
	both := maps.Clone(o.lines)
	maps.DeleteFunc(both, func(line string, _ bool) bool { return !other.lines[line] })
	return float64(len(both)) / float64(max(len(o.lines), len(other.lines), 1))
}

package discover

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"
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
	t := &Tree{fsys: fsys, modules: map[string]*module{}, called: map[string]bool{}}
	var text strings.Builder
	entries, _ := fs.ReadDir(fsys, dir) // a folder that is not there has no outline
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.Name() == unitFile:
			return nil
		case isSource(name):
			t.addSource(dir, name)
			text.Write(t.read(name))
		}
	}
	if t.modules[dir] == nil {
		return nil
	}
	backend := regexp.MustCompile(`(?m)^\s*(backend[ \t]+"?\w+"?|cloud)\s*\{(?s:.*?)^\}`).FindString(text.String())
	o := &Outline{t.modules[dir].configured, strings.Join(strings.Fields(backend), ""), map[string]bool{}}
	for line := range strings.Lines(text.String()) {
		if line = strings.Join(strings.Fields(line), ""); strings.ContainsAny(line, `="`) {
			o.lines[line] = true
		}
	}
	return o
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

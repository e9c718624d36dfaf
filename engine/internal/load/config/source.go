package config

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

type installedModule struct{ Key, Source, Dir string }

// readManifest gives what init installed. Without a usable list, nothing was.
func (r *Reader) readManifest() map[string]installedModule {
	var manifest struct{ Modules []installedModule }
	src, err := r.Files.ReadFile(path.Join(r.DataDir, "modules", "modules.json"))
	if err != nil || json.Unmarshal(src, &manifest) != nil {
		return nil
	}
	installed := map[string]installedModule{}
	for _, module := range manifest.Modules {
		installed[module.Key] = module
	}
	return installed
}

// locate gives the folder of a call's module, or nothing if it is not at hand.
func (l *loader) locate(tree *Tree) string {
	slashed := strings.ReplaceAll(tree.Source, `\`, "/")
	if first, _, _ := strings.Cut(slashed, "/"); first == "." || first == ".." {
		return l.Files.Name(path.Join(tree.Parent.Dir, slashed))
	}
	if dir, ok := l.Copies[tree.Source]; ok {
		return l.Files.Name(dir)
	}
	pkg, subdir := splitSource(tree.Source)
	for _, source := range slices.Sorted(maps.Keys(l.Copies)) {
		copied, within := splitSource(source)
		if rest, ok := strings.CutPrefix(subdir+"/", within+"/"); ok && copied == pkg {
			return l.Files.Name(path.Join(l.Copies[source], rest))
		}
	}
	if installed, ok := l.manifest[tree.manifestKey]; ok && sameOrigin(installed.Source, tree.Source) {
		if _, err := l.Files.Stat(installed.Dir); err == nil {
			return l.Files.Name(installed.Dir)
		}
	}
	if path.IsAbs(tree.Source) {
		return l.Files.Name(tree.Source)
	}
	return ""
}

// splitSource parts a remote source into its package, without a revision, and
// the folder within it, which begins with a slash or is empty.
func splitSource(source string) (pkg, subdir string) {
	source, _, _ = strings.Cut(source, "?")
	start := 0
	if at := strings.Index(source, "://"); at >= 0 {
		start = at + len("://")
	}
	if at := strings.Index(source[start:], "//"); at >= 0 {
		return source[:start+at], strings.TrimSuffix(source[start+at+1:], "/")
	}
	return source, ""
}

// sameOrigin guards against a call whose source changed since init. Init expands
// a source's scheme and host, so only its last name and its folder are compared.
// A source that is not a literal is taken on trust.
func sameOrigin(installed, written string) bool {
	tail := func(source string) string {
		pkg, subdir := splitSource(source)
		return strings.ToLower(strings.TrimSuffix(path.Base(pkg), ".git")) + subdir
	}
	return written == "" || tail(installed) == tail(written)
}

// Remote is a module whose files are not at a path beside its caller.
type Remote struct {
	// Parent and Call are nil for the source of a Terragrunt unit.
	Parent *Tree
	Call   *Decl
	// Source may hold a token. Dir is empty if the module is not at hand.
	Source, Version, Dir string
}

// Locate finds a remote module among the copies and in the cache.
func (r *Reader) Locate(text, version string) *Remote { return &Remote{Source: text, Version: version} }

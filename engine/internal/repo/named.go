package repo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// namedPath is a string in a source that may be a path. It is found by a text search, so it can only raise a doubt.
type namedPath struct {
	// glob matches paths in the file system, and file is the source.
	glob, file string
	// mayBeFolder is false for a module's source, which gives only the module's own files a meaning.
	mayBeFolder bool
	// isForProvider is set if the provider surely reads it, whatever functions do too.
	isForProvider bool
}

var (
	argumentName  = lazy.Pattern(`^\s*"?(\w+)"?\s*[=:]\s*(path\.(module|root)\s*$)?`)
	interpolation = lazy.Pattern(`\$\{[^{}]*\}`)
	quoted        = lazy.Pattern(`"([^"]+)"`)
	takesPath     = lazy.Pattern(`dir|path|file|folder|source|chart|context|default`)
	forProvider   = lazy.Pattern(`^(source_dir|source_file|source_path|chart|context)$`)
	hasLetter     = lazy.Pattern(`[\pL\d]`)
	globEscaper   = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
)

// namedPaths searches the sources that some environments read.
func (a *account) namedPaths(results []reviewed) (all []namedPath) {
	isRoot, sources := map[string]bool{}, map[string]bool{}
	for _, result := range results {
		isRoot[result.Root] = true
		for _, name := range result.sources {
			sources[name] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		for line := range strings.Lines(string(a.head.content(file))) {
			all = append(all, pathsIn(line, file, isRoot[path.Dir(file)])...)
		}
	}
	return all
}

// pathsIn gives, for source_dir = "${path.module}/src/${var.name}" in app/main.tf, the glob app/src/*.
func pathsIn(line, file string, isInRoot bool) (all []namedPath) {
	argument := ""
	if found := argumentName().FindStringSubmatch(line); found != nil {
		if argument = found[1]; found[2] != "" {
			line = `"${path.module}"`
		}
	}
	if text := strings.TrimSpace(line); argument == "description" || strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
		return nil
	}
	const here = "\x00"
	line = interpolation().ReplaceAllString(strings.NewReplacer("${path.module}", here, "${path.root}", ".").Replace(line), "*")
	for _, text := range quoted().FindAllStringSubmatch(line, -1) {
		for word := range strings.FieldsSeq(text[1]) {
			named := namedPath{
				file: file, mayBeFolder: !slices.Contains([]string{"source", "config_path", "paths"}, argument), isForProvider: forProvider().MatchString(argument),
			}
			rest, isAnchored := strings.CutPrefix(word, here)
			isAnchored = isAnchored || isInRoot && word[0] != '*'
			// "${var.name}.py" is beside the module, and not every such file in the repository.
			isAnchored = isAnchored || strings.Contains(word, "*") && !strings.Contains(word, "/")
			switch {
			case !strings.ContainsAny(word, "/.") && !takesPath().MatchString(argument):
				continue
			case !hasLetter().MatchString(word) && (!named.isForProvider || !isAnchored):
				continue
			case isAnchored:
				named.glob = path.Join(globEscaper.Replace(path.Dir(file)), rest)
			default: // it starts at a root that calls this module, or at a folder that is not known
				named.glob = "**" + path.Clean("/"+strings.TrimPrefix(word, "*/"))
			}
			all = append(all, named)
		}
	}
	return all
}

// findNamer gives nil if no path names a file or a folder above it. Of a file that is read, only a provider's use is in doubt.
func findNamer(all []namedPath, name string, isRead bool) *namedPath {
	for i, named := range all {
		if isRead && !named.isForProvider {
			continue
		}
		if doublestar.MatchUnvalidated(named.glob, name) || named.mayBeFolder && doublestar.MatchUnvalidated(named.glob+"/**", name) {
			return &all[i]
		}
	}
	return nil
}

package catalog

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The search is bounded, since it may start in a home folder.
const (
	maxFolders      = 20_000
	maxScannedBytes = 1 << 20
)

// Roots lists the root modules at or below a folder, relative to it and in name
// order. A root module is a folder that declares something, that no other calls
// and that is not under one named modules, unless there are only such folders.
func Roots(fsys fs.FS, top string) []string {
	// Reading sources as text is enough for a menu, and far cheaper than parsing.
	localSource := regexp.MustCompile(`source"?\s*[=:]\s*"(\.\.?/[^"]*)"`)
	var found []string
	called := map[string]bool{}
	queue := []string{"."}
	for next := 0; next < min(len(queue), maxFolders); next++ {
		dir := queue[next]
		entries, _ := fs.ReadDir(fsys, path.Join(top, dir)) // An unreadable folder offers nothing.
		isModule := false
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case entry.IsDir():
				queue = append(queue, path.Join(dir, name))
			case isConfiguration(name):
				text := smallFile(fsys, path.Join(top, dir, name), entry)
				isModule = isModule || name == unitFile || mayDeclare(text)
				for _, match := range localSource.FindAllSubmatch(text, -1) {
					called[path.Join(dir, string(match[1]))] = true
				}
			}
		}
		if isModule {
			found = append(found, dir)
		}
	}
	slices.Sort(found)
	roots := slices.DeleteFunc(slices.Clone(found), func(dir string) bool {
		return called[dir] || strings.Contains("/"+dir, "/modules/")
	})
	if len(roots) == 0 {
		return found
	}
	return roots
}

// DeclaresNothing reports whether a folder's files hold nothing to explore, as when they
// only pin versions.
func DeclaresNothing(fsys fs.FS, dir string) bool {
	entries, err := fs.ReadDir(fsys, dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == unitFile || isConfiguration(entry.Name()) && mayDeclare(smallFile(fsys, path.Join(dir, entry.Name()), entry))
	})
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^\W*|")(resource|data|ephemeral|module|variable|locals|output)\b`)
})

// mayDeclare is also true of a file that was not read, whose text is nil.
func mayDeclare(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("#")) && declaration().Match(line) {
			return true
		}
	}
	return text == nil
}

// unitFile makes a folder a Terragrunt unit.
const unitFile = "terragrunt.hcl"

func isConfiguration(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu" || name == unitFile
}

// smallFile gives nothing for what is large, unreadable or not a plain file.
func smallFile(fsys fs.FS, name string, entry fs.DirEntry) []byte {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > maxScannedBytes {
		return nil
	}
	text, _ := fs.ReadFile(fsys, name)
	return text
}

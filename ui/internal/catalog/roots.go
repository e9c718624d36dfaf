package catalog

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The search is bounded, since it may start in a home folder.
const (
	mostFolders     = 20_000
	mostScannedSize = 1 << 20
)

// Roots lists the root modules at or below a folder, relative to it and in name
// order. A root module is a folder of configuration files that no other calls
// and that is not under one named modules, unless there are only such folders.
func Roots(fsys fs.FS, top string) []string {
	// Reading sources as text is enough for a menu, and far cheaper than parsing.
	localSource := regexp.MustCompile(`source"?\s*[=:]\s*"(\.\.?/[^"]*)"`)
	var found []string
	called := map[string]bool{}
	queue := []string{"."}
	for next := 0; next < min(len(queue), mostFolders); next++ {
		dir := queue[next]
		entries, _ := fs.ReadDir(fsys, path.Join(top, dir)) // An unreadable folder offers nothing.
		isModule := false
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case entry.IsDir():
				queue = append(queue, path.Join(dir, name))
			case isConfiguration(name):
				isModule = true
				for _, match := range localSource.FindAllSubmatch(smallFile(fsys, path.Join(top, dir, name), entry), -1) {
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

func isConfiguration(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// smallFile gives nothing for what is large, unreadable or not a plain file.
func smallFile(fsys fs.FS, name string, entry fs.DirEntry) []byte {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > mostScannedSize {
		return nil
	}
	text, _ := fs.ReadFile(fsys, name)
	return text
}

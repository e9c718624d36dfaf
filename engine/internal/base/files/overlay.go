package files

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// Overlay is a copy of two folders, one over the other, that is never made. Its
// folders are paths in the Store.
type Overlay struct {
	// Lower is copied to Root. Work, which is Root or below it, then gets the Reader's own folder.
	Lower, Root, Work string
	// FromLower and FromUpper say whether a name, which starts at its folder, is copied.
	FromLower, FromUpper func(name string) bool
}

// Remove takes a file, by its name in the working folder, out of the copy.
func (o *Overlay) Remove(name string) {
	inRoot, _ := below(o.Root, path.Join(o.Work, name)) // what is outside matches no name
	fromLower, fromUpper := o.FromLower, o.FromUpper
	o.FromLower = func(other string) bool { return other != inRoot && fromLower(other) }
	o.FromUpper = func(other string) bool { return other != name && fromUpper(other) }
}

// InOverlay returns a Reader whose names start at the overlay's working folder.
// A file is still shown by where it came from, and Cached takes that name.
func (r Reader) InOverlay(overlay *Overlay) Reader {
	r.overlay = overlay
	return r
}

// WithGenerated returns a Reader with more files in its own folder, by name. They hide any on disk.
func (r Reader) WithGenerated(contents map[string][]byte) Reader {
	r.generated = make(map[string][]byte, len(contents))
	for name, content := range contents {
		r.generated[r.join(r.dir, name)] = content
	}
	return r
}

// Contains reports whether a clean path is a folder or is below it.
func Contains(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

// below gives the rest of a path that is in a folder.
func below(dir, name string) (rest string, ok bool) {
	if name == dir {
		return ".", true
	}
	rest, ok = strings.CutPrefix(name, dir+"/")
	return rest, ok || dir == "."
}

// source gives the path that a path in the overlay is a copy of. Any other is itself.
func (r Reader) source(copied string) string {
	o, lower := r.overlay, copied
	if rest, ok := below(o.Root, copied); ok && o.FromLower(rest) {
		lower = path.Join(o.Lower, rest)
	}
	rest, ok := below(o.Work, copied)
	upper := path.Join(r.dir, rest)
	if _, generated := r.generated[upper]; ok && generated {
		return upper
	}
	if !ok || !o.FromUpper(rest) {
		return lower
	}
	if info, err := r.store.Stat(upper); err != nil || info.IsDir() && r.isDir(lower) {
		return lower
	}
	return upper
}

func (r Reader) isDir(resolved string) bool {
	info, err := r.store.Stat(resolved)
	return err == nil && info.IsDir()
}

// overlaid completes the listing of a folder in the overlay.
func (r Reader) overlaid(copied string, entries []fs.DirEntry) []fs.DirEntry {
	byName := map[string]fs.DirEntry{}
	inRoot, isInRoot := below(r.overlay.Root, copied)
	for _, entry := range entries {
		if !isInRoot || r.overlay.FromLower(path.Join(inRoot, entry.Name())) {
			byName[entry.Name()] = entry
		}
	}
	if rest, ok := below(r.overlay.Work, copied); ok {
		upper, _ := r.InOverlay(nil).ReadDir(rest) // the upper folder may have no such subfolder
		for _, entry := range upper {
			if r.overlay.FromUpper(path.Join(rest, entry.Name())) {
				byName[entry.Name()] = entry
			}
		}
		for name, content := range r.generated {
			if path.Dir(name) == path.Join(r.dir, rest) {
				byName[path.Base(name)] = fs.FileInfoToDirEntry(generatedFile{path.Base(name), len(content)})
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
}

type generatedFile struct {
	name string
	size int
}

func (f generatedFile) Name() string     { return f.name }
func (f generatedFile) Size() int64      { return int64(f.size) }
func (generatedFile) Mode() fs.FileMode  { return 0o444 }
func (generatedFile) ModTime() time.Time { return time.Time{} }
func (generatedFile) IsDir() bool        { return false }
func (generatedFile) Sys() any           { return nil }

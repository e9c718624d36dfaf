package files

import "slices"

// Listed gives the folders that a function such as fileset has listed, in which any new file may change a value.
func (r Reader) Listed() []string {
	paths := r.Paths()
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(paths, func(path string) bool { return r.uses[path]&listedAsData == 0 })
}

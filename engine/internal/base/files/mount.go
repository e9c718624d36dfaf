package files

import "path"

// WithMounts returns a Reader that has no mounts yet, and shares with its copies those that are made.
func (r Reader) WithMounts() Reader {
	r.mounts = map[string]string{}
	return r
}

// Mount makes functions such as file() read a folder under another name. It does nothing if that name
// is taken, or would hide the folder itself or the root module. No copy of r may be reading meanwhile.
func (r Reader) Mount(name, dir string) {
	at, target := r.written(name), r.written(dir)
	if r.mounts != nil && r.mounted(at) == at && !Contains(at, target) && !Contains(at, r.written(".")) {
		r.mounts[at] = target
	}
}

// mounted gives the path that a path below a mount stands for. Any other is itself.
func (r Reader) mounted(written string) string {
	for dir := written; len(r.mounts) > 0 && dir != "."; dir = path.Dir(dir) {
		if target, ok := r.mounts[dir]; ok {
			return path.Join(target, written[len(dir):])
		}
	}
	return written
}

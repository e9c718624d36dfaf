package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfpeel/tfpeel/engine/internal/load/modcache"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
)

// Remote is a module whose files are not at a path beside its caller.
type Remote struct {
	// Parent and Call are nil for the source of a Terragrunt unit.
	Parent *Tree
	Call   *Decl
	// Source may hold a token. Dir is empty if the module is not at hand.
	Source, Version, Dir string
	// Fetched is set if Dir is in the cache.
	Fetched time.Time

	// subdir is the module's folder in its package. It begins with a slash or is empty.
	subdir string
}

// Remote finds the module that a call needs from elsewhere, or gives nil.
func (c *Config) Remote(parent *Tree, call *Decl) *Remote {
	if i := slices.IndexFunc(c.Remotes, func(r *Remote) bool { return r.Parent == parent && r.Call == call }); i >= 0 {
		return c.Remotes[i]
	}
	return nil
}

// Locate finds a remote module among the copies and in the cache.
func (r *Reader) Locate(text, version string) *Remote {
	remote := &Remote{Source: text, Version: version, Dir: r.copyOf(text), subdir: source.Parse(text).Subdir}
	if remote.Dir == "" && r.ModuleCache != "" {
		remote.Dir, remote.subdir, remote.Fetched = modcache.Find(r.Files, r.ModuleCache, text, version)
	}
	return remote
}

// locate gives the folder of a call's module, or nothing if it is not at hand.
func (l *loader) locate(tree *Tree) string {
	var remote *Remote
	if source.IsLocal(tree.Source) || path.IsAbs(tree.Source) {
		dir := l.localFolder(tree)
		if remote = l.throughInstalled(tree, dir); remote == nil {
			return dir
		}
	} else if remote = l.remote(tree); tree.Source == "" {
		return remote.Dir
	}
	remote.Parent, remote.Call = tree.Parent, tree.Call
	l.config.Remotes = append(l.config.Remotes, remote)
	return remote.Dir
}

// standIn lets a module that is read from dir keep the path.module that Terraform gives it, which is top and then subdir.
func (l *loader) standIn(tree *Tree, top, subdir, dir string) {
	if dir == "" {
		return
	}
	if whole, ok := strings.CutSuffix(l.Files.Abs(dir), subdir); ok { // a module may read files from all of its package
		l.Files.Mount(top, whole)
	}
	l.Files.Mount(top+subdir, dir)
	l.installAt(tree, top+subdir, dir)
}

// installAt sets path.module, if reading from there leads to the module's files.
func (l *loader) installAt(tree *Tree, name, dir string) {
	if l.Files.ForData().Path(name) == l.Files.Path(dir) {
		tree.installDir = name
	}
}

// remote takes a copy before what init installed, and that before the cache.
func (l *loader) remote(tree *Tree) *Remote {
	remote := l.Locate(tree.Source, tree.Version)
	if isCopy := remote.Dir != "" && remote.Fetched.IsZero(); isCopy || !l.takeInstalled(tree, remote) {
		l.standIn(tree, path.Join(l.DataDir, "modules", tree.manifestKey), remote.subdir, remote.Dir)
	}
	return remote
}

// takeInstalled points a Remote at what init installed, and reports whether that suits the call.
func (l *loader) takeInstalled(tree *Tree, remote *Remote) bool {
	installed, ok := l.manifest[tree.manifestKey]
	if !ok {
		return false
	}
	if _, err := l.Files.Stat(installed.Dir); err != nil {
		return false
	}
	if matches(installed, tree) {
		remote.Dir, remote.Fetched = l.Files.Name(installed.Dir), time.Time{}
		return true
	}
	if remote.Dir == "" {
		l.notef(tree.Call.SourceRange, "Installed module is out of date",
			"init installed %s, which is not what this call asks for, so it is not read. Run init again, or tfpeel get.",
			strings.TrimSpace(source.Mask(installed.Source)+" "+installed.Version))
	}
	return false
}

// matches guards against a call that changed since init. A source that cannot be worked out is taken on trust.
func matches(installed modcache.Record, tree *Tree) bool {
	have, want := source.Parse(installed.Source), source.Parse(tree.Source)
	return tree.Source == "" || have.Location() == want.Location() && have.Subdir == want.Subdir && have.Ref() == want.Ref() &&
		source.Allows(tree.Version, installed.Version)
}

// copyOf gives the folder that the user named for a source. A copy for the same ref wins, and then the one of the nearest folder.
func (r *Reader) copyOf(text string) string {
	if dir, ok := r.Copies[text]; ok {
		return r.Files.Name(dir)
	}
	want, found := source.Parse(text), ""
	for _, copied := range slices.Sorted(maps.Keys(r.Copies)) {
		have := source.Parse(copied)
		rest, within := strings.CutPrefix(want.Subdir+"/", have.Subdir+"/")
		if !within || have.Location() != want.Location() {
			continue
		}
		if found = r.Files.Name(path.Join(r.Copies[copied], rest)); have.Ref() != "" && have.Ref() == want.Ref() {
			break
		}
	}
	return found
}

// localFolder follows a path. One with no module at its end, as in a submodule that is not
// checked out, may have a copy, under its name from the root module or as it is written.
func (l *loader) localFolder(tree *Tree) string {
	written := path.Clean(strings.ReplaceAll(tree.Source, `\`, "/"))
	dir := l.Files.Name(written)
	if !path.IsAbs(written) {
		dir = l.Files.Folder(path.Join(tree.Parent.Dir, written))
	}
	if tree.Parent.installDir != "" {
		l.installAt(tree, path.Join(tree.Parent.installDir, written), dir)
	}
	if len(l.Copies) == 0 || l.holdsModule(dir) {
		return dir
	}
	for _, copied := range slices.Backward(slices.Sorted(maps.Keys(l.Copies))) {
		for _, name := range []string{dir, written} {
			if rest, ok := strings.CutPrefix(name+"/", path.Clean(copied)+"/"); ok {
				found, subdir := l.Files.Name(path.Join(l.Copies[copied], rest)), strings.TrimSuffix("/"+rest, "/")
				l.standIn(tree, strings.TrimSuffix(dir, subdir), subdir, found)
				return found
			}
		}
	}
	return dir
}

func (l *loader) holdsModule(dir string) bool {
	found, _ := list(l.Files, dir) // a folder that cannot be read holds none
	return len(found.terraform)+len(found.tofu) > 0
}

// throughInstalled finds .terraform/modules/x/sub in the package of the call x. It gives nil for any other folder.
func (l *loader) throughInstalled(tree *Tree, dir string) *Remote {
	rest, ok := strings.CutPrefix(dir, ".terraform/modules/")
	if !ok {
		return nil
	}
	key, subdir, _ := strings.Cut(rest, "/")
	for _, parent := range l.config.Trees {
		name, within := strings.CutPrefix("."+key, strings.TrimSuffix("."+parent.manifestKey, ".")+".")
		call := parent.Decl("module." + name)
		if !within || call == nil || source.IsLocal(cmp.Or(call.Source, ".")) {
			continue
		}
		owner := &Tree{Parent: parent, Call: call, manifestKey: key}
		l.resolve(owner)
		if installed, ok := l.manifest[key]; (!ok || matches(installed, owner)) && l.holdsModule(dir) {
			return nil
		}
		remote := l.Locate(owner.Source, owner.Version)
		if remote.Dir != "" {
			up := strings.Repeat("../", strings.Count(remote.subdir, "/"))
			remote.Dir = l.Files.Name(path.Join(remote.Dir, up, subdir))
			l.standIn(tree, ".terraform/modules/"+key, strings.TrimSuffix("/"+subdir, "/"), remote.Dir)
		}
		return remote
	}
	return nil
}
